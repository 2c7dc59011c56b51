// Talking to the game. `src/request.rs` lists what can be asked.

/** The game has understood a request, and refused it. */
export class Refusal extends Error {}

/** @param {string} path @param {RequestInit} [options] */
export async function request(path, options) {
  const response = await fetch(path, options).catch(() => {
    throw new Error("the game has ended");
  });
  if (response.ok) return response;
  throw new (response.status === 422 ? Refusal : Error)(await response.text());
}

/** @param {unknown} question @returns {Promise<any>} */
export async function ask(question) {
  return (await request("ask", { method: "POST", body: JSON.stringify(question) })).json();
}

/** Asks about the frame that is shown. @param {Context} context @param {unknown} at */
export function look(context, at) {
  return ask({ look: { frame: context.frame, at } });
}

/** Has the page drawn again at once. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

/**
 * Does something for the user, and shows the error if it fails.
 * @template T @param {() => Promise<T>} action @returns {Promise<T | undefined>}
 */
export async function attempt(action) {
  const notice = /** @type {HTMLElement} */ (document.getElementById("notice"));
  try {
    notice.hidden = true;
    return await action();
  } catch (error) {
    Object.assign(notice, {
      textContent: reason(error),
      hidden: false,
      onclick: () => notice.toggleAttribute("hidden"),
    });
  } finally {
    refresh();
  }
}

/** @param {unknown} question */
export function act(question) {
  return attempt(() => ask(question));
}

/** @param {unknown} error */
export function reason(error) {
  return error instanceof Error ? error.message : String(error);
}

/** Lets the game know that the page is still there, for as long as both are. */
export async function keepBeating() {
  for (;;) await request("beat").catch(() => new Promise((done) => setTimeout(done, 2000)));
}
