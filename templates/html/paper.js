const form = document.getElementById("paper");
const statusLine = document.getElementById("status");
const studentBox = document.getElementById("student");
const fields = [...form.elements].filter((field) => field.name);
const draftKey = `regquiz ${form.dataset.code} ${form.dataset.student}`;
const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const studentId = () => (studentBox ? studentBox.value.trim() : form.dataset.student);

function answers() {
  const typed = Object.fromEntries(fields.map((field) => [field.name, ""]));
  for (const field of fields) {
    if (!isTick(field)) typed[field.name] = field.value;
    else if (field.checked) typed[field.name] += (typed[field.name] && "; ") + field.value;
  }
  return typed;
}

function showProgress() {
  const texts = Object.values(answers());
  const filled = texts.filter((text) => text.trim()).length;
  document.getElementById("progress").textContent = `You have filled in ${filled} of ${texts.length} answer boxes.`;
}

function withStorage(action) {
  try {
    action();
  } catch {
    statusLine.textContent = "This browser is not keeping a draft. Save your answers file before you close the page.";
  }
}

function restoreDraft() {
  const draft = JSON.parse(localStorage.getItem(draftKey));
  if (!draft) return;
  if (studentBox) studentBox.value = draft.student;
  for (const field of fields) {
    const text = draft.answers[field.name] ?? "";
    if (isTick(field)) field.checked = text.split("; ").includes(field.value);
    else field.value = text;
  }
  showProgress();
}

function saveFile() {
  if (!form.reportValidity()) return;
  const contents = {
    format: "regquiz-answers",
    version: 1,
    student_id: studentId(),
    paper_code: form.dataset.code,
    saved_at: new Date().toISOString(),
    answers: answers(),
  };
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([JSON.stringify(contents, null, 1)], { type: "application/json" }));
  link.download = `answers-${studentId().replace(/[^\w.@-]+/g, "_")}-${form.dataset.code}.json`;
  link.click();
  statusLine.textContent = `Saved ${link.download} to your downloads. Hand in that file.`;
}

form.addEventListener("input", () => {
  if (statusLine.textContent) statusLine.textContent = "Your answers have changed. Save the file again.";
  withStorage(() => localStorage.setItem(draftKey, JSON.stringify({ student: studentId(), answers: answers() })));
  showProgress();
});
form.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("save").addEventListener("click", saveFile);
// With the paper open in two tabs, the stale one must not overwrite the draft.
addEventListener("storage", (event) => event.key === draftKey && restoreDraft());
showProgress();
withStorage(restoreDraft);
