import phrasemark

# For your own: phrasemark.Tagger("my.tagger")
tagger = phrasemark.Tagger()
for entities in tagger.pipe(["Ada Lovelace lived in London."]):  # any iterable, such as an open file
    for entity in entities:
        print(entity.type, entity.text, f"{entity.score:.2f}")
