// The "read as" line under each part. It speaks of the box last typed in, and of any other that cannot be read.
function startReading(form, onChange = () => {}) {
  const boxes = all('.answer input[type="text"]', form), readings = new Map(), latest = new Map();
  const current = (box) => (readings.get(box)?.text === box.value ? readings.get(box) : undefined);
  const isUnreadable = (box) => current(box)?.readable === false;
  let timer;

  function show() {
    for (const box of boxes) box.setAttribute("aria-invalid", isUnreadable(box));
    for (const line of all(".reading", form)) {
      const part = line.closest(".boxes"), own = boxes.filter((box) => part.contains(box));
      const shown = own.filter((box) => current(box)?.html && (own.length === 1 || latest.get(part) === box || isUnreadable(box)));
      const lines = shown.map((box) => {
        const entry = element("span", { innerHTML: current(box).html });
        if (own.length > 1) entry.prepend(element("b", { textContent: `${box.getAttribute("aria-label")}: ` }));
        return entry;
      });
      if (line.innerHTML !== lines.map((entry) => entry.outerHTML).join("")) line.replaceChildren(...lines);
    }
    onChange();
  }

  async function refresh() {
    const unread = boxes.filter((box) => box.value && !current(box) && !box.matches(":disabled"));
    const texts = Object.fromEntries(unread.map((box) => [box.name, box.value]));
    const replies = unread.length ? await askJson(form.dataset.read, texts).catch(() => ({})) : {};
    for (const box of unread) {
      if (box.name in replies && box.value === texts[box.name]) readings.set(box, { ...replies[box.name], text: box.value });
    }
    show();
  }

  function soon() {
    clearTimeout(timer);
    timer = setTimeout(refresh, 300);
  }

  for (const event of ["input", "focusin"]) {
    form.addEventListener(event, ({ target }) => {
      if (!boxes.includes(target)) return;
      latest.set(target.closest(".boxes"), target);
      soon();
    });
  }
  return { refresh, soon, unreadable: () => boxes.filter(isUnreadable).map((box) => box.name) };
}
