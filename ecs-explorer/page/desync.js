// Where two runs of the game part.

import { ask, attempt, request } from "./api.js";
import { button, count, h, hint } from "./dom.js";
import { go, idLink, link } from "./place.js";
import { obstacle, resume } from "./timeline.js";
import { inline } from "./values.js";

/** The search so far, for the recordings that `key` describes. @type {{ key: string, first: number, search: Search } | undefined} */
let known;

/** @param {Context} context */
export async function desync(context) {
  const { status, schema, place } = context;
  const stop = obstacle(context, schema.lacks.diff);
  if (stop || !status.recorded) return stop;
  const [oldest, newest] = status.recorded;
  // A replay needs room, which the oldest frames have to make.
  const from = context.frame ?? Math.max(newest - 60, Math.ceil((oldest + 2 * newest) / 3));
  const replay = async () => {
    await resume(from, { frames: newest - from });
    known = undefined;
    go({ against: "replay" });
  };
  const save = () => attempt(() => download(context.frame ?? oldest));
  /** @param {{ target: HTMLInputElement }} event */
  const open = ({ target }) =>
    attempt(async () => {
      await ask({ pace: "pause" });
      await request("recording", { method: "POST", body: target.files?.[0] }).finally(() =>
        Object.assign(target, { value: "" }),
      );
      known = undefined;
      go({ against: "file" });
    });
  const noFiles = schema.lacks.saving;
  const file = place.get("against") === "file";
  return h(
    "div.scroll.prose",
    {},
    h("h2", {}, "Against a replay"),
    h(
      "p",
      {},
      "Play the same frames again. If they come out differently, something that is not in the world has a say.",
    ),
    h(
      "p",
      {},
      button(
        `Replay from frame ${count(from)}`,
        "Take the game back, and play up to here again",
        replay,
        from >= newest,
      ),
    ),
    h("h2", {}, "Against another run"),
    h("p", {}, "Save the recording in one game, and open it in another that has recorded some of the same frames."),
    noFiles
      ? hint(`Not for this world: ${noFiles}.`)
      : h(
          "p.toolbar",
          {},
          button(`Save from frame ${count(context.frame ?? oldest)}`, "Up to 256 MiB. The game waits meanwhile.", save),
          h("input", { type: "file", "aria-label": "Open a recording", onchange: open }),
        ),
    (file ? status.imported : status.abandoned) && h("section.card", { id: "desync" }, await outcome(status, file)),
  );
}

/** @param {number} from */
async function download(from) {
  const href = URL.createObjectURL(await (await request(`recording/${from}`)).blob());
  h("a", { href, download: `from-frame-${from}.recording` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** @param {Status} status @param {boolean} file */
async function outcome(status, file) {
  if (!status.paused) return hint("The two are compared when the game is paused.");
  const key = JSON.stringify([file, status.recorded, status.abandoned, status.imported]);
  const earlier = known?.key === key ? known : undefined;
  if (!earlier || earlier.search.isCutShort) {
    /** @type {Search | Error} */
    const search = await ask({ past: { desync: { file, from: earlier?.search.compared[1] ?? 0 } } }).catch(
      (error) => error,
    );
    if (search instanceof Error) return hint(`Cannot compare: ${search.message}.`);
    known = { key, first: earlier?.first ?? search.compared[0], search };
  }
  const { first, search } = /** @type {NonNullable<typeof known>} */ (known);
  if (!search.desync) {
    return h(
      "p.line.verdict",
      {},
      `Frames ${count(first)} to ${count(search.compared[1])} are the same`,
      search.isCutShort ? ", so far…" : ".",
    );
  }
  const { frame, system, entity, what, change } = search.desync;
  /** @param {string} name @param {Child} value */
  const row = (name, value) => value && h("div.field", {}, h("span.name", {}, name), h("span.value", {}, value));
  const hasValues = change.before !== null || change.after !== null;
  return [
    h(
      "header",
      {},
      h("h3.problem", {}, frame === first ? "They differ from the first frame that both have" : "They part here"),
    ),
    row("frame", link({ frame }, count(frame))),
    row("system", system),
    row("entity", entity && idLink(entity)),
    row("difference", what),
    row("field", change.path.join(".")),
    row("this run", hasValues && inline(change.before)),
    row(file ? "the file" : "the first run", hasValues && inline(change.after)),
  ];
}
