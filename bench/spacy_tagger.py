"""Tags each line of a file with the NER of spaCy's `md`, and prints a count, the seconds after loading and its size."""

import json
import sys
import time
from pathlib import Path

import spacy

# The NER has its own token-to-vector layer, so it needs no other part of the pipeline.
OTHER_PARTS = ["tok2vec", "tagger", "parser", "senter", "attribute_ruler", "lemmatizer"]


def main() -> None:
    nlp = spacy.load("en_core_web_md", exclude=OTHER_PARTS)
    lines = Path(sys.argv[1]).read_text().splitlines()
    start = time.perf_counter()
    # With the default batch of 256 documents it is no faster, and takes far more memory.
    entities = sum(len(doc.ents) for doc in nlp.pipe(lines, batch_size=16))
    seconds = time.perf_counter() - start
    needed = [path for folder in ("ner", "vocab") for path in (nlp.path / folder).iterdir()]
    print(json.dumps({"entities": entities, "seconds": seconds, "bytes": sum(path.stat().st_size for path in needed)}))


if __name__ == "__main__":
    main()
