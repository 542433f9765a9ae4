/** Holds the model, and runs it away from the page's thread. */

import { type Classifier, type Progress, Tagger, load } from "../src/index.js";
import type { ModelFacts, Reply, Request } from "./messages.js";

const SHOWN_LABELS = 10;

let model: Tagger | Classifier | undefined;

function factsOf(model: Tagger | Classifier): ModelFacts {
  if (model.kind === "tagger") return { kind: model.kind, types: model.types };
  return { kind: model.kind, labels: model.labels, textCount: model.textCount, isMultiLabel: model.isMultiLabel };
}

async function answer(request: Request): Promise<Reply> {
  if (request.kind === "load") {
    const onProgress = (progress: Progress): void => postMessage({ kind: "progress", progress } satisfies Reply);
    const loaded = await (request.file ? load(request.file) : Tagger.english({ onProgress }));
    model?.free();
    model = loaded;
    return { kind: "loaded", facts: factsOf(model) };
  }
  const { texts, threshold } = request;
  if (model === undefined) throw new Error("no model is loaded");
  if (model.kind === "tagger") return { kind: "entities", entities: model.tagMany(texts).flat() };
  return { kind: "prediction", prediction: model.predict(texts, { threshold, top: SHOWN_LABELS }) };
}

addEventListener("message", (event: MessageEvent<Request>): void => {
  answer(event.data)
    .catch((error: unknown): Reply => ({
      kind: "failed",
      message: error instanceof Error ? error.message : String(error),
    }))
    .then((reply) => postMessage(reply));
});
