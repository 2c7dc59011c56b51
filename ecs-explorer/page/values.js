// Showing and editing a value, field by field.

import { act, ask, attempt, reason, refresh } from "./api.js";
import { button, dialog, h, tool } from "./dom.js";
import { go, idLink } from "./place.js";

/** @typedef {{ editable: boolean, hasHistory: boolean }} Rights */

/** A value on one line, which cannot be edited. @param {Value | null} value @returns {Child} */
export function inline(value) {
  if (!value) return h("span.faint", {}, "nothing");
  if (value.kind === "id") return idLink(value.text);
  if (value.kind === "text" || value.kind === "long") return JSON.stringify(value.text);
  const isNamed = value.kind === "struct" || value.kind === "map";
  if (!value.parts.length && value.text) return value.text;
  const parts = value.parts.map((part, place) => [
    place > 0 && ", ",
    isNamed && [label(part), ": "],
    inline(part.value),
  ]);
  return isNamed ? ["{ ", parts, " }"] : value.kind === "list" ? ["[", parts, "]"] : [value.text, "(", parts, ")"];
}

/** @param {Value["parts"][0]} part */
function label(part) {
  return part.isId ? idLink(part.label) : part.label;
}

/** @param {Change} change */
export function transition(change) {
  return h(
    "span.change",
    {},
    change.path.length > 0 && h("span.faint", {}, change.path.join("."), " "),
    h("del", {}, inline(change.before)),
    " → ",
    h("ins", {}, inline(change.after)),
  );
}

/** Opens "Who wrote this?" for a value. @param {Spot} spot */
export function whoTool(spot) {
  return tool("who?", "Who wrote this?", () => go({ who: JSON.stringify(spot) }));
}

/** The buttons for any value. @param {Spot} spot @param {Rights} rights */
export function tools(spot, rights) {
  const edit = async () => {
    const json = await attempt(() => ask({ look: { frame: null, at: { json: spot } } }));
    if (json !== undefined) askForJson(`Edit ${spot.entry}`, json, (json) => ({ set: { spot, json } }));
  };
  return [rights.editable && tool("{ }", "Edit as JSON", edit), rights.hasHistory && whoTool(spot)];
}

/** A row for each field of a value. @param {Value} value @param {Spot} spot @param {Rights} rights @returns {Child} */
export function fields(value, spot, rights, depth = 0) {
  if (depth === 0 && value.kind === "unit") return null;
  if (depth === 0 && (value.text || !value.parts.length)) return field("", value, spot, rights, 0);
  return value.parts.map((part) =>
    field(label(part), part.value, { ...spot, path: [...spot.path, part.label] }, rights, depth),
  );
}

/** @param {Child} name @param {Value} value @param {Spot} spot @param {Rights} rights @param {number} depth @returns {Child} */
function field(name, value, spot, rights, depth) {
  const isInner = spot.path.length > 0 && value.kind !== "note";
  const row = h(
    "div.field",
    { "data-key": JSON.stringify(spot) },
    h("span.name", { style: `padding-left: ${depth * 12}px` }, name),
    h("span.value", { "data-kind": value.kind }, control(value, spot, rights.editable)),
    h("span.tools", {}, isInner && tools(spot, rights)),
  );
  // What an option or a variant holds needs no row of its own if that only has more rows.
  const [only] = value.parts;
  const isWrapper = (value.kind === "some" || value.kind === "variant") && only?.value.parts.length && !only.value.text;
  const inner = isWrapper
    ? fields(only.value, { ...spot, path: [...spot.path, only.label] }, rights, depth + 1)
    : fields(value, spot, rights, depth + 1);
  return [row, inner];
}

/** @param {Value} value @param {Spot} spot @param {boolean} editable @returns {Child} */
function control(value, spot, editable) {
  const name = [spot.entry, ...spot.path].join(" ");
  /** @param {string} text */
  const type = (text) => act({ edit: { type: { spot, text } } });
  if (value.parts.length) return h("span.faint", {}, value.text);
  if (value.kind === "bool") {
    const checked = value.text === "true";
    return h("input", {
      type: "checkbox",
      "aria-label": name,
      checked,
      disabled: !editable,
      onchange: () => type(String(!checked)),
    });
  }
  if (!editable || !["number", "text", "variant"].includes(value.kind))
    return value.kind === "long" ? value.text : inline(value);
  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  const onkeydown = async ({ key, target }) => {
    if (key !== "Enter" || (await type(target.value)) === undefined) return;
    target.blur();
    refresh();
  };
  return h("input", {
    value: value.text,
    "aria-label": name,
    title: "Enter sets it, and Esc leaves it",
    spellcheck: "false",
    onkeydown,
  });
}

/**
 * Has the user write a value, until the game takes it.
 * @param {string} title @param {string} json @param {(json: string) => unknown} edit
 */
export function askForJson(title, json, edit) {
  const problem = h("p.problem", { role: "alert" });
  const apply = () =>
    ask({ edit: edit(text.value) }).then(
      () => {
        box.close();
        refresh();
      },
      (error) => problem.replaceChildren(reason(error)),
    );
  /** @param {KeyboardEvent} event */
  const onkeydown = (event) => (event.key === "Enter" && (event.ctrlKey || event.metaKey) ? apply() : undefined);
  const text = /** @type {HTMLTextAreaElement} */ (
    h("textarea", { rows: 12, spellcheck: "false", "aria-label": "JSON", onkeydown }, json)
  );
  const box = dialog(
    h("h2", {}, title),
    text,
    problem,
    h(
      "div.toolbar",
      {},
      button("Apply", "Ctrl+Enter", apply),
      button("Cancel", "Esc", () => box.close()),
    ),
  );
}
