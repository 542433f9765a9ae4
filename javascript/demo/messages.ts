/** What the page and its worker say to each other. */

import type { Entity, Prediction, Progress } from "../src/index.js";

export type ModelFacts =
  | { kind: "tagger"; types: readonly string[] }
  | { kind: "classifier"; labels: readonly string[]; textCount: number; isMultiLabel: boolean };

export type Request =
  /** With no file, it loads the built-in tagger. */
  | { kind: "load"; file: File | undefined }
  /** Only a classifier uses the threshold. The page filters entities itself, so the slider is quick on any text. */
  | { kind: "run"; texts: string[]; threshold: number };

/** Each request gets any number of `progress` replies, and then one of the others. */
export type Reply =
  | { kind: "progress"; progress: Progress }
  | { kind: "loaded"; facts: ModelFacts }
  | { kind: "entities"; entities: Entity[] }
  | { kind: "prediction"; prediction: Prediction }
  | { kind: "failed"; message: string };
