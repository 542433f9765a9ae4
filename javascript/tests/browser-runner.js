// The runner for the demo's worker in a browser. tests/embedding/README.md has its input and output.

import { readFile } from "node:fs/promises";
import { text } from "node:stream/consumers";

import { launch, serveDemo } from "./browser.js";

const model = process.argv[3];
const lines = (await text(process.stdin)).split("\n").slice(0, -1);
const inputs = lines.map((line) => line.split("\t").map(decodeURIComponent));
const base64 = model === "english" ? undefined : await readFile(model, "base64");

const browser = await launch();
const page = await browser.newPage();
await page.goto(await serveDemo());
const answers = await page.evaluate(
  async ({ inputs, base64 }) => {
    const { Client } = await import("./demo/client.js");
    const client = new Client(() => {});
    const file = base64 && new File([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))], "model");
    await client.ask({ kind: "load", file });
    const answers = [];
    for (const texts of inputs) {
      const { entities, prediction, message } = await client.ask({ kind: "run", texts, threshold: 0 });
      if (message) throw new Error(message);
      const answer = entities
        ? entities.map(({ type, start, end, score }) => [type, start, end, score])
        : prediction.labels.map(({ label, score }) => [label, score]);
      answers.push(JSON.stringify(answer));
    }
    return answers;
  },
  { inputs, base64 },
);
await browser.close();
console.log(answers.join("\n"));
