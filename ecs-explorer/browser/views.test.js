import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { atFrame, click, enter, explore, holds, inspect, pause, playTo, record, shows, view } from "./harness.js";

explore("entities: filters, pages, links, and the place in the address", async (page) => {
  await shows(page, "#total", "1–100 of 257");
  await click(page, "›");
  await shows(page, "#total", "101–200 of 257");
  await click(page, "with Crate");
  await click(page, "without Tree<Cargo>");
  await shows(page, "#total", "1–100 of 250");
  await page.reload();
  await shows(page, "#total", "1–100 of 250");
  await page.goBack();
  await shows(page, "#total", "1–100 of 254");
  await click(page, "with Crate");
  await page.keyboard.press("/");
  await page.keyboard.type("gUL");
  await shows(page, "#total", /^1$/);
  await page.keyboard.press("Escape");
  await page.keyboard.press("j");
  await shows(page, "#inspector h2", "Gull");
  await page.keyboard.press("o");
  await shows(page, ".end", "children in Tree<Cargo> · 2");
  await shows(page, ".end", "sources in Relation<Follows> · 1");
  await page.locator('[aria-label="Ship"] a.id').click();
  await shows(page, "#inspector h2", "Bergen");
});

explore("markup: a name stays text", async (page) => {
  await inspect(page, "<img src=x> & <b>Tern</b>");
  assert.equal(await page.locator("img, b").count(), 0);
});

explore("inspector: edits a field, adds, removes, copies and despawns", async (page) => {
  const frame = await pause(page);
  await inspect(page, "Gull");
  await enter(page, "Ship speed", "5");
  await holds(page, "Ship speed", 5);
  await playTo(page, frame + 2);
  await holds(page, "Ship miles", frame * 2 + 10);
  await enter(page, "Hull leaks", "300");
  await shows(page, "#notice", "expected u8");
  await page.keyboard.press("Escape");
  await click(page, "Remove Hull");
  await click(page, "Hull");
  await holds(page, "Hull leaks", 0);
  await click(page, "Crate…");
  await page.getByLabel("JSON", { exact: true }).fill("heavy");
  await click(page, "Apply");
  await shows(page, "dialog .problem", "not JSON");
  await page.getByLabel("JSON", { exact: true }).fill("2.5");
  await click(page, "Apply");
  await holds(page, "Crate", 2.5);
  const original = page.url();
  await click(page, "Copy");
  await shows(page, "#summary", "260 entities");
  assert.notEqual(page.url(), original);
  await click(page, "Despawn");
  await shows(page, "#summary", "257 entities");
  await inspect(page, "Gull");
});

explore("resources: a state is set by its value", async (page) => {
  await view(page, "resources");
  await enter(page, "State<Weather>", "Fog");
  await shows(page, "#notice", "expected `Fair` or `Storm`");
  await enter(page, "State<Weather>", "Storm");
  await holds(page, "State<Weather>", "Storm");
  await view(page, "entities");
  await inspect(page, "Gull");
  await holds(page, "Ship speed", 1);
});

explore("events: are sent, and then read", async (page) => {
  const frame = await pause(page);
  await inspect(page, "Gull");
  const ship = await page.locator("#inspector h2 a").innerText();
  await view(page, "events");
  await click(page, "Send…");
  await page.getByLabel("JSON", { exact: true }).fill(JSON.stringify({ ship }));
  await page.keyboard.press("Control+Enter");
  await shows(page, '[aria-label="Aground"] .line a.id', ship);
  await page.keyboard.press(".");
  await atFrame(page, frame + 1);
  await holds(page, "Hull leaks", 1);
});

explore("schedule: times, overlap, stepping and switching off", async (page) => {
  await inspect(page, "Gull");
  await view(page, "schedule");
  await shows(page, "tbody tr", /sail.*[µm]s/);
  await page.getByRole("link", { name: "sail" }).click();
  await shows(page, "#why", "writes Ship");
  await page.getByRole("link", { name: "leak" }).click();
  await shows(page, "#why", "a parallel run overlaps them");
  await page.getByRole("link", { name: "leak" }).click();
  await page.locator("#why .hint").waitFor();
  await page.getByRole("link", { name: "gust" }).click();
  await shows(page, "#why", "gust comes after harbour::sail, over `Ship`");

  const frame = await pause(page);
  await click(page, "+ System");
  await shows(page, "#summary", "before frame/harbour::leak");
  await shows(page, '[aria-label="Ship"] .field', `miles${frame * 2 + 2}`);
  await click(page, "+ Frame");
  await atFrame(page, frame + 1);
  await page.getByLabel("Run harbour::sail").click();
  await shows(page, "#summary", "1 off");
  await playTo(page, frame + 5);
  await holds(page, "Ship miles", frame * 2 + 2);
});

