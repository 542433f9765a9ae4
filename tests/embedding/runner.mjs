// The runner for Node. It is copied to a folder where the package is installed. README.md has its input and output.

import { writeSync } from "node:fs";

import { Classifier, Tagger } from "phrasemark";

// readline would also end a line at U+2028, and would read ahead without limit.
async function* lines() {
  let rest = "";
  for await (const chunk of process.stdin.setEncoding("utf8")) {
    const whole = (rest + chunk).split("\n");
    rest = whole.pop();
    yield* whole;
  }
}

const print = (answers) => writeSync(1, answers.map((answer) => `${JSON.stringify(answer)}\n`).join(""));

const [job, model, batch] = process.argv.slice(2);
if (job === "classify") {
  const classifier = await Classifier.load(model);
  for await (const line of lines()) {
    const { labels } = classifier.predict(line.split("\t").map(decodeURIComponent));
    print([labels.map(({ label, score }) => [label, score])]);
  }
} else {
  const tagger = await (model === "english" ? Tagger.english() : Tagger.load(model));
  const tag = (texts) => {
    const found = texts.length === 1 ? [tagger.tag(texts[0])] : tagger.tagMany(texts);
    print(found.map((entities) => entities.map(({ type, start, end, score }) => [type, start, end, score])));
  };
  const texts = [];
  for await (const line of lines()) {
    if (texts.push(decodeURIComponent(line)) === Number(batch)) tag(texts.splice(0));
  }
  tag(texts);
}
