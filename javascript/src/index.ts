/** phrasemark's taggers and classifiers, in WebAssembly. */

import { Classifier } from "./classifier.js";
import { ModelError } from "./errors.js";
import { type LoadOptions, type ModelSource, readModel } from "./source.js";
import { Tagger } from "./tagger.js";

export {
  Classifier,
  type DecidingWord,
  type Input,
  type PredictOptions,
  type Prediction,
  type ScoredLabel,
} from "./classifier.js";
export { ModelError, type ModelErrorCode } from "./errors.js";
export type { LoadOptions, ModelSource, Progress } from "./source.js";
export { type Entity, type TagOptions, Tagger } from "./tagger.js";

/** Loads a model of either kind. Its `kind` says which it is. */
export async function load(source: ModelSource, options: LoadOptions = {}): Promise<Tagger | Classifier> {
  const bytes = await readModel(source, options);
  for (const kind of [Tagger, Classifier]) {
    try {
      return await kind.load(bytes);
    } catch (error) {
      if (!(error instanceof ModelError && error.code === "wrong-kind")) throw error;
    }
  }
  throw new ModelError(
    "wrong-kind",
    "this is not a phrasemark model; use a file from `phrasemark ner train` or `phrasemark classify train`, uncompressed",
  );
}
