/** Joins the page's controls to the worker. */

import type { Entity, Prediction, Progress } from "../src/index.js";
import { AnswerView } from "./answer.js";
import { Client } from "./client.js";
import type { ModelFacts } from "./messages.js";

/** The JSON on the page has this many entities at most. The copy has all. */
const LISTED_ENTITIES = 200;
const LISTED_NAMES = 5;

function element<T extends HTMLElement>(id: string, type: new () => T): T {
  const found = document.getElementById(id);
  if (!(found instanceof type)) throw new Error(`the page has no ${type.name} called ${id}`);
  return found;
}

const page = {
  model: element("model", HTMLElement),
  progress: element("progress", HTMLProgressElement),
  error: element("error", HTMLElement),
  choose: element("choose", HTMLButtonElement),
  builtIn: element("built-in", HTMLButtonElement),
  file: element("file", HTMLInputElement),
  text: element("text", HTMLTextAreaElement),
  second: element("second", HTMLTextAreaElement),
  secondLabel: element("second-label", HTMLElement),
  heading: element("answer-heading", HTMLElement),
  summary: element("summary", HTMLElement),
  answer: element("answer", HTMLElement),
  threshold: element("threshold", HTMLInputElement),
  thresholdValue: element("threshold-value", HTMLOutputElement),
  copy: element("copy", HTMLButtonElement),
  copied: element("copied", HTMLElement),
  json: element("json", HTMLElement),
};
const view = new AnswerView(page.answer);
const client = new Client(showProgress);

let model: { facts: ModelFacts; description: string } | undefined;
/** The last text that was tagged, with all its entities. */
let tagged: { text: string; entities: Entity[] } | undefined;
/** What "Copy JSON" copies. */
let shown: Entity[] | Prediction | undefined;
let isRunning = false;
/** Whether the text, the threshold or the model changed after the running request was made. */
let isStale = false;

function showProgress({ loaded, total }: Progress): void {
  if (total) page.progress.value = loaded / total;
}

function showError(message: string): void {
  page.error.textContent = message;
  page.error.hidden = message === "";
}

function count(number: number, one: string, many: string): string {
  return `${number.toLocaleString("en")} ${number === 1 ? one : many}`;
}

function describe(name: string, facts: ModelFacts): string {
  const names = facts.kind === "tagger" ? facts.types : facts.labels;
  const others = names.length > LISTED_NAMES ? ` and ${names.length - LISTED_NAMES} more` : "";
  const verb =
    facts.kind === "tagger" ? "finds" : facts.textCount === 2 ? "labels pairs of texts as" : "labels texts as";
  return `${name} ${verb} ${names.slice(0, LISTED_NAMES).join(", ")}${others}.`;
}

/** Loads a file, or else the built-in tagger. A model that is refused leaves the last one in use. */
async function loadModel(file?: File): Promise<void> {
  const name = file ? `“${file.name}”` : "The built-in tagger";
  showError("");
  page.model.textContent = `${name} is loading…`;
  page.progress.removeAttribute("value");
  page.progress.hidden = false;
  const outcome = await client.ask({ kind: "load", file });
  page.progress.hidden = true;
  if (outcome.kind === "loaded") {
    adopt(outcome.facts, name);
    if (!file && document.activeElement === page.builtIn) page.choose.focus();
    page.builtIn.hidden = !file;
  } else if (outcome.kind === "failed") {
    showError(`${name} was not loaded: ${outcome.message}.`);
    page.builtIn.hidden &&= model !== undefined;
  }
  page.model.textContent = model?.description ?? "No model is loaded.";
  await run();
}

function adopt(facts: ModelFacts, name: string): void {
  model = { facts, description: describe(name, facts) };
  tagged = undefined;
  view.clear();
  const isClassifier = facts.kind === "classifier";
  page.heading.textContent = isClassifier ? "Labels" : "Entities";
  page.second.hidden = page.secondLabel.hidden = !(isClassifier && facts.textCount === 2);
  page.threshold.value = isClassifier && facts.isMultiLabel ? "0.5" : "0";
  page.thresholdValue.value = page.threshold.valueAsNumber.toFixed(2);
}

