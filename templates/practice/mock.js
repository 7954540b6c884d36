function startMock(form) {
  const address = form.getAttribute("action");
  // Answers that the server has not yet acknowledged, by box. They outlive a reload.
  const unsaved = JSON.parse(localStorage.getItem(address) ?? "{}");
  const remember = () =>
    Object.keys(unsaved).length ? localStorage.setItem(address, JSON.stringify(unsaved)) : localStorage.removeItem(address);
  let deadline = Date.now() + 1000 * form.dataset.seconds;
  let saving = false, failing = false, handingIn = false, warned = Infinity;

  function countAnswers() {
    const fields = new FormData(form), parts = all(".boxes");
    const answered = parts.filter((part) => all("[name]", part).some((box) => fields.get(box.name)?.trim()));
    one("#answered").textContent = `You have answered ${answered.length} of ${parts.length} parts.`;
  }

  async function save() {
    if (saving) return false;
    const sending = { ...unsaved };
    saving = true;
    try {
      deadline = Date.now() + 1000 * JSON.parse(await ask(`${address}/save`, sending)).seconds;
      for (const box in sending) if (unsaved[box] === sending[box]) delete unsaved[box];
      remember();
      if (!Object.keys(unsaved).length) one("#saved").textContent = "Saved";
      failing = false;
    } catch (error) {
      if (error.status === 409) {
        localStorage.removeItem(address);
        location.reload();
      }
      one("#saved").textContent = error.status === 413 ? error.message : "Not saved yet. Trying again…";
      if (!failing) say(`Your latest answers are not saved yet. ${error.message}`);
      failing = true;
    }
    saving = false;
    return !failing;
  }

  async function tick() {
    const seconds = Math.max(0, Math.ceil((deadline - Date.now()) / 1000)), minutes = Math.floor(seconds / 60);
    one("#clock").textContent = `${minutes}:${String(seconds % 60).padStart(2, "0")}`;
    one(".clock").classList.toggle("late", minutes < 5);
    const warning = [1, 5].find((limit) => seconds <= 60 * limit);
    if (warning < warned) say(`Less than ${(warned = warning)} min left.`);
    if (handingIn || (seconds && !Object.keys(unsaved).length)) return;
    // Saving also asks the server for the time, so a wrong clock here cannot end the exam.
    if ((await save()) && deadline <= Date.now()) one('[value="hand-in"]').click();
  }

  for (const [name, text] of Object.entries(unsaved)) {
    for (const box of document.getElementsByName(name)) {
      if (box.type === "radio" || box.type === "checkbox") box.checked = text.split("; ").includes(box.value);
      else box.value = text;
    }
  }
  form.addEventListener("input", ({ target }) => {
    unsaved[target.name] = new FormData(form).getAll(target.name).join("; ");
    remember();
    if (!failing) one("#saved").textContent = "Saving…";
    countAnswers();
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && event.target.matches("input")) event.preventDefault();
  });
  form.addEventListener("submit", () => (handingIn = true));
  addEventListener("pageshow", () => (handingIn = false));
  // The warning about unreadable answers links to them; show why each one cannot be read.
  if (one(".notice", form)) all('.boxes input[type="text"]').filter((box) => box.value).forEach(showReading);
  countAnswers();
  tick();
  setInterval(tick, 500);
}
if (one("#mock")) startMock(one("#mock"));
else if (location.pathname.startsWith("/mock/")) localStorage.removeItem(location.pathname);
