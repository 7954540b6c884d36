const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function say(text) {
  one("#spoken").replaceChildren(Object.assign(document.createElement("p"), { textContent: text }));
}

// Resolves to the reply's text. A failure's message is fit to show to the student.
async function ask(address, fields) {
  const request = { headers: { "X-Fragment": "1" }, signal: AbortSignal.timeout(20000) };
  if (fields) Object.assign(request, { method: "POST", body: new URLSearchParams(fields) });
  const reply = await fetch(address, request).catch(() => {
    throw new Error("The site cannot be reached. Check that regquiz practice is running, then try again.");
  });
  const text = await reply.text();
  if (!reply.ok) throw Object.assign(new Error(text), { status: reply.status });
  return text;
}

// How the box being typed in is read.
let readingTimer;
async function showReading(box) {
  const line = one(".reading", box.closest(".boxes")), text = box.value;
  const html = await ask(box.form.dataset.read, { box: box.name, text }).catch(() => "");
  if (box.value === text) line.innerHTML = html;
}
for (const event of ["input", "focusin"]) {
  addEventListener(event, ({ target }) => {
    if (!target.matches?.('.boxes input[type="text"]') || (event === "focusin" && !target.value)) return;
    clearTimeout(readingTimer);
    readingTimer = setTimeout(showReading, 200, target);
  });
}
