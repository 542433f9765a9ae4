"""The runner for Python. README.md has its input and output."""

import json
import sys
from urllib.parse import unquote

import phrasemark

job, model, batch = sys.argv[1:]
inputs = ([unquote(text) for text in line.decode()[:-1].split("\t")] for line in sys.stdin.buffer)
if job == "classify":
    for labels in phrasemark.Classifier.load(model).pipe(inputs, batch_size=int(batch)):
        print(json.dumps(labels))
else:
    tagger = phrasemark.Tagger("model:english" if model == "english" else model)
    texts = (text for (text,) in inputs)
    for entities in map(tagger.tag, texts) if batch == "1" else tagger.pipe(texts, batch_size=int(batch)):
        print(json.dumps([[entity.type, entity.start, entity.end, entity.score] for entity in entities]))
