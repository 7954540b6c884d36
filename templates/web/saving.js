// Keeps a form's boxes and the server's copy of them in step. In each box the edit typed last stands.
// An edit waits in this browser's storage until the server acknowledges it, and any tab may deliver it.
function startSaving(form, onChange = () => {}) {
  const SAVE_MS = 2000, POLL_MS = 20000, BATCH_CHARACTERS = 40000;
  const store = browserStore(`regquiz unsent ${form.dataset.form} `), unsent = new Map(), names = boxNames(form);
  const most = Number(form.dataset.most);
  let state = JSON.parse(form.dataset.state);
  let ahead = state.now - Date.now() / 1000; // by how many seconds the server's clock leads this browser's
  let queue = Promise.resolve(), busy = 0, lastSent = 0, failure = "", refused = [];
  const now = () => Date.now() / 1000 + ahead;
  const tooLong = () => [...unsent.keys()].filter((name) => unsent.get(name).text.length > most);
  const timeIsUp = () => state.deadline !== null && now() >= state.deadline;

  // A box's latest edit, whether or not the server has it yet.
  function latest(name) {
    const saved = state.boxes[name] ?? { text: "", at: 0 };
    return unsent.get(name)?.at > saved.at ? unsent.get(name) : saved;
  }

  function record(name) {
    const edit = { text: textOf(name), at: Math.max(now(), latest(name).at + 0.001) };
    unsent.set(name, edit);
    store.write(name, edit);
  }

  // Takes up the edits that other tabs, or an earlier visit, left in storage.
  function gather() {
    for (const [name, edit] of store.read()) if (edit.at > (unsent.get(name)?.at ?? 0)) unsent.set(name, edit);
  }

  function show() {
    for (const name of names) {
      if (!refused.includes(name) && !fieldsOf(name)[0].matches(":disabled")) setText(name, latest(name).text);
    }
    onChange();
  }

  function nextBatch() {
    const batch = {};
    let room = BATCH_CHARACTERS;
    for (const [name, edit] of unsent) {
      if (edit.text.length > Math.min(most, room)) continue;
      batch[name] = edit;
      room -= edit.text.length;
    }
    return batch;
  }

  async function send(handIn, request) {
    gather();
    const edits = nextBatch(), whole = Object.keys(edits).length === unsent.size;
    lastSent = performance.now();
    state = await askJson(form.dataset.save, { form: form.dataset.form, edits, hand_in: handIn && whole }, request);
    ahead = state.now - Date.now() / 1000;
    const stored = store.read();
    for (const [name, edit] of Object.entries(edits)) {
      const saved = state.boxes[name] ?? { text: "", at: 0 };
      if (state.closed && edit.at > saved.at && edit.text !== saved.text) refused.push(name);
      if (unsent.get(name) === edit) unsent.delete(name);
      if (stored.get(name)?.at <= edit.at) store.remove(name);
    }
    if (!whole && Object.keys(edits).length) await send(handIn, request);
  }

  // Resolves to whether the server answered. Requests go one at a time, so that replies cannot cross.
  function sync(handIn = false) {
    busy += 1;
    queue = queue.then(() => send(handIn)).then(() => (failure = ""), (error) => (failure = error.message));
    return queue.then(() => {
      busy -= 1;
      show();
      return !failure;
    });
  }

  function status() {
    if (tooLong().length) return `Not saved: ${tooLong().join(", ")} has more than ${most} characters. Shorten it.`;
    if (!unsent.size) return Object.keys(state.boxes).length ? "Saved" : "";
    if (!failure) return "Saving…";
    const safety = store.works ? "Your answers are kept in this browser" : "This browser keeps no copy, so leave this page open";
    return `Not saved yet. ${failure} ${safety}. Trying again…`;
  }

  // What was typed before this script ran. A value that the browser put back must not replace a saved answer.
  for (const name of names) {
    const saved = latest(name).text;
    if (textOf(name) !== saved && (!saved || document.activeElement.name === name)) record(name);
  }
  gather();
  form.addEventListener("input", ({ target }) => {
    if (!names.includes(target.name)) return;
    record(target.name);
    onChange();
  });
  store.onChange(() => {
    gather();
    show();
  });
  setInterval(() => {
    const urgent = unsent.size || timeIsUp(), waited = performance.now() - lastSent;
    if (busy || state.closed || (document.hidden && !urgent)) return;
    // The last answers go at once, so that they arrive in time.
    const hasLastAnswers = timeIsUp() && !failure && unsent.size > tooLong().length;
    if (hasLastAnswers || waited > (urgent ? SAVE_MS : POLL_MS)) sync();
  }, 250);
  document.addEventListener("visibilitychange", () => {
    if (!document.hidden) sync();
    else if (unsent.size) askJson(form.dataset.save, { form: form.dataset.form, edits: nextBatch() }, { keepalive: true }).catch(() => {});
  });
  addEventListener("online", () => sync());
  addEventListener("pageshow", ({ persisted }) => persisted && sync());
  addEventListener("beforeunload", (event) => unsent.size && !store.works && event.preventDefault());
  return {
    sync, show, status, now, timeIsUp,
    deadline: () => state.deadline,
    closed: () => state.closed,
    waiting: () => unsent.size > 0,
    troubled: () => tooLong().length > 0 || Boolean(failure && unsent.size),
    failure: () => failure,
    refused: () => refused,
  };
}

function showStatus(saving) {
  const line = one("#saved");
  if (saving.troubled() && !line.classList.contains("trouble")) say(saving.status());
  line.classList.toggle("trouble", saving.troubled());
  if (line.textContent !== saving.status()) line.textContent = saving.status();
}
