// Compiled against the packed tarball, and never run.

import { type Entity, type Prediction, Tagger, load } from "phrasemark";

const model = await load(new Uint8Array());
export const answer: Entity[] | Prediction = model.kind === "tagger" ? model.tag("") : model.predict(["", ""]);

// @ts-expect-error: one text is a string.
(await Tagger.english()).tag(["a", "b"]);
