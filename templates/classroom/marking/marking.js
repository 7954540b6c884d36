// Marking by keyboard. A key presses the control that has it as its data-key. The forms also work without this script.
"use strict";
const desk = one("#desk");
const opened = new Set(); // the folds that the marker keeps open from one answer to the next
let asShown = ""; // the form's fields as they were when the answer arrived
let busy = false;

const form = () => one("#decision");
const entered = () => (form() ? new URLSearchParams(new FormData(form())).toString() : "");
const isUnsaved = () => entered() !== asShown;
const isText = (target) => target.matches("textarea, input[type=text]");
const commentLines = () => form().elements.comment.value.split("\n").map((line) => line.trim()).filter(Boolean);
const focusFirst = () => one("#first").focus({ preventScroll: true });

function trouble(message) {
  Object.assign(one("#trouble"), { textContent: message, hidden: !message });
}

function arrive() {
  for (const each of all(".scripted", desk)) each.hidden = false;
  for (const fold of all("details[id]", desk)) fold.open = opened.has(fold.id);
  history.replaceState(null, "", desk.firstElementChild.dataset.address);
  asShown = entered();
  if (form()) showComments();
  scrollTo(0, 0);
  focusFirst();
}

// Nothing moves on until the site has stored the decision, so a failure leaves the form as it was.
async function load(address, request) {
  if (busy) return;
  busy = true;
  desk.ariaBusy = "true";
  try {
    const panel = element("template", { innerHTML: await ask(address, request) }).content;
    if (!one("[data-address]", panel)) throw new Error("There is nothing more here. Reload the page.");
    const before = desk.firstElementChild.dataset.variant;
    desk.replaceChildren(panel);
    for (const news of all("#start > .notice")) news.remove();
    if (before && one("#changed")) one("#changed").hidden = before === desk.firstElementChild.dataset.variant;
    arrive();
    say(one("#saved")?.textContent ?? "");
  } catch (error) {
    trouble(error.message);
  } finally {
    busy = false;
    desk.ariaBusy = null;
  }
}

// Points, "None of these", marks and a reading are alternatives: entering one clears the others.
function clearOthers(field) {
  const kind = (each) => (each.value === "none" && each.name === "point" ? "none" : each.name);
  const choices = all("[name=point], [name=marks], [name=read_as]", desk);
  if (!choices.includes(field)) return;
  for (const other of choices.filter((each) => kind(each) !== kind(field))) {
    if (other.type === "checkbox") other.checked = false;
    else other.value = "";
  }
}

function showRunningTotal() {
  if (!one("#running")) return;
  const typed = form().elements.marks.value.trim();
  const terms = typed ? typed.replaceAll(",", ".").split("+") : all("[name=point]:checked").map((each) => each.dataset.marks);
  const sum = terms.reduce((total, term) => total + Number(term), 0);
  const total = typed ? sum : Math.min(sum, Number(form().dataset.outOf));
  one("#running").value = terms.length && Number.isFinite(total) ? Number(total.toFixed(2)) : "–";
}

// While a comment is being typed, the earlier ones that have its words are offered.
function showComments() {
  const box = form().elements.comment;
  const lines = commentLines();
  const offers = all("[data-comment]");
  const last = document.activeElement === box ? box.value.split("\n").at(-1).trim() : "";
  const wanted = offers.some((each) => each.dataset.comment === last) ? "" : last.toLowerCase();
  for (const offer of offers) {
    offer.ariaPressed = lines.includes(offer.dataset.comment);
    offer.hidden = wanted ? !offer.dataset.comment.toLowerCase().includes(wanted) : !offer.dataset.key;
    offer.dataset.completes = wanted && last;
  }
}

function toggleComment({ comment, completes }) {
  const lines = commentLines();
  const others = lines.filter((line) => line !== comment && line !== completes);
  form().elements.comment.value = (lines.includes(comment) ? others : [...others, comment]).join("\n");
}

function refresh() {
  trouble("");
  showRunningTotal();
  showComments();
}

desk.addEventListener("input", (event) => {
  clearOthers(event.target);
  refresh();
});

desk.addEventListener("submit", (event) => {
  // A decision made for an appeal leads to another page, so it is an ordinary post.
  if ("leaves" in form().dataset) {
    asShown = entered();
    return;
  }
  event.preventDefault();
  load(form().action, { method: "POST", body: new URLSearchParams(new FormData(form(), event.submitter)) });
});

function rememberFold({ target }) {
  if (target.open) opened.add(target.id);
  else opened.delete(target.id);
}
desk.addEventListener("toggle", rememberFold, { capture: true }); // the event does not bubble

desk.addEventListener("click", (event) => {
  const control = event.target.closest("a[data-panel], [data-comment], #all-points, summary");
  if (!control || event.ctrlKey || event.metaKey || event.shiftKey) return;
  if (control.matches("a")) {
    event.preventDefault();
    if (isUnsaved()) trouble("This is not saved. Enter saves it, and Esc discards your changes.");
    else load(control.href);
    return;
  }
  if (control.id === "all-points") {
    const points = all("[name=point]:not([value=none])");
    for (const point of points) point.checked = true;
    clearOthers(points[0]);
  } else if (control.dataset.comment) toggleComment(control.dataset);
  // Enter must go on meaning "save", and not press this control again.
  if (event.detail || !control.matches("summary")) focusFirst();
  refresh();
});

function escape(target) {
  if (isText(target)) one(".given").focus({ preventScroll: true });
  else if (form()) form().reset();
  if (form()) refresh();
}

// Whether the focused control needs the key for itself, so that it is not a shortcut.
function isTaken(target, key, shifted) {
  if (key === "enter") return target.matches("a, button, summary") || (shifted && target.matches("textarea"));
  return isText(target) && !(key.startsWith("arrow") && !target.value);
}

document.addEventListener("keydown", (event) => {
  const { target } = event;
  // On some layouts the top row gives digits only with Shift.
  const key = /^Digit\d$/.test(event.code) ? event.code.at(-1) : event.key.toLowerCase();
  if (event.isComposing || event.altKey || !(target === document.body || desk.contains(target))) return;
  if ((event.ctrlKey || event.metaKey) && key !== "enter") return;
  if (key === "escape") return escape(target);
  const control = all("[data-key]", desk).find((each) => each.dataset.key === key);
  if (!control || isTaken(target, key, event.shiftKey)) return;
  event.preventDefault();
  if (busy || (event.repeat && !key.startsWith("arrow"))) return;
  if (!isText(control)) {
    control.click();
    return control.closest("details, .point, [data-comment]")?.scrollIntoView({ block: "nearest" });
  }
  control.focus();
  if (control.matches("input")) return control.select();
  if (control.value.trim()) control.value = `${control.value.trimEnd()}\n`;
});

addEventListener("beforeunload", (event) => isUnsaved() && event.preventDefault());
// A page that comes back from the browser's cache may show a mark that has since changed.
addEventListener("pageshow", (event) => event.persisted && location.reload());
arrive();
