// A whole paper: its clock, its list of empty and unreadable boxes, and handing in.
function startSitting(form) {
  const saving = startSaving(form, changed), reading = startReading(form, showGaps);
  const closedAtFirst = saving.closed();
  let warned = Infinity, leaving = false;

  function showGaps() {
    listBoxes(one("#unreadable"), reading.unreadable());
    return showEmptyBoxes(form).length + reading.unreadable().length;
  }

  function changed() {
    showStatus(saving);
    showGaps();
    reading.soon();
    tick();
    if (!saving.closed() || leaving) return;
    listBoxes(one("#refused"), saving.refused());
    one("#closed").hidden = false;
    if (closedAtFirst || saving.refused().length) return;
    leaving = true;
    // An address that differs only after its # would not load afresh.
    history.replaceState(null, "", form.dataset.page);
    location.reload();
  }

  function tick() {
    one("#questions").disabled = one("#hand-in fieldset").disabled = saving.closed() || saving.timeIsUp();
    one("#time-up").hidden = saving.closed() || !saving.timeIsUp();
    one("#time-left").hidden = saving.deadline() === null;
    if (saving.deadline() === null) return;
    const seconds = Math.max(0, Math.ceil(saving.deadline() - saving.now())), minutes = Math.floor(seconds / 60);
    const padded = (count) => String(count).padStart(2, "0"), hours = Math.floor(minutes / 60);
    const face = `${hours ? `${hours}:${padded(minutes % 60)}` : minutes}:${padded(seconds % 60)}`;
    one("#clock").textContent = hours >= 48 ? `${Math.floor(hours / 24)} days` : face;
    one(".clock").classList.toggle("late", minutes < 5);
    const warning = [1, 5].find((limit) => seconds <= 60 * limit);
    if (warning && warning < warned) {
      warned = warning;
      say(`Less than ${warning} min left.`);
    }
  }

  async function handIn(anyway) {
    one("#not-handed-in").hidden = true;
    // The boxes are judged as the server has them, with whatever another tab has added.
    if ((await saving.sync()) && !saving.closed()) {
      await reading.refresh();
      form.classList.add("checked");
      one("#confirm").hidden = !showGaps();
      if (!anyway && showGaps()) return one("#confirm").focus();
      await saving.sync(true);
    }
    if (saving.closed()) return;
    one("#not-handed-in").textContent = `Not handed in. ${saving.failure() || saving.status()} Try again.`;
    one("#not-handed-in").hidden = false;
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const step = event.submitter?.value;
    if (step === "hand-in" || step === "hand-in-anyway") handIn(step === "hand-in-anyway");
  });
  one("#confirm").hidden = true;
  saving.show();
  saving.sync();
  setInterval(tick, 250);
}

// After a paper has closed: deliver whatever this browser still holds, then show the page afresh.
async function sendKept(notice) {
  const saving = startSaving(notice);
  notice.hidden = !saving.waiting();
  if (notice.hidden) return;
  while (!(await saving.sync())) await new Promise((resume) => setTimeout(resume, 3000));
  if (!saving.waiting()) location.reload();
}

if (one("#answers")) startSitting(one("#answers"));
all(".kept").forEach(sendKept);
