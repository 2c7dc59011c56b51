// The values of an entity, of the resources and of the events.

import { act, look } from "./api.js";
import { button, count, h, hint, tool } from "./dom.js";
import { go, idLink } from "./place.js";
import { askForJson, fields, inline, tools } from "./values.js";

/** Only the live world can be changed, and only between frames. @param {Context} context */
function isLive({ frame, status }) {
  return frame === null && status.nextSystem === null;
}

/** @param {Context} context @param {string | null} entity @param {Held} held @param {Child} [body] */
function card(context, entity, { name, editable, value }, body) {
  const spot = { entity, entry: name, path: [] };
  const rights = {
    editable: editable && isLive(context),
    hasHistory: value !== null && context.status.recorded !== null,
  };
  const remove = () => act({ edit: { remove: { id: entity, entry: name } } });
  const isReadOnly = value && !editable && value.kind !== "unit";
  return h(
    "section.card",
    { "data-key": `${entity} ${name}`, "aria-label": name },
    h(
      "header",
      {},
      h("h3", {}, name),
      isReadOnly && h("span.faint", {}, "editing needs Serialize and Deserialize"),
      h("span.tools", {}, tools(spot, rights), entity && isLive(context) && tool("✕", `Remove ${name}`, remove)),
    ),
    value ? fields(value, spot, rights) : body,
  );
}

/** @param {Context} context @param {string} id */
export async function inspector(context, id) {
  /** @type {Inspected} */
  const { name, disabled, components, links } = await look(context, { entity: { id } });
  const copy = async () => go({ entity: (await act({ edit: { copy: { id } } })) ?? id });
  const despawn = async () => (await act({ edit: { despawn: { id } } })) === null && go({ entity: null });
  const cannotCopy = context.schema.lacks.cloning;
  /** @param {LinkEnd} end */
  const linked = ({ end, total, rows }) => {
    const ids = rows.map((row) => [idLink(row.id), " "]);
    return h(
      "div.field",
      {},
      h("span.name", {}, end),
      h("span.value", {}, ids, total > rows.length && `and ${count(total - rows.length)} more`),
    );
  };
  return h(
    "div",
    { id: "inspector" },
    h(
      "div.toolbar",
      {},
      h("h2", {}, idLink(id), " ", name),
      disabled && h("span.badge", {}, "disabled"),
      h("span.grow"),
      button("Copy", cannotCopy ?? "Copy it, with its children", copy, !isLive(context) || cannotCopy !== null),
      button("Despawn", "Despawn it, with its children", despawn, !isLive(context)),
      tool("✕", "Close the inspector", () => go({ entity: null })),
    ),
    components.map((held) => card(context, id, held, links.filter((end) => end.entry === held.name).map(linked))),
    isLive(context) && adder(context.schema, id, components),
  );
}

/** @param {Schema} schema @param {string} id @param {Held[]} components */
function adder(schema, id, components) {
  const lacking = schema.entries.filter(
    (entry) => entry.isComponent && !entry.isLink && components.every((held) => held.name !== entry.name),
  );
  /** @param {Schema["entries"][0]} entry */
  const offer = ({ name: entry, hasDefault, editable }) => {
    if (hasDefault) return button(entry, "Add it with its default", () => act({ edit: { add: { id, entry } } }));
    const write = () => askForJson(`Add ${entry}`, "null", (json) => ({ add: { id, entry, json } }));
    return button(
      `${entry}…`,
      editable ? "Write its value" : "It needs Default, or Serialize and Deserialize",
      write,
      !editable,
    );
  };
  return (
    lacking.length > 0 &&
    h(
      "section.card",
      { "aria-label": "Add" },
      h("header", {}, h("h3.faint", {}, "Add")),
      h("div.offers", {}, lacking.map(offer)),
    )
  );
}

/** @param {Context} context */
export async function resources(context) {
  /** @type {Held[]} */
  const all = await look(context, "resources");
  return h(
    "div.scroll.cards",
    {},
    all.length ? all.map((held) => card(context, null, held)) : hint("The world has no resources."),
  );
}

/** @param {Context} context */
export async function events(context) {
  /** @type {Events[]} */
  const all = await look(context, "events");
  const cards = all.map(({ name, kept, editable, example, newest }) => {
    const send = () => askForJson(`Send ${name}`, example ?? "null", (json) => ({ send: { entry: name, json } }));
    const title = editable ? "Send one" : "Sending needs Serialize and Deserialize";
    return h(
      "section.card",
      { "aria-label": name },
      h(
        "header",
        {},
        h("h3", {}, name),
        h("span.faint.grow", {}, `${count(kept)} kept`),
        button("Send…", title, send, !editable || !isLive(context)),
      ),
      newest.map(([number, event]) => h("div.line", {}, h("span.faint", {}, `#${number} `), inline(event))),
    );
  });
  return h("div.scroll.cards", {}, all.length ? cards : hint("The world has no events."));
}
