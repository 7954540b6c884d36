function startQuestion(form) {
  const reading = startReading(form);
  const saving = startSaving(form, () => {
    showStatus(saving);
    reading.soon();
  });
  // Each piece as the server last sent it. One that comes back the same is left alone, with its ticks and open panels.
  const sent = new Map(all(".feedback, #ending").map((piece) => [piece.id, piece.outerHTML]));
  const remarks = (pieces) => pieces.flatMap((piece) => all("[data-say]", piece)).map((each) => each.textContent);
  let queue = Promise.resolve();

  function swapIn(html) {
    const reply = element("template", { innerHTML: html });
    const changed = [...reply.content.children].filter((piece) => sent.get(piece.id) !== piece.outerHTML);
    for (const piece of changed) {
      sent.set(piece.id, piece.outerHTML);
      document.getElementById(piece.id).replaceWith(piece);
      if (piece.id === "ending") startSlider();
      else one(".boxes", piece.parentElement).disabled = "closed" in piece.dataset;
    }
    focusWideContent();
    return changed;
  }

  async function takeStep(step, place) {
    one("#failure")?.remove();
    let html;
    try {
      // What is checked is the server's copy of the boxes, so that goes first.
      await saving.sync();
      if (saving.troubled()) throw new Error(saving.status());
      const ticks = all(".feedback :checked").map((tick) => [tick.name, tick.value]);
      const body = new URLSearchParams([["form", form.dataset.form], ["do", step], ...ticks]);
      html = await ask(location.href, { method: "POST", body });
    } catch (error) {
      const failure = { id: "failure", className: "notice", role: "alert", textContent: error.message };
      document.getElementById(place).append(element("p", failure));
      return;
    }
    const focused = document.activeElement, changed = swapIn(html);
    const pieces = place === "ending" ? changed : [document.getElementById(place), one("#ending")];
    if (!focused.isConnected || focused.matches(":disabled")) pieces[0]?.focus();
    // The verdict flashes, so that one which is the same as the last is still seen to arrive.
    one(".verdict", document.getElementById(place))?.animate({ boxShadow: ["0 0 0 4px var(--tone)", "none"] }, 600);
    say(remarks(pieces).join(" ") || "The worked solution is shown.");
  }

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const step = event.submitter.value, place = event.submitter.closest(".feedback")?.id ?? "ending";
    queue = queue.then(() => takeStep(step, place));
  });

  // Enter checks the part that it is pressed in, once that part has no empty box to move on to.
  form.addEventListener("keydown", (event) => {
    const part = event.target.closest(".part");
    if (event.key !== "Enter" || event.isComposing || !event.target.matches("input")) return;
    event.preventDefault();
    if (!part) return;
    const empty = all('input[type="text"]', part).find((box) => !box.value && box !== event.target);
    if (empty) empty.focus();
    else one(".feedback button", part)?.click();
  });

  one("#copy").addEventListener("click", async () => {
    const link = one(".share input");
    link.select();
    // Browsers offer no clipboard to a site that a class reaches over plain HTTP.
    if (navigator.clipboard) await navigator.clipboard.writeText(link.value);
    else document.execCommand("copy");
    one("#copy").textContent = "Copied";
    say("Copied");
  });
  saving.show();
  saving.sync();
  startSlider();
}
startQuestion(one("#practice"));
