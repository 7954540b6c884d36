// "None of these" and the other boxes of its part untick each other.
addEventListener("input", ({ target }) => {
  if (target.type !== "checkbox" || !target.checked || !target.name) return;
  const none = {{ NONE_OF_THESE | tojson }};
  for (const other of document.getElementsByName(target.name)) {
    if ((other.value === none) !== (target.value === none)) other.checked = false;
  }
}, true);
