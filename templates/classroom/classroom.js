"use strict";

// A private link's token follows the #, which browsers keep to themselves. It goes to the site only in a form's body.
function presentLink() {
  const form = document.getElementById("enter");
  const token = location.hash.slice(1);
  if (!form || !token || document.getElementById(token)) return;
  history.replaceState(null, "", location.pathname);
  form.elements.link.value = token;
  form.submit();
}
presentLink();
addEventListener("hashchange", presentLink);

for (const box of document.querySelectorAll("[data-filter]")) {
  const rows = box.closest(".find").nextElementSibling.querySelectorAll("tbody tr");
  box.closest(".find").hidden = false;
  box.addEventListener("input", () => {
    const wanted = box.value.trim().toLowerCase();
    for (const row of rows) row.hidden = !row.textContent.toLowerCase().includes(wanted);
  });
}

for (const box of document.querySelectorAll("[data-select]")) box.addEventListener("focus", () => box.select());

// A waiting class is let in over a few seconds, not all in the same instant.
for (const waiting of document.querySelectorAll("[data-reload]")) {
  const seconds = Number(waiting.dataset.reload);
  if (seconds < 86400) setTimeout(() => location.reload(), 1000 * (seconds + 5 * Math.random()));
}
