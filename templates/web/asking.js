// Tells a screen reader.
function say(text) {
  one("#spoken")?.replaceChildren(element("p", { textContent: text }));
}

// Resolves to the reply's text. A failure's message is fit to show to the user.
async function ask(address, { headers, ...request } = {}) {
  const options = { ...request, headers: { ...headers, "X-Fragment": "1" }, signal: AbortSignal.timeout(20000) };
  const unreachable = () => new Error("The site cannot be reached.");
  const reply = await fetch(address, options).catch(() => Promise.reject(unreachable()));
  const text = await reply.text().catch(() => Promise.reject(unreachable()));
  if (reply.ok) return text;
  // The site explains itself in plain text. Anything else is a proxy's own page.
  throw reply.headers.get("Content-Type")?.startsWith("text/plain") ? new Error(text) : unreachable();
}

async function askJson(address, message, request = {}) {
  const body = wellFormedJson(message);
  const text = await ask(address, { ...request, method: "POST", body, headers: { "Content-Type": "application/json" } });
  try {
    return JSON.parse(text);
  } catch {
    throw new Error("The site did not answer as expected. You may need to sign in again, in another tab.");
  }
}
