// The page is drawn again and again from the address and from what the game answers. A view is a function from
// those to elements, and keeps nothing else.

import { ask, keepBeating, Refusal, reason } from "./api.js";
import { desync } from "./desync.js";
import { h, hint, morph } from "./dom.js";
import { entities } from "./entities.js";
import { topBar } from "./frame.js";
import { events, inspector, resources } from "./inspector.js";
import { press } from "./keys.js";
import { memory } from "./memory.js";
import { here, link } from "./place.js";
import { schedule } from "./schedule.js";
import { slider, timeline, writers } from "./timeline.js";

/** @type {Record<string, (context: Context) => Promise<Child>>} */
const VIEWS = { entities, resources, events, schedule, memory, timeline, desync };

/** That of the last drawing. @type {Context | undefined} */
let context;

/** A part of the page, or in its place why the game has refused it. @param {Promise<Child>} part @param {Child} [wayOut] */
function orRefusal(part, wayOut) {
  return part.catch((error) => {
    if (error instanceof Refusal) return hint(reason(error), ". ", wayOut);
    throw error;
  });
}

async function page() {
  const place = here();
  /** @type {[Status, Schema]} */
  const [status, schema] = await Promise.all([ask("status"), context?.schema ?? ask("schema")]);
  const [oldest, newest] = status.recorded ?? [0, 0];
  const frame =
    status.recorded && place.has("frame") ? Math.min(Math.max(Number(place.get("frame")) || 0, oldest), newest) : null;
  const now = { status, schema, place, frame };
  context = now;
  const view = Object.keys(VIEWS).find((name) => name === place.get("view")) ?? "entities";
  const [entity, who] = [place.get("entity"), place.get("who")];
  const [main, ...side] = await Promise.all([
    orRefusal(VIEWS[view](now), view === "entities" && link({ with: null, without: null }, "Clear the filter")),
    who && orRefusal(writers(now, JSON.parse(who)), link({ who: null }, "Close")),
    entity && orRefusal(inspector(now, entity), link({ entity: null }, "Close")),
  ]);
  document.title = `${schema.world.split("::").at(-1)} · ${view} · ecs explorer`;
  return h(
    "div",
    { id: "app" },
    topBar(now, Object.keys(VIEWS), view),
    h(
      "div.split",
      {},
      h("main", { "data-key": view }, main),
      (who || entity) &&
        h(
          "aside.scroll",
          {},
          side.map((part) => h("div", {}, part)),
        ),
    ),
    slider(now),
  );
}

async function draw() {
  document.documentElement.dataset.theme = here().get("theme") ?? "";
  const app = /** @type {HTMLElement} */ (document.getElementById("app"));
  try {
    const [entity, fresh] = [here().get("entity"), await page()];
    // If another entity has been chosen meanwhile, the buttons of this drawing would act on the wrong one.
    if (here().get("entity") === entity) morph(app, fresh);
  } catch (error) {
    // What was drawn last stays to be read.
    app.dataset.problem = reason(error);
  }
}

let [isStale, wake] = [false, () => {}];
for (const name of ["refresh", "hashchange", "visibilitychange"]) {
  addEventListener(name, () => {
    isStale = true;
    wake();
  });
}
addEventListener("keydown", (event) => context && press(event, context));
keepBeating();

for (;;) {
  const start = performance.now();
  isStale = false;
  if (!document.hidden) await draw();
  // Answers take the game's time, so the slower they come, the less often they are asked for.
  const pause = Math.max(200, 3 * (performance.now() - start));
  if (!isStale) {
    await new Promise((done) => {
      wake = () => done(undefined);
      setTimeout(wake, pause);
    });
  }
}
