// The recorded frames: the slider, what a frame has changed, and who wrote a value.

import { act, ask } from "./api.js";
import { button, count, h, hint, size, tool } from "./dom.js";
import { go, idLink, link } from "./place.js";
import { inline, transition, whoTool } from "./values.js";

/** Why the past cannot be shown, if it cannot. @param {Context} context @param {string | null} lack */
export function obstacle({ status }, lack) {
  if (lack) return hint(`Not for this world: ${lack}.`);
  const start = button("Start recording", "R", () => act({ record: true }));
  return status.recorded ? null : hint("Nothing has been recorded yet. ", start);
}

/** Shows a recorded frame. The game is paused, so that the frame is not forgotten meanwhile. @param {Status} status @param {number} frame */
export function seek(status, frame) {
  if (!status.recorded) return;
  if (!status.paused) act({ pace: "pause" });
  go({ frame: Math.min(Math.max(frame, status.recorded[0]), status.recorded[1]) }, true);
}

/** Takes the game back to a frame, and plays on at that pace. @param {number} frame @param {unknown} pace */
export async function resume(frame, pace) {
  if ((await act({ past: { resume: { frame } } })) === undefined) return;
  go({ frame: null });
  await act({ pace });
}

/** @param {Context} context */
export function slider({ status, frame }) {
  if (!status.recorded) return null;
  const [min, max] = status.recorded;
  /** @param {{ target: HTMLInputElement }} event */
  const oninput = ({ target }) => seek(status, target.valueAsNumber);
  return h(
    "footer.toolbar",
    { "data-past": frame !== null },
    h("span.number", {}, count(min)),
    h("input.grow", { type: "range", min, max, value: frame ?? max, "aria-label": "Frame", oninput }),
    h("span.number", {}, count(max)),
    h("strong", { id: "shown" }, frame === null ? "Live" : `Frame ${count(frame)}`),
    button(
      "Resume here",
      "Take the game back to this frame, paused",
      () => resume(frame ?? max, "pause"),
      frame === null,
    ),
    button("Live", "L", () => go({ frame: null }), frame === null),
    h("span.faint", {}, `${size(status.bytes)} of ${size(status.maxBytes)}`),
  );
}

/** @param {Context} context */
export async function timeline(context) {
  const { status, schema } = context;
  const stop = obstacle(context, schema.lacks.diff);
  if (stop || !status.recorded) return stop;
  const frame = context.frame ?? status.recorded[1];
  /** @type {ChangeGroup[]} */
  const groups = await ask({ past: { changes: { frame } } });
  /** @param {ChangeGroup["rows"][0]} row */
  const line = ({ entity = null, entry = "", changes, event }) => {
    const each = changes?.map((change) =>
      h("div", {}, transition(change), whoTool({ entity, entry, path: change.path })),
    );
    const body = event
      ? inline(event)
      : changes?.length === 0
        ? h("span.faint", {}, "changed in what serde does not show")
        : each;
    return h("div.line.changed", {}, entity && idLink(entity), h("div", {}, body));
  };
  const cards = groups.map(({ title, rows, hasMore }) =>
    h(
      "section.card",
      { "aria-label": title },
      h("header", {}, h("h3", {}, title)),
      rows.map(line),
      hasMore && h("div.line.faint", {}, "and more"),
    ),
  );
  return h(
    "div.column",
    {},
    h("div.toolbar", {}, h("h2", {}, `What frame ${count(frame)} changed`)),
    h("div.scroll.cards", {}, cards.length ? cards : hint("No value has changed.")),
  );
}

/** The answer stays while its frame does, as a search can be long. @type {{ key: string, answer: Writers } | undefined} */
let known;

/** @param {Context} context @param {Spot} spot */
export async function writers(context, spot) {
  const { status, schema } = context;
  const stop = obstacle(context, schema.lacks.cloning);
  if (stop || !status.recorded) return stop;
  const frame = context.frame ?? status.recorded[1] + (status.openSteps > 0 ? 1 : 0);
  const key = JSON.stringify([spot, frame, status.recorded, status.abandoned, status.openSteps]);
  if (known?.key !== key || known.answer.isCutShort) {
    known = {
      key,
      answer: await ask({ past: { writers: { spot, frame: known?.key === key ? known.answer.frame : frame } } }),
    };
  }
  const { answer } = known;
  const found = answer.writers.map(({ system, changes }) =>
    h(
      "div.line",
      {},
      h("strong.writer", {}, system),
      changes.map((change) => h("div", {}, transition(change))),
    ),
  );
  const when = link({ frame: answer.frame }, `frame ${count(answer.frame)}`);
  const summary = found.length
    ? ["was last changed in ", when]
    : ["has not changed since ", when, answer.isCutShort && ", so far as has been searched"];
  return h(
    "section.card",
    { id: "writers" },
    h(
      "header",
      {},
      h("h3", {}, "Who wrote this?"),
      h("span.grow"),
      tool("✕", "Close the writers", () => go({ who: null })),
    ),
    h("div.line", {}, [spot.entry, ...spot.path].join("."), spot.entity && [" of ", idLink(spot.entity)], " ", summary),
    found,
    !status.isRecording && context.frame === null && hint(`The recording ends at frame ${count(status.recorded[1])}.`),
  );
}
