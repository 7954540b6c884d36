// The λ slider fetches one frame at a time, and goes straight to wherever the handle has reached.
function startSlider() {
  const slider = one(".slider");
  if (!slider) return;
  const handle = one("input", slider), view = one(".frame", slider), frames = new Map();
  let busy = false;
  async function show() {
    if (busy) return;
    const position = handle.value;
    busy = true;
    try {
      if (!frames.has(position)) frames.set(position, await ask(slider.dataset.frames.replace(/0$/, position)));
      view.innerHTML = frames.get(position);
      const { lambda, min, max, summary } = view.firstElementChild.dataset;
      Object.assign(handle, { min, max, ariaValueText: summary });
      one(".dial b", slider).textContent = lambda;
      one(".dial", slider).hidden = false;
    } catch (error) {
      view.textContent = error.message;
    }
    busy = false;
    if (handle.value !== position) show();
  }
  handle.addEventListener("input", show);
  show();
}