explore("memory: bytes by entry, and the blocks, in the dark", async (page) => {
  await view(page, "memory");
  await shows(page, "tbody tr", /Cratedense254/);
  const picture = () => page.evaluate(() => document.querySelector("canvas")?.toDataURL());
  const ofAll = await picture();
  await page.getByRole("link", { name: "Crate" }).click();
  await shows(page, "figcaption", "as far as it has Crate");
  assert.notEqual(await picture(), ofAll);
  await click(page, "Light or dark");
  await page.waitForFunction(() => getComputedStyle(document.body).backgroundColor === "rgb(23, 25, 29)");
});

explore("timeline: goes back, shows the changes, and resumes", async (page) => {
  await inspect(page, "Gull");
  const start = await record(page, 10);
  await view(page, "timeline");
  await page.getByLabel("Frame", { exact: true }).fill(String(start + 4));
  await shows(page, 'main [aria-label="Ship"]', `miles ${start * 2 + 6} → ${start * 2 + 8}`);
  await page.keyboard.press("[");
  await shows(page, 'aside [aria-label="Ship"] .field', `miles${start * 2 + 6}`);
  await click(page, "Resume here");
  await atFrame(page, start + 3);
  await playTo(page, start + 5);
  await holds(page, "Ship miles", start * 2 + 10);
});

explore("writers: names the system, or the explorer", async (page) => {
  await inspect(page, "Gull");
  const start = await record(page, 3);
  await enter(page, "Ship speed", "7");
  await holds(page, "Ship speed", 7);
  /** @param {string} hasText */
  const who = (hasText) => page.locator("#inspector .field", { hasText }).getByLabel("Who wrote this?").click();
  await who("speed");
  await shows(page, "#writers", new RegExp(`Ship.speed .* last changed in frame ${start + 4}\\(the explorer\\)2 → 7`));
  await playTo(page, start + 8);
  await who("sails");
  await shows(page, "#writers", `has not changed since frame ${start}`);
  await who("miles");
  await shows(page, "#writers", `frame/harbour::sail${start * 2 + 34} → ${start * 2 + 41}`);
});

explore("desync: a replay and a file", async (page) => {
  const start = await record(page, 9);
  await view(page, "desync");
  await click(page, `Replay from frame ${start + 6}`);
  await shows(page, "#desync", `Frames ${start + 6} to ${start + 9} are the same.`);

  await view(page, "resources");
  await page.getByLabel("Watched<Gusty>").and(page.locator("input")).click();
  await page.locator("main input:checked").waitFor();
  await playTo(page, start + 18);
  await view(page, "desync");
  const [download] = await Promise.all([page.waitForEvent("download"), click(page, `Save from frame ${start}`)]);
  const buffer = await readFile(await download.path());
  await click(page, `Replay from frame ${start + 12}`);
  await shows(page, "#desync", new RegExp(`frame${start + 13}systemframe/gust.*fieldspeed`));

  /** @param {Buffer} buffer */
  const open = (buffer) => page.getByLabel("Open a recording").setInputFiles({ name: "a", mimeType: "", buffer });
  await open(buffer.subarray(0, 200));
  await shows(page, "#notice", "cut short");
  await open(buffer);
  await shows(page, "#desync", new RegExp(`frame${start + 13}entity.*the file`));
});

explore(
  "bare: a world without traits says what it needs",
  async (page) => {
    await page.keyboard.press("j");
    await shows(page, '[aria-label="Printable"]', "Printable(2)");
    await shows(page, '[aria-label="Sealed"]', "needs `Serialize` or `Debug`");
    assert.ok(await page.locator("#record").isDisabled());
    await page.keyboard.press("6");
    await shows(page, "main", "needs `#[derive(Clone, PartialEq)]`");
  },
  ["bare"],
);
