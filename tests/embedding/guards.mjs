// The installed package's options and refusals. It runs in the folder of fixtures.

import assert from "node:assert/strict";
import { mkdtemp, readFile, rm, truncate, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { test } from "node:test";
import { pathToFileURL } from "node:url";

import { Classifier, Tagger, load } from "phrasemark";

const english = await Tagger.english();
const bytes = await readFile("classifier-1.bin");

test("offsets slice the text after emoji and lone surrogates", () => {
  const text = "👩‍👩‍👧 \ud83d Ada Lovelace lived in London.";
  const names = english.tag(text).map(({ start, end }) => text.slice(start, end));
  assert.deepEqual(names.slice(-2), ["Ada Lovelace", "London"]);
});

test("the options of tagging", () => {
  const text = "She lived in New\nYork.";
  assert.equal(english.tag(text, { wrapped: true })[0].text, "New\nYork");
  assert.ok(english.tag(text).every((entity) => !entity.text.includes("\n")));
  assert.deepEqual(english.tag(text, { threshold: 1 }), []);
  assert.deepEqual(english.tagMany(new Set(["", text])), [[], english.tag(text)]);
  assert.equal(english.tagMany(Array(200_000).fill("")).length, 200_000);
  assert.deepEqual(english.types, ["LOC", "ORG", "PER"]);
});

test("the options of classifying", async () => {
  const classifier = await Classifier.load(bytes);
  const { label, labels, top } = classifier.predict("Will it rain?", { threshold: 1, top: Infinity });
  assert.deepEqual([label, labels, top.length, top[0].label], [null, [], 3, "weather"]);
  assert.equal(classifier.explain("Will it rain?")[0].word, "rain");
  assert.throws(() => classifier.predict(["a", "b"]), /takes one text/);
  assert.throws(() => classifier.predict(null), TypeError);
  classifier.free();
  classifier.free();
  assert.throws(() => classifier.predict("a"), /freed/);
});

test("wrong arguments throw, and leave the tagger whole", () => {
  assert.throws(() => english.tag(undefined), TypeError);
  assert.throws(() => english.tagMany("London"), /give one to tag/);
  assert.throws(() => english.tag("London", { threshold: 50 }), RangeError);
  assert.equal(english.tag("She lived in London.").length, 1);
});

test("a model loads from every kind of source", async (context) => {
  const server = createServer((request, response) =>
    request.url === "/m" ? response.end(bytes) : response.writeHead(404).end(),
  );
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  context.after(() => server.close());
  const url = `http://127.0.0.1:${server.address().port}/m`;
  const within = Buffer.concat([Buffer.alloc(3), bytes]).subarray(3);
  const sources = [within, new Uint8Array(bytes).buffer, new Blob([bytes]), new Response(bytes), "classifier-1.bin"];
  for (const source of [...sources, pathToFileURL("classifier-1.bin")]) {
    assert.equal((await load(source)).predict("Play jazz").label, "music");
  }
  let progress;
  await load(url, { onProgress: (latest) => (progress = latest) });
  assert.deepEqual(progress, { loaded: bytes.length, total: bytes.length });
  await assert.rejects(load(`${url}issing`), { code: "unreadable", message: /404/ });
  assert.equal((await load("tagger-2.bin")).kind, "tagger");
});

test("a file that is no usable model is refused with its cause", async (context) => {
  const changed = (at, value) => Uint8Array.from(bytes).fill(value, at, at + 1);
  await assert.rejects(load("README.md"), {
    name: "ModelError",
    code: "wrong-kind",
    message: /not a phrasemark model/,
  });
  await assert.rejects(Tagger.load(bytes), { code: "wrong-kind" });
  await assert.rejects(load(bytes.subarray(0, 999)), { code: "damaged" });
  await assert.rejects(load(changed(19, 0x7f)), { code: "damaged" });
  await assert.rejects(load(changed(12, 99)), { code: "newer-format", message: /upgrade/ });
  await assert.rejects(load("absent"), { code: "unreadable", message: /absent/ });
  await assert.rejects(load(7), TypeError);

  const folder = await mkdtemp(`${tmpdir()}/phrasemark-`);
  context.after(() => rm(folder, { recursive: true }));
  await writeFile(`${folder}/huge`, "");
  await truncate(`${folder}/huge`, 2 ** 31);
  await assert.rejects(load(`${folder}/huge`), { code: "too-large" });
});
