// Reading, filling and keeping a form's answer boxes. A box is all the fields that share a name.
const one = (selector, within = document) => within.querySelector(selector);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];
const element = (tag, properties) => Object.assign(document.createElement(tag), properties);
const isTick = (field) => field.type === "radio" || field.type === "checkbox";
const fieldsOf = (name) => [...document.getElementsByName(name)];
const boxNames = (within) => [...new Set(all(".answer [name]", within).map((field) => field.name))];

// Half of an emoji is not valid text, and would make the whole message unreadable.
const wellFormedJson = (value, indent) => JSON.stringify(value, (_, each) => each?.toWellFormed?.() ?? each, indent);

function textOf(name) {
  const given = fieldsOf(name).filter((field) => !isTick(field) || field.checked);
  return given.map((field) => field.value).join("; ");
}

function setText(name, text) {
  if (textOf(name) === text) return;
  for (const field of fieldsOf(name)) {
    if (isTick(field)) field.checked = text.split("; ").includes(field.value);
    else field.value = text;
  }
}

// Links to some boxes, after the words that introduce them. With no boxes, the line is hidden.
function listBoxes(line, names) {
  line.hidden = !names.length;
  const list = one("span", line);
  if (list.textContent === names.join(" ")) return;
  const links = names.map((name) => element("a", { href: `#box-${name}`, textContent: name }));
  list.replaceChildren(...links.flatMap((link, position) => (position ? [" ", link] : [link])));
}

function showEmptyBoxes(form) {
  const names = boxNames(form), empty = names.filter((name) => !textOf(name).trim());
  one("#progress").textContent = `You have filled in ${names.length - empty.length} of ${names.length} answer boxes.`;
  if (one("#empty")) listBoxes(one("#empty"), empty);
  return empty;
}

// Values kept in this browser, each under a key of its own, so that two tabs never overwrite each other's.
// `works` turns false if the browser refuses.
function browserStore(prefix) {
  function attempt(action) {
    try {
      return action();
    } catch {
      store.works = false;
    }
  }
  const keys = () => Object.keys(localStorage).filter((key) => key.startsWith(prefix));
  const entries = () => keys().map((key) => [key.slice(prefix.length), JSON.parse(localStorage.getItem(key))]);
  const store = {
    works: true,
    read: () => new Map(attempt(entries)),
    write: (name, value) => attempt(() => localStorage.setItem(prefix + name, JSON.stringify(value))),
    remove: (name) => attempt(() => localStorage.removeItem(prefix + name)),
    onChange: (listener) => addEventListener("storage", ({ key }) => key?.startsWith(prefix) && listener()),
  };
  attempt(() => (localStorage.setItem("regquiz", ""), localStorage.removeItem("regquiz")));
  return store;
}

// A starter's result file fills the boxes of the functions that it ran, as if they had been typed in, and no others.
document.addEventListener("change", async ({ target }) => {
  const place = target.closest?.(".program");
  if (!place || target.type !== "file" || !target.files[0]) return;
  const file = await target.files[0].text().then(JSON.parse).catch(() => null), { exercise } = place.dataset;
  const programs = all(".program").filter((each) => each.dataset.exercise === exercise);
  const report = (text) => programs.forEach((each) => (one("[role=status]", each).textContent = each === place ? text : ""));
  target.value = "";
  if (!file?.exercise) return report("That is not a result file. Run the starter's last cell, and open the file that it saves.");
  if (file.exercise !== exercise) return report("That result is for another question, or for other inputs. Use the starter above.");
  const filled = [];
  for (const each of programs) {
    const box = one("textarea", each), text = file.answers?.[each.dataset.box];
    if (typeof text !== "string" || box.matches(":disabled")) continue;
    box.value = text;
    box.dispatchEvent(new Event("input", { bubbles: true }));
    filled.push(one("h3", each.closest(".part")).textContent + (text.startsWith("error") ? ", which stopped with an error" : ""));
  }
  report(filled.length ? `Filled in from that file: ${filled.join("; ")}.` : "That file answers no part that is open.");
});

// A box prints only the text that fits in it, so a copy that grows is printed in its place.
addEventListener("beforeprint", () => {
  for (const field of all('.answer :is(textarea, input[type="text"])').filter((each) => each.value)) {
    field.after(element("div", { className: "printed", textContent: field.value }));
  }
});
addEventListener("afterprint", () => all(".printed").forEach((copy) => copy.remove()));
