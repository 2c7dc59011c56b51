// Where the user is. All of that is in the address after the `#`, so that reloading, going back and bookmarks work.

import { refresh } from "./api.js";
import { h } from "./dom.js";

/** @typedef {Record<string, string | number | string[] | null>} Changes  Null or an empty text removes a key. */

export function here() {
  return new URLSearchParams(location.hash.slice(1));
}

/** @param {Changes} changes */
export function address(changes) {
  const place = here();
  for (const [key, value] of Object.entries(changes)) {
    place.delete(key);
    for (const each of [value ?? ""].flat()) if (each !== "") place.append(key, String(each));
  }
  return `#${place}`;
}

/** `inPlace` keeps it out of the browser's history, for typing and dragging. @param {Changes} changes */
export function go(changes, inPlace = false) {
  history[inPlace ? "replaceState" : "pushState"](null, "", address(changes));
  refresh();
}

/** Adds a value to those of a key, or takes it out. @param {string} key @param {string} value */
export function toggled(key, value) {
  const values = here().getAll(key);
  return values.includes(value) ? values.filter((other) => other !== value) : [...values, value];
}

/** @param {Changes} changes @param {Child[]} children */
export function link(changes, ...children) {
  // The address may have changed again since the link was drawn.
  /** @param {{ currentTarget: HTMLAnchorElement }} event */
  const onclick = ({ currentTarget }) => currentTarget.setAttribute("href", address(changes));
  return h("a", { href: address(changes), onclick }, children);
}

/** An id, which opens its entity in the inspector. @param {string} id */
export function idLink(id) {
  return Object.assign(link({ entity: id }, id), { className: "id" });
}
