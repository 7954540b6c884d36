// A wide table or formula scrolls sideways on a phone, so the keyboard must be able to reach it.
function focusWideContent() {
  for (const element of document.querySelectorAll('table, pre, math[display="block"], .solution strong')) {
    if (element.scrollWidth > element.clientWidth) element.setAttribute("tabindex", "0");
  }
}
focusWideContent();
addEventListener("resize", focusWideContent);
addEventListener("toggle", focusWideContent, true);
