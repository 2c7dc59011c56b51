// Bytes by entry, and a picture of how full the blocks are.

import { look } from "./api.js";
import { bar, count, h, size } from "./dom.js";
import { link } from "./place.js";

/** @param {Context} context */
export async function memory(context) {
  const chosen = context.place.get("blocks");
  /** @type {Memory} */
  const report = await look(context, { memory: { entry: chosen } });
  const largest = Math.max(report.overhead, ...report.entries.map((entry) => entry.bytes));
  /** @param {Child} name @param {string} kind @param {string} number @param {number} bytes */
  const cells = (name, kind, number, bytes) => [
    h("td", {}, name),
    h("td.faint", {}, kind),
    h("td.number", {}, number),
    h("td.number", {}, size(bytes)),
    h("td.wide", {}, bar(bytes / largest)),
  ];
  const rows = report.entries.map((entry) => {
    const hasBlocks = entry.kind !== "resource" && entry.kind !== "event";
    const name = hasBlocks ? link({ blocks: entry.name === chosen ? null : entry.name }, entry.name) : entry.name;
    const kind = [entry.kind, entry.transient && "transient", entry.alwaysCopied && "always copied"]
      .filter(Boolean)
      .join(", ");
    return h(
      "tr",
      { "aria-current": entry.name === chosen && "true" },
      cells(name, kind, count(entry.count), entry.bytes),
    );
  });
  const caption = [
    `${size(report.total)} in all, without what values own. ${count(report.blocks)} blocks of 64 slots, in which ${count(report.scattered)} entities are scattered. `,
    `Each cell is ${report.blocksPerCell > 1 ? `${report.blocksPerCell} blocks` : "a block"}, filled as far as it has ${chosen ?? "entities"}.`,
  ];
  const heads = [
    h("th", {}, "Entry"),
    h("th", {}, "Kind"),
    h("th.number", {}, "Count"),
    h("th.number", {}, "Bytes"),
    h("th"),
  ];
  const overhead = h("tr", {}, cells("(overhead)", "ids, commands and cursors", "", report.overhead));
  return h(
    "div.scroll",
    {},
    h("figure", {}, picture(report), h("figcaption.faint", {}, caption)),
    h("table", {}, h("thead", {}, h("tr", {}, heads)), h("tbody", {}, rows, overhead)),
  );
}

/** @param {Memory} report */
function picture({ cells, blocksPerCell }) {
  const [columns, pitch] = cells.length > 512 ? [128, 16] : [64, 32];
  const [width, height] = [columns * pitch, Math.max(1, Math.ceil(cells.length / columns)) * pitch];
  const canvas = /** @type {HTMLCanvasElement} */ (
    h("canvas", { width, height, role: "img", "aria-label": "How full the blocks are" })
  );
  const [pen, style] = [
    /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d")),
    getComputedStyle(document.body),
  ];
  for (const [place, filled] of cells.entries()) {
    const [x, y, side] = [(place % columns) * pitch, Math.floor(place / columns) * pitch, pitch - 2];
    const share = filled / (64 * blocksPerCell);
    pen.fillStyle = style.outlineColor;
    pen.fillRect(x, y, side, side);
    pen.fillStyle = share === 1 ? style.accentColor : style.textDecorationColor;
    pen.fillRect(x, y + side - Math.ceil(side * share), side, Math.ceil(side * share));
  }
  return canvas;
}
