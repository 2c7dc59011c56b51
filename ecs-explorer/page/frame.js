// The bar at the top: the tabs, and the controls of the game.

import { act } from "./api.js";
import { button, count, h, tool } from "./dom.js";
import { showKeys } from "./keys.js";
import { go, link } from "./place.js";

/** Shows the live world, and sets how it goes on. @param {unknown} pace */
function play(pace) {
  go({ frame: null }, true);
  return act({ pace });
}

/** @param {Context} context @param {string[]} views @param {string} shown */
export function topBar({ status, schema, place }, views, shown) {
  /** @param {string} id @param {Child} label @param {string} title @param {() => unknown} action */
  const control = (id, label, title, action, disabled = false) =>
    Object.assign(button(label, title, action, disabled), { id });
  const tabs = views.map((view, index) =>
    Object.assign(link({ view }, view), { title: index + 1, ariaCurrent: view === shown ? "page" : null }),
  );
  const cannotRecord = schema.lacks.cloning;
  /** @param {KeyboardEvent & { target: HTMLInputElement }} event */
  const onkeydown = ({ key, target }) => {
    if (key !== "Enter" || !(target.valueAsNumber > status.frame)) return;
    play({ frames: Math.round(target.valueAsNumber) - status.frame });
    target.blur();
  };
  const isDark = place.get("theme")
    ? place.get("theme") === "dark"
    : matchMedia("(prefers-color-scheme: dark)").matches;
  return h(
    "header.top",
    {},
    h("h1", { title: schema.world }, schema.world.split("::").at(-1)),
    h("nav", { "aria-label": "Views" }, tabs),
    h(
      "span.grow.faint.summary",
      { id: "summary" },
      status.nextSystem ? `before ${status.nextSystem}` : `${count(status.entities)} entities`,
      status.switchedOff > 0 && h("span.badge", {}, `${status.switchedOff} off`),
    ),
    h(
      "label.faint",
      {},
      "frame",
      h("input", {
        id: "frame",
        type: "number",
        value: status.frame,
        title: "Type a later frame to play up to it",
        onkeydown,
      }),
    ),
    control("pause", status.paused ? "Play" : "Pause", "Space", () =>
      status.paused ? play("play") : act({ pace: "pause" }),
    ),
    control("step-frame", "+ Frame", "Step one frame  .", () => play({ frames: 1 })),
    control("step-system", "+ System", "Step one system  ,", () => play("system")),
    control(
      "record",
      [h(status.isRecording ? "span.dot.on" : "span.dot"), "Record"],
      cannotRecord ?? "R",
      () => act({ record: !status.isRecording }),
      cannotRecord !== null,
    ),
    tool("◐", "Light or dark", () => go({ theme: isDark ? "light" : "dark" }, true)),
    tool("?", "Keys", showKeys),
  );
}
