// The list of entities, with its filters.

import { look } from "./api.js";
import { button, count, h, hint, tool } from "./dom.js";
import { go, here, idLink, toggled } from "./place.js";

/** @param {Context} context */
export async function entities(context) {
  const { place, schema } = context;
  const [text, roots, skip] = [place.get("find") ?? "", place.has("roots"), Number(place.get("skip")) || 0];
  const filter = { with: place.getAll("with"), without: place.getAll("without"), text, roots, skip };
  /** @type {Entities} */
  const { total, rows, counts, pageSize } = await look(context, { entities: filter });
  /** @param {{ target: HTMLInputElement }} event */
  const find = ({ target }) => go({ find: target.value, skip: null }, true);
  const onchange = () => go({ roots: roots ? null : 1, skip: null });
  const toolbar = h(
    "div.toolbar",
    {},
    h("input", {
      id: "find",
      type: "search",
      value: text,
      placeholder: "Name or id  /",
      "aria-label": "Name or id",
      oninput: find,
    }),
    schema.entries.some((entry) => entry.isLink) &&
      h("label", {}, h("input", { type: "checkbox", checked: roots, onchange }), "Roots only"),
    h("span.grow"),
    h("span", { id: "total" }, total > pageSize && `${count(skip + 1)}–${count(skip + rows.length)} of `, count(total)),
    button("‹", "Previous page", () => go({ skip: Math.max(0, skip - pageSize) || null }), skip === 0),
    button("›", "Next page", () => go({ skip: skip + pageSize }), skip + pageSize >= total),
  );
  const list = await Promise.all(rows.map((row) => unfolded(context, row, [])));
  return h(
    "div.split",
    {},
    h(
      "nav.filters",
      { "aria-label": "Components" },
      counts.map(([name, number]) => componentFilter(place, name, number)),
    ),
    h(
      "div.column",
      {},
      toolbar,
      h("div.scroll", { id: "rows" }, list.length ? list : hint("No entity passes the filter.")),
    ),
  );
}

/** @param {URLSearchParams} place @param {string} name @param {number} number */
function componentFilter(place, name, number) {
  /** @param {string} key @param {string} opposite @param {string} text */
  const option = (key, opposite, text) => {
    const onclick = () =>
      go({
        [key]: toggled(key, name),
        [opposite]: here()
          .getAll(opposite)
          .filter((other) => other !== name),
        skip: null,
      });
    const pressed = String(place.getAll(key).includes(name));
    return h(
      `button.${key}`,
      {
        type: "button",
        "aria-pressed": pressed,
        "aria-label": `${key} ${name}`,
        title: `Only those ${key} ${name}`,
        onclick,
      },
      text,
    );
  };
  return h(
    number ? "div" : "div.faint",
    {},
    option("with", "without", name),
    h("span.number", {}, count(number)),
    option("without", "with", "not"),
  );
}

/**
 * An entity's row and, if it is unfolded, the rows of those that it is linked to. `above` has the ids that lead to it.
 * @param {Context} context @param {Row} row @param {string[]} above @returns {Promise<Child>}
 */
async function unfolded(context, row, above) {
  const way = [...above, row.id];
  const key = way.join("/");
  const isOpen = row.isLinked && context.place.getAll("open").includes(key);
  const title = `${isOpen ? "Fold" : "Unfold"} ${row.id}`;
  /** @param {MouseEvent & { target: Element }} event */
  const onclick = ({ target }) => (target.closest("a, button") ? undefined : go({ entity: row.id }));
  const own = h(
    "div.row",
    {
      "data-id": row.id,
      "aria-current": context.place.get("entity") === row.id && "true",
      style: `padding-left: ${above.length * 20}px`,
      onclick,
    },
    h("span.fold", {}, row.isLinked && tool(isOpen ? "▾" : "▸", title, () => go({ open: toggled("open", key) }, true))),
    idLink(row.id),
    row.name !== null && h("strong", {}, row.name),
    row.disabled && h("span.badge", {}, "disabled"),
    h("span.faint", {}, row.components.join("  ")),
  );
  if (!isOpen) return own;
  /** @type {LinkEnd[]} */
  const ends = await look(context, { links: { id: row.id, skip: Number(context.place.get(`skip/${key}`)) || 0 } });
  // The way back up is on the screen already.
  const onward = ends.filter((end) => end.total > 1 || end.rows[0].id !== above.at(-1));
  const inner = onward.map(async ({ entry, end, total, skip, rows }) => {
    const next = skip + rows.length < total ? skip + rows.length : null;
    const pager =
      total > rows.length &&
      tool(`${skip + 1}–${skip + rows.length} ›`, "Next page of these", () => go({ [`skip/${key}`]: next }));
    const heading = h(
      "div.end",
      { style: `padding-left: ${way.length * 20 + 22}px` },
      `${end} in ${entry} · ${count(total)} `,
      pager,
    );
    return [heading, await Promise.all(rows.map((other) => unfolded(context, other, way)))];
  });
  return [own, await Promise.all(inner)];
}
