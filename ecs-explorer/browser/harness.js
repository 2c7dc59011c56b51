// Starts the example `harbour` and opens its page. `scripts/browser-tests` sets the variables that say where the programs are.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";
import { chromium } from "playwright-core";

/** @typedef {import("playwright-core").Page} Page */

const { CHROMIUM, HARBOUR = "", SCREENSHOTS } = process.env;
const browser = await chromium.launch({ executablePath: CHROMIUM, args: ["--disable-quic"] });
after(() => browser.close());

/**
 * A test with a game of its own. It also fails if the page throws, breaks its own policy, or loads anything from elsewhere.
 * @param {string} name @param {(page: Page) => Promise<void>} steps @param {string[]} [options]
 */
export function explore(name, steps, options = []) {
  test(name, async () => {
    const game = spawn(HARBOUR, options, { stdio: ["ignore", "pipe", "inherit"] });
    const page = await browser.newPage({ viewport: { width: 1280, height: 720 } });
    try {
      const [line] = await once(createInterface({ input: game.stdout }), "line");
      const url = line.replace("explorer: ", "");
      /** @type {string[]} */
      const faults = [];
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("console", (message) => /Content Security|Trusted/.test(message.text()) && faults.push(message.text()));
      page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
      page.setDefaultTimeout(20_000);
      await page.goto(url);
      await page.locator(".row").first().waitFor();
      await steps(page);
      assert.deepEqual(faults, []);
    } finally {
      if (SCREENSHOTS) await page.screenshot({ path: `${SCREENSHOTS}/${name.split(":")[0]}.png` });
      await page.close();
      game.kill();
    }
  });
}

/** Waits until an element has this text. @param {Page} page @param {string} selector @param {string | RegExp} hasText */
export function shows(page, selector, hasText) {
  return page.locator(selector, { hasText }).first().waitFor();
}

/** Waits until the field with this label holds a value. @param {Page} page @param {string} label @param {string | number} value */
export function holds(page, label, value) {
  return page.locator(`input[aria-label="${label}"][value="${value}"]`).waitFor();
}

/** @param {Page} page @param {string} label @param {string} text */
export async function enter(page, label, text) {
  const field = page.getByRole("textbox", { name: label, exact: true });
  await field.fill(text);
  await field.press("Enter");
}

/** @param {Page} page @param {string} name */
export function click(page, name) {
  return page.getByRole("button", { name, exact: true }).click();
}

/** @param {Page} page @param {string} name */
export async function view(page, name) {
  await page.locator(".top nav a", { hasText: name }).click();
  await page.locator(`main[data-key=${name}]`).waitFor();
}

/** Opens an entity from the list. @param {Page} page @param {string} name */
export async function inspect(page, name) {
  await page.locator(".row strong", { hasText: name }).click();
  await shows(page, "#inspector h2", name);
}

/** Pauses the game, and returns its frame. @param {Page} page */
export async function pause(page) {
  await click(page, "Pause");
  await shows(page, "#pause", "Play");
  return Number(await page.locator("#frame").inputValue());
}

/** Has a paused game play up to a frame. @param {Page} page @param {number} frame */
export async function playTo(page, frame) {
  await page.locator("#frame").fill(String(frame));
  await page.keyboard.press("Enter");
  await atFrame(page, frame);
}

/** @param {Page} page @param {number} frame */
export function atFrame(page, frame) {
  return page.locator(`#frame[value="${frame}"]`).waitFor();
}

/** Pauses, and then records so many frames. Returns the number of the frame before those. @param {Page} page @param {number} frames */
export async function record(page, frames) {
  const start = await pause(page);
  await click(page, "Record");
  await shows(page, "#shown", "Live");
  await playTo(page, start + frames);
  return start;
}
