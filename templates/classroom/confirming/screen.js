// Shows the page's cards one at a time. The next is shown while a save is on its way, and a refused save brings its card back.
// `one`, `all`, `ask` and `askJson` come from the answer form's script, which every page loads first.
"use strict";
(() => {
  const FEW = 5; // cards left when more are fetched
  const KEPT = 30; // saved cards that Back can reach; each holds a picture
  const deck = one("#cards"), finished = one("#finished"), left = one("#left");

  const todo = all("form", deck); // the first is the one on the screen
  const saved = []; // cards that have been accepted, for Back
  const saving = new Set(); // those of them that the site has yet to answer
  const counted = new WeakSet(); // cards that have been taken off the number left
  let shown; // the card that was last given the cursor
  let halted = false; // a save was refused, and typing is ignored until the person shows that they have noticed
  let fetching = false;
  let mayBeMore = "more" in deck.dataset && todo.length > 0;
  let checkTimer;
  let lastSave = Promise.resolve(); // saves are sent one at a time, in order

  const cellsOf = (card) => all('[name="cell"]', card);
  const numberOf = (card) => card.elements.box.value;

  function textOf(card) {
    const texts = cellsOf(card).map((cell) => cell.value.trim());
    return texts.some(Boolean) ? card.dataset.pattern.replaceAll("{}", () => texts.shift()) : "";
  }

  function tell(line, message) {
    line.textContent = message;
    line.hidden = !message;
  }

  function show() {
    const card = todo[0];
    for (const each of all("form", deck)) each.hidden = each !== card;
    finished.hidden = Boolean(card || saving.size || mayBeMore);
    if (card && card !== shown) {
      enter(one("[data-stop]", card));
      check(card);
    } else if (!finished.hidden) (one("input", finished) ?? finished).focus();
    shown = card;
    if (todo.length <= FEW) fetchMore();
  }

  function enter(cell) {
    cell.focus();
    cell.select();
  }

  function put(card, place) {
    for (const list of [todo, saved]) if (list.includes(card)) list.splice(list.indexOf(card), 1);
    todo.splice(place, 0, card);
    show();
  }

  // Shows how the site would read what has been typed.
  async function check(card) {
    const text = textOf(card), number = numberOf(card), line = one(".reading", card);
    const reply = text ? await askJson(card.dataset.read, { [number]: text }).catch(() => null) : null;
    if (text !== textOf(card)) return;
    line.innerHTML = reply?.[number].html ?? "";
    for (const cell of cellsOf(card)) cell.setAttribute("aria-invalid", reply?.[number].readable === false);
  }

  async function fetchMore() {
    // With no card to show, wait until every save is in. If the site then has no more, the work is done.
    if (fetching || !mayBeMore || (!todo.length && saving.size)) return;
    fetching = true;
    const held = [...todo, ...saving].map((card) => [card.dataset.student, numberOf(card)]);
    try {
      const reply = await askJson(deck.dataset.more, held), before = deck.children.length;
      deck.insertAdjacentHTML("beforeend", reply.html);
      const added = [...deck.children].slice(before);
      todo.push(...added);
      // If the last card was saved meanwhile, this answer is not the final one.
      mayBeMore = added.length > 0 || (held.length > 0 && !todo.length);
      if (!held.length) left.textContent = reply.left;
      tell(one("#trouble"), "");
    } catch (error) {
      tell(one("#trouble"), `${error.message} Trying again shortly.`);
      await new Promise((resume) => setTimeout(resume, 5000));
    }
    fetching = false;
    show();
  }

  async function send(card, fields) {
    fields.set("seen", card.elements.seen.value); // an earlier save of this card may have changed it
    const reply = await ask(card.action, { method: "POST", body: fields }).then(JSON.parse).catch((error) => ({
      problem: `${numberOf(card)} was not saved. ${error instanceof SyntaxError ? "You may need to sign in again." : error.message}`,
    }));
    saving.delete(card);
    if ("seen" in reply) card.elements.seen.value = reply.seen;
    tell(one(".notice", card), reply.problem ? `${reply.problem} Press Esc to go on.` : "");
    if (reply.problem) return bringBack(card, reply);
    if (!counted.has(card)) left.textContent = Math.max(0, left.textContent - 1);
    counted.add(card);
    one("#trail").textContent = `Saved ${numberOf(card)} of ${card.dataset.student}: ${reply.text || "blank"}`;
    // Confirming one box can put a later one in doubt, and other people may have left some.
    if (!todo.length && "more" in deck.dataset) mayBeMore = true;
    show();
  }

  function bringBack(card, reply) {
    const cells = cellsOf(card);
    if (reply.cells?.length === cells.length) cells.forEach((cell, at) => (cell.value = reply.cells[at]));
    // Cards that come back keep their order. Whatever was begun on the next one may be only half of an answer.
    const place = todo.filter((each) => each !== card && !one(".notice", each).hidden).length;
    if (!place && todo[0] !== card && !counted.has(todo[0])) todo[0]?.reset();
    shown = undefined;
    put(card, place);
    // Someone who types on without looking up must not put the next answer in this one's place.
    halted = true;
  }

  deck.addEventListener("submit", (event) => {
    event.preventDefault();
    const card = event.target, fields = new URLSearchParams(new FormData(card, event.submitter));
    if (card !== todo[0]) return;
    halted = false;
    saving.add(card);
    saved.push(todo.shift());
    if (saved.length > KEPT && deck.dataset.task !== "type" && !saving.has(saved[0])) saved.shift().remove();
    lastSave = lastSave.then(() => send(card, fields));
    show();
  });

  deck.addEventListener("input", ({ target }) => {
    clearTimeout(checkTimer);
    checkTimer = setTimeout(check, 150, target.form);
  });

  function back() {
    if (saved.length) put(saved.at(-1), 0);
  }

  function skip() {
    if (!todo.length) return;
    (counted.has(todo[0]) ? saved : todo).push(todo.shift());
    shown = undefined;
    show();
  }

  function onEnter(event, card) {
    const cells = cellsOf(card), at = cells.indexOf(event.target);
    if (at < 0) return;
    event.preventDefault();
    // A key held down would accept boxes that nobody has seen.
    if (event.repeat) return;
    const next = cells.slice(at + 1).find((cell) => "stop" in cell.dataset);
    if (event.shiftKey) card.requestSubmit(card.elements.keep);
    else if (next) enter(next);
    else card.requestSubmit();
  }

  function whileHalted(event) {
    if (["Escape", "Backspace", "ArrowLeft", "ArrowRight"].includes(event.key)) halted = false;
    else if (event.key === "Enter" && event.shiftKey) onEnter(event, todo[0]);
    else if (event.target.name === "cell" && event.key !== "Tab") event.preventDefault();
  }

  addEventListener("pointerdown", () => (halted = false));
  addEventListener("keydown", (event) => {
    if (event.altKey || event.ctrlKey || event.metaKey || event.isComposing || event.target.list) return;
    if (halted) return whileHalted(event);
    const card = todo[0], page = card && one(".whole-page", card), move = { ArrowUp: back, ArrowDown: skip }[event.key];
    if (event.key === "Enter" && card) onEnter(event, card);
    else if (event.key === "Escape" && page) page.open = !page.open;
    else if (move) {
      event.preventDefault();
      move();
    }
  });
  addEventListener("beforeunload", (event) => saving.size && event.preventDefault());
  one("#back").addEventListener("click", back);
  one("#skip").addEventListener("click", skip);
  one("#keys").hidden = !todo.length;
  show();
})();
