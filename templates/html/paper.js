{% include "html/boxes.js" %}

const form = one("#paper"), studentBox = one("#student"), names = boxNames(form), code = form.dataset.code;
const studentId = () => (studentBox ? studentBox.value.trim() : form.dataset.student);
const answers = () => Object.fromEntries(names.map((name) => [name, textOf(name)]));
const contents = () => JSON.stringify([studentId(), answers()]);
const tell = (text) => (one("#status").textContent = text);

// A version's paper is shared by many students, so its draft belongs to one visit: an entry in a tab's history.
// That outlasts a reload and Back, but opening the paper anew starts another.
function visit() {
  const resumed = performance.getEntriesByType("navigation")[0]?.type !== "navigate" && history.state?.visit;
  history.replaceState({ visit: resumed || crypto.getRandomValues(new Uint32Array(2)).join("-") }, "");
  return history.state.visit;
}
const drafts = `regquiz draft ${code} `, owner = studentBox ? visit() : encodeURIComponent(form.dataset.student);
// Beside the boxes, a draft holds the "student" id that was typed, and what was last "saved" to a file.
const draft = browserStore(`${drafts}${owner} `);
let saved = null;

function restore() {
  const kept = draft.read();
  for (const name of names) if (kept.has(name)) setText(name, kept.get(name));
  if (studentBox && kept.has("student")) studentBox.value = kept.get("student");
  saved = kept.get("saved") ?? saved;
  refresh();
}

function fill(texts) {
  for (const name of names.filter((each) => typeof texts[each] === "string" && texts[each])) {
    setText(name, texts[name]);
    draft.write(name, texts[name]);
  }
  refresh();
}

// Other visits on which this student typed answers that never reached a file, the latest last.
function unsavedVisits() {
  const visits = {};
  for (const [key, value] of browserStore(drafts).read()) {
    const [visit, name] = key.split(" ");
    (visits[visit] ??= { visit })[name] = value;
  }
  const isUnsaved = (kept) => names.some((name) => kept[name] && kept[name] !== JSON.parse(kept.saved ?? "[]")[1]?.[name]);
  const own = Object.values(visits).filter((kept) => kept.visit !== owner && studentId() && kept.student?.trim() === studentId());
  return own.filter(isUnsaved).sort((a, b) => a.typed - b.typed);
}

function refresh() {
  showEmptyBoxes(form);
  one("#draft-kept")?.toggleAttribute("hidden", !draft.works);
  one("#no-draft")?.toggleAttribute("hidden", draft.works);
  one("#unsaved")?.toggleAttribute("hidden", !unsavedVisits().length);
  if (saved === null) tell(draft.works ? "" : "This browser is not keeping a draft.");
  else if (saved === contents()) tell(`Saved ${fileName()} to your downloads. Hand in that file.`);
  else tell("Your answers have changed. Save the file again.");
}

function fileName() {
  return `answers-${studentId().replace(/[^\w.@-]+/g, "_")}-${code}.json`;
}

function saveFile() {
  if (!form.reportValidity()) return;
  const file = {
    format: "regquiz-answers",
    version: 2,
    student_id: studentId(),
    paper_code: code,
    saved_at: new Date().toISOString(),
    answers: answers(),
  };
  const href = URL.createObjectURL(new Blob([wellFormedJson(file, 1)], { type: "application/json" }));
  element("a", { href, download: fileName() }).click();
  draft.write("saved", (saved = contents()));
  refresh();
}

// Only empty boxes are filled, so that an old file or draft cannot erase newer work.
const forEmptyBoxes = (texts) => Object.fromEntries(Object.entries(texts).filter(([name]) => !textOf(name).trim()));

async function reopenFile({ target }) {
  const file = await target.files[0]?.text().then(JSON.parse).catch(() => null);
  target.value = "";
  if (file?.exercise) return tell("That is a program's result file. Open it under its own question.");
  if (file?.paper_code !== code || !file.answers || (studentId() && file.student_id !== studentId())) {
    return tell("That is not an answers file of yours for this paper.");
  }
  if (studentBox) draft.write("student", (studentBox.value = file.student_id));
  fill(forEmptyBoxes(file.answers));
  tell("The empty boxes were filled from that file. Save a new one when you finish.");
}

function forget(visit) {
  const store = browserStore(`${drafts}${visit} `);
  for (const name of store.read().keys()) store.remove(name);
}

function recover() {
  for (const kept of unsavedVisits().reverse()) {
    fill(forEmptyBoxes(kept));
    if (draft.works) forget(kept.visit);
  }
  refresh();
}

function clearPaper() {
  if (saved !== contents() && !confirm("These answers are not saved to a file. Clear them anyway?")) return;
  forget(owner);
  form.reset();
  saved = null;
  refresh();
  studentBox.focus();
}

form.addEventListener("input", ({ target }) => {
  if (target === studentBox) draft.write("student", target.value);
  else if (names.includes(target.name)) draft.write(target.name, textOf(target.name));
  draft.write("typed", Date.now());
  refresh();
});
form.addEventListener("submit", (event) => event.preventDefault());
one("#save").addEventListener("click", saveFile);
one("#reopen")?.addEventListener("change", reopenFile);
one("#recover")?.addEventListener("click", recover);
one("#clear")?.addEventListener("click", clearPaper);
// A link within the page would start a new history entry, which has no visit.
addEventListener("hashchange", () => studentBox && history.replaceState({ visit: owner }, ""));
addEventListener("pageshow", restore);
addEventListener("beforeunload", (event) => {
  if (!draft.works && saved !== contents() && names.some(textOf)) event.preventDefault();
});
draft.onChange(restore);
restore();
