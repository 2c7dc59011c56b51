// The keyboard.

import { refresh } from "./api.js";
import { dialog, h } from "./dom.js";
import { go } from "./place.js";
import { seek } from "./timeline.js";

const KEYS = [
  ["1 – 7", "the views"],
  ["/", "find an entity"],
  ["J  K", "the next or the previous entity"],
  ["O", "unfold or fold its links"],
  ["Space", "pause or play"],
  [".  ,", "step a frame, or a system"],
  ["R", "start or stop recording"],
  ["[  ]", "an earlier or a later recorded frame"],
  ["L", "the live world"],
  ["Esc", "leave a field, or close the inspector"],
];

export function showKeys() {
  dialog(
    h("h2", {}, "Keys"),
    KEYS.map(([keys, what]) => h("div.field", {}, h("kbd.name", {}, keys), h("span", {}, what))),
  );
}

/** @param {string} selector */
function click(selector) {
  /** @type {HTMLElement | null} */ (document.querySelector(selector))?.click();
}

/** @param {number} step */
function moveInList(step) {
  const rows = [.../** @type {NodeListOf<HTMLElement>} */ (document.querySelectorAll(".row"))];
  const row = rows[rows.findIndex((row) => row.hasAttribute("aria-current")) + step];
  row?.scrollIntoView({ block: "nearest" });
  if (row) go({ entity: row.dataset.id ?? null }, true);
}

/** @param {KeyboardEvent} event @param {Context} context */
export function press(event, { status, frame }) {
  const target = /** @type {HTMLElement} */ (event.target);
  if (event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
  if (target.matches("input:not([type=range], [type=checkbox], [type=file])")) {
    if (event.key === "Escape") target.blur();
    return refresh();
  }
  if (event.key === " " && target.matches("button, input")) return;
  const shown = frame ?? status.frame;
  /** @type {Record<string, () => unknown>} */
  const actions = {
    "/": () => (document.getElementById("find") ? document.getElementById("find")?.focus() : go({ view: "entities" })),
    j: () => moveInList(1),
    k: () => moveInList(-1),
    o: () => click(".row[aria-current] .fold button"),
    " ": () => click("#pause"),
    ".": () => click("#step-frame"),
    ",": () => click("#step-system"),
    r: () => click("#record"),
    "[": () => seek(status, shown - 1),
    "]": () => seek(status, shown + 1),
    l: () => go({ frame: null }),
    "?": showKeys,
    escape: () => go({ entity: null, who: null }),
  };
  const action = /^[1-9]$/.test(event.key)
    ? () => click(`.top nav a:nth-child(${event.key})`)
    : actions[event.key.toLowerCase()];
  if (!action) return;
  event.preventDefault();
  action();
}
