// The systems in their order, with their times.

import { act, ask } from "./api.js";
import { bar, h, hint } from "./dom.js";
import { go, link, toggled } from "./place.js";

/** @param {number} milliseconds */
function time(milliseconds) {
  return milliseconds < 1 ? `${(milliseconds * 1000).toFixed(1)} µs` : `${milliseconds.toFixed(2)} ms`;
}

/** @param {Context} context */
export async function schedule({ place, status }) {
  /** @type {{ systems: System[], frames: number[] }} */
  const { systems, frames } = await ask("schedule");
  const longest = Math.max(...systems.map((system) => system.milliseconds ?? 0));
  const chosen = place
    .getAll("system")
    .map((label) => systems.findIndex((system) => system.label === label))
    .filter((index) => index >= 0);
  const rows = systems.map((system, index) => {
    const { label, name, on, milliseconds } = system;
    const onchange = () => act({ switch: { system: label, on: !on } });
    const [, path, last] = /^((?:\w+::)*)(.*)$/s.exec(name) ?? [];
    /** @param {MouseEvent & { target: Element }} event */
    const onclick = ({ target }) =>
      target.closest("a, input") ? undefined : go({ system: toggled("system", label).slice(-2) });
    return h(
      on === false ? "tr.off" : "tr",
      { "aria-current": chosen.includes(index) && "true", onclick },
      h("td", {}, on !== null && h("input", { type: "checkbox", checked: on, "aria-label": `Run ${name}`, onchange })),
      h(
        "td.system",
        { style: `padding-left: ${system.depth * 16 + 6}px`, title: name },
        link(
          { system: toggled("system", label).slice(-2) },
          h("span.faint", {}, path.split("::").slice(-2).join("::")),
          system.isSchedule ? h("strong", {}, last) : last,
        ),
        status.nextSystem === label && h("span.badge", {}, "next"),
      ),
      h("td.faint", {}, system.section),
      h("td.number", {}, system.stage !== null && system.stage + 1),
      h("td.number", {}, system.runs),
      h("td.number", {}, milliseconds !== null && time(milliseconds)),
      h("td.wide", {}, bar((milliseconds ?? 0) / longest)),
    );
  });
  const heads = ["On", "System", "Phase"].map((head) => h("th", {}, head));
  const numbers = ["Stage", "Runs", "Time a frame"].map((head) => h("th.number", {}, head));
  return h(
    "div.column",
    {},
    chart(frames),
    h("div.scroll", {}, h("table", {}, h("thead", {}, h("tr", {}, heads, numbers, h("th"))), h("tbody", {}, rows))),
    h("div.details", { id: "why" }, await details(systems, chosen)),
  );
}

/** @param {number[]} frames */
function chart(frames) {
  const [longest, mean] = [Math.max(...frames), frames.reduce((sum, each) => sum + each, 0) / frames.length];
  const columns = frames.map((each) =>
    h("div", { style: `height: ${((100 * each) / longest).toFixed(0)}%`, title: time(each) }),
  );
  const caption = frames.length
    ? `The last ${frames.length} frames, on one thread and with commands: mean ${time(mean)}, longest ${time(longest)}`
    : "Times come with the next frame.";
  return h("figure", {}, h("div.chart", {}, columns), h("figcaption.faint", {}, caption));
}

/** @param {System[]} systems @param {number[]} chosen */
async function details(systems, chosen) {
  const lines = chosen.map((index) => {
    const { name, reads, writes, waits } = systems[index];
    const facts = [reads.length && `reads ${reads.join(", ")}`, writes.length && `writes ${writes.join(", ")}`, waits];
    return h("p", {}, h("strong", {}, name), " ", facts.filter(Boolean).join(" · "));
  });
  if (chosen.length < 2) return [lines, hint("Choose two systems to see why they do not overlap.")];
  /** @type {string | null} */
  const why = await ask({ why_apart: chosen });
  return [
    lines,
    h(
      "p.verdict",
      {},
      why === null ? "They are in one stage, so a parallel run overlaps them." : `They do not overlap: ${why}.`,
    ),
  ];
}
