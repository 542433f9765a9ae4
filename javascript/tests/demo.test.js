// Uses the demo page in Chromium, as a visitor would.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";

import { Tagger } from "../dist/src/index.js";
import { launch, serveDemo } from "./browser.js";

const browser = await launch();
after(() => browser.close());
const address = await serveDemo();
const fixture = (name) => fileURLToPath(new URL(`../../tests/fixtures/${name}`, import.meta.url));

/** Opens the page. A test fails if the page throws, or asks anything of another origin. */
async function open(context, { url = address, ...options } = {}) {
  const page = await browser.newPage({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const faults = [];
  // The browser is told of a first listener only after a delay, and a key that is pressed at once could beat that.
  page.on("filechooser", () => {});
  page.on("pageerror", (error) => faults.push(error));
  page.on("request", (request) => request.url().startsWith(url) || faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(url);
  return page;
}

const settled = (page) => page.waitForSelector('#answer[aria-busy="false"]');
const marks = (page) => page.locator("mark").allTextContents();
const sees = (page, selector, text) => page.locator(selector, { hasText: text }).waitFor();

test("entities are marked as a visitor types, and everything works by keyboard", async (context) => {
  const page = await open(context);
  await settled(page);
  const text = "🎉 Ada Lovelace lived in London.";
  await page.keyboard.press("Tab");
  const chooser = page.waitForEvent("filechooser");
  await page.keyboard.press("Enter");
  await (await chooser).setFiles([]);
  for (const key of ["Tab", "ControlOrMeta+A"]) await page.keyboard.press(key);
  await page.keyboard.type(text);
  await settled(page);
  assert.deepEqual(await marks(page), ["Ada Lovelace", "London"]);
  assert.match(await page.locator("mark").first().getAttribute("data-note"), /^PER [01]\.\d\d$/);

  for (const key of ["Tab", "Tab", "End"]) await page.keyboard.press(key);
  await sees(page, "#summary", "0 entities, 2 under the threshold");
  for (const key of ["Home", "Tab", "Enter"]) await page.keyboard.press(key);
  await sees(page, "#copied", "Copied");
  const copied = JSON.parse(await page.evaluate(() => navigator.clipboard.readText()));
  assert.deepEqual(copied, (await Tagger.english()).tag(text));
});

test("markup in a text or a file's name stays text", async (context) => {
  const page = await open(context);
  const text = '<img src="x" onerror="document.title = 1"> <b>Ada Lovelace</b> &amp; London';
  await page.fill("#text", text);
  await settled(page);
  assert.equal(await page.textContent("#answer"), text);
  await page.setInputFiles("#file", { name: "<b>notes.txt", mimeType: "text/plain", buffer: Buffer.from("hello") });
  await sees(page, "#error", "“<b>notes.txt” was not loaded: this is not a phrasemark model");
  assert.equal(await page.locator("img, b").count(), 0);
  // The tagger that was in use still is.
  await page.fill("#text", "She lived in Paris.");
  await settled(page);
  assert.deepEqual(await marks(page), ["Paris"]);
});

test("a dropped classifier, one of pairs, a tagger, and the built-in one again", async (context) => {
  const page = await open(context);
  await page.fill("#text", "Will it rain tomorrow?");
  const bytes = [...(await readFile(fixture("classifier-1.bin")))];
  const dataTransfer = await page.evaluateHandle((bytes) => {
    const transfer = new DataTransfer();
    transfer.items.add(new File([new Uint8Array(bytes)], "topics"));
    return transfer;
  }, bytes);
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  await sees(page, ".label.given", "weather");
  await page.locator("#threshold").fill("1");
  await sees(page, "#summary", "none reaches the threshold");

  await page.setInputFiles("#file", fixture("classifier-1-pairs.bin"));
  await page.fill("#second", "We had no rain");
  await page.fill("#text", "We had rain");
  await sees(page, ".label.given", "contradicts");

  await page.setInputFiles("#file", fixture("tagger-2.bin"));
  await sees(page, "#model", "“tagger-2.bin” finds");
  assert.ok(await page.isHidden("#second"));
  await page.click("#built-in");
  await sees(page, "#model", "The built-in tagger finds LOC, ORG, PER.");
});

test("progress shows while the model loads", async (context) => {
  let finish;
  const url = await serveDemo((path, body, response) => {
    if (!path.endsWith("base.bin")) return false;
    const half = body.length >> 1;
    response.write(body.subarray(0, half));
    finish = () => response.end(body.subarray(half));
    return true;
  });
  const page = await open(context, { url });
  await page.waitForSelector('#progress[value^="0.49"], #progress[value^="0.5"]');
  await page.fill("#text", "She lived in Paris.");
  finish();
  await sees(page, "mark", "Paris");
  assert.ok(await page.isHidden("#progress"));
});

test("a long text is tagged away from the page's thread, and drawn as it is scrolled to", async (context) => {
  const page = await open(context);
  await settled(page);
  const framesWhileBusy = await page.evaluate(async () => {
    const box = document.getElementById("text");
    box.value = "Ada Lovelace lived in London, where it was often wet and cold. ".repeat(8000);
    box.dispatchEvent(new Event("input"));
    let frames = 0;
    for (; document.getElementById("answer").ariaBusy === "true"; frames++) await new Promise(requestAnimationFrame);
    return frames;
  });
  assert.ok(framesWhileBusy > 1);
  await sees(page, "#summary", "16,000 entities");
  const drawn = (await marks(page)).length;
  assert.ok(drawn < 1000);
  await page.locator("#answer").press("End");
  await page.locator("mark").nth(drawn).waitFor({ state: "attached" });
});

test("nothing overflows a phone's width", async (context) => {
  const page = await open(context, { viewport: { width: 320, height: 640 } });
  await page.fill("#text", `She lived in Paris. ${"x".repeat(500)}`);
  await settled(page);
  await page.click("summary");
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 320);
});