/** Runs the model on the text. Whatever is typed meanwhile makes one more run, and not one for each key. */
async function run(): Promise<void> {
  isStale = true;
  // A model that is loading may want another number of texts. It runs when it has loaded.
  if (isRunning || !model || !page.progress.hidden) return;
  isRunning = true;
  page.answer.ariaBusy = "true";
  while (isStale && page.progress.hidden) {
    isStale = false;
    const text = page.text.value;
    const texts = page.second.hidden ? [text] : [text, page.second.value];
    const outcome = await client.ask({ kind: "run", texts, threshold: page.threshold.valueAsNumber });
    if (outcome.kind === "entities") {
      tagged = { text, entities: outcome.entities };
      showEntities();
    } else if (outcome.kind === "prediction") {
      showPrediction(outcome.prediction, texts);
    } else if (outcome.kind === "failed") {
      showError(`The model failed on this text: ${outcome.message}.`);
    }
  }
  isRunning = false;
  page.answer.ariaBusy = "false";
}

function showEntities(): void {
  if (!tagged || model?.facts.kind !== "tagger") return;
  const threshold = page.threshold.valueAsNumber;
  const entities = tagged.entities.filter((entity) => entity.score >= threshold);
  const hidden = tagged.entities.length - entities.length;
  view.showEntities(tagged.text, entities, model.facts.types);
  page.summary.textContent =
    count(entities.length, "entity", "entities") + (hidden ? `, ${hidden} under the threshold` : "");
  showJson(entities, entities.slice(0, LISTED_ENTITIES));
  if (entities.length > LISTED_ENTITIES)
    page.json.append(`\nThese are the first ${LISTED_ENTITIES}. Copy JSON gives all.`);
}

function showPrediction(prediction: Prediction, texts: string[]): void {
  const isBlank = prediction.label === null && texts.some((text) => text.trim() === "");
  if (isBlank) view.clear();
  else view.showLabels(prediction);
  const given = prediction.labels.map(({ label }) => label).join(", ");
  page.summary.textContent = isBlank ? "waiting for text" : given || "none reaches the threshold";
  showJson(prediction, prediction);
}

function showJson(whole: Entity[] | Prediction, listed: Entity[] | Prediction): void {
  shown = whole;
  page.json.textContent = JSON.stringify(listed, null, 2);
  page.copy.disabled = false;
  page.copied.textContent = "";
}

async function copyJson(): Promise<void> {
  try {
    await navigator.clipboard.writeText(JSON.stringify(shown, null, 2));
    page.copied.textContent = "Copied.";
  } catch {
    page.copied.textContent = "The browser refused. Select the JSON below.";
  }
}

function hasFiles(event: DragEvent): boolean {
  return event.dataTransfer?.types.includes("Files") ?? false;
}

page.text.addEventListener("input", run);
page.second.addEventListener("input", run);
page.threshold.addEventListener("input", () => {
  page.thresholdValue.value = page.threshold.valueAsNumber.toFixed(2);
  if (model?.facts.kind === "tagger") showEntities();
  else void run();
});
page.copy.addEventListener("click", copyJson);
page.builtIn.addEventListener("click", () => loadModel());
page.choose.addEventListener("click", () => page.file.click());
page.file.addEventListener("change", () => {
  const file = page.file.files?.[0];
  // Otherwise the same file, trained again, could not be chosen twice.
  page.file.value = "";
  if (file) void loadModel(file);
});
document.addEventListener("dragover", (event) => {
  if (!hasFiles(event)) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
document.addEventListener("dragleave", () => document.body.classList.remove("dropping"));
document.addEventListener("drop", (event) => {
  document.body.classList.remove("dropping");
  const file = event.dataTransfer?.files[0];
  if (!file) return;
  event.preventDefault();
  void loadModel(file);
});

await loadModel();
