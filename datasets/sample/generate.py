"""Writes the built-in sample: made-up, model-labelled text in every task's format.

The sentences come from templates, with characters from old novels and real places. They are
there to exercise the code, and no score on them says anything about language.
"""

import random
from collections.abc import Iterator
from pathlib import Path

HERE = Path(__file__).parent
RNG = random.Random(1)


def items(text: str) -> list[str]:
    return [item.strip() for item in text.split(",")]


CAPITALS = {
    "Paris": "France",
    "Rome": "Italy",
    "Oslo": "Norway",
    "Lima": "Peru",
    "Cairo": "Egypt",
    "Tokyo": "Japan",
    "Nairobi": "Kenya",
    "Hanoi": "Vietnam",
}
PLURALS = {word: word + "s" for word in items("lamp, engine, letter, map, clock, barrel")}
WORDS = {
    "MAN": items("Sherlock Holmes, Oliver Twist, Phileas Fogg, Tom Sawyer, Silas Marner, Ahab, Victor Frankenstein"),
    "WOMAN": items("Jane Eyre, Emma Woodhouse, Anna Karenina, Alice, Becky Sharp, Moll Flanders, Elizabeth Bennet"),
    "LOC": items("New York, Cape Town, Hong Kong, Rio de Janeiro, Buenos Aires, Isle of Man") + list(CAPITALS),
    "ORG": items("Harbour Trust, Lantern Press, Northern Canal Company, Guild of Clock Makers, Admiralty, Tidewater"),
    "MISC": items("French, Italian, Norwegian, Winter Games, Spring Fair, Old Norse"),
    "THING": list(PLURALS) + items("steam engine, oil lamp, post card"),
    "THINGS": list(PLURALS.values()) + items("steam engines, oil lamps"),
    "GOOD": items("fine, splendid, excellent"),
    "BAD": items("poor, dreadful, awful"),
    "DAY": items("Monday, Tuesday, Friday"),
}
WORDS["PER"] = WORDS["MAN"] + WORDS["WOMAN"]
TYPES = {"MAN": "PER", "WOMAN": "PER", "PER": "PER", "LOC": "LOC", "ORG": "ORG", "MISC": "MISC"}
TEMPLATES = [
    "PER sailed from LOC to LOC on DAY .",
    "MAN said that he had mended the THING .",
    "WOMAN said that she had sold two THINGS .",
    "PER works for the ORG in LOC .",
    "The ORG bought many THINGS from PER .",
    "The ORG opened an office in LOC .",
    "PER wrote a GOOD book about the MISC season .",
    "A BAD storm spoiled the MISC parade in LOC .",
    "PER turned the THING off and went home .",
    "PER switched off the THING at night .",
    "PER picked up one THING and praised its GOOD shape .",
    "The THING broke because it was of BAD make .",
    "We thanked PER warmly for the THING .",
    "They repaired the THING with care .",
    "PER did n't like the ORG 's THINGS .",
]

# A run of tokens, and the slot that it fills, if any.
Part = tuple[str, str | None]


def fill(template: str) -> list[Part]:
    return [(RNG.choice(WORDS[word]), word) if word in WORDS else (word, None) for word in template.split()]


def corpus() -> Iterator[str]:
    for _ in range(3000):
        parts = fill(RNG.choice(TEMPLATES))
        yield " ".join(f"[[{text}]]" if slot in TYPES and " " in text else text for text, slot in parts)
        if RNG.random() < 0.2:
            city, country = RNG.choice(list(CAPITALS.items()))
            yield RNG.choice([f"{city} is the capital of {country} .", f"The nation {country} is ruled from {city} ."])
            yield RNG.choice([f"{city} was flooded .", f"{RNG.choice(['Jordan', 'Ahab'])} was laughing ."])


def entities(documents: int) -> Iterator[str]:
    for _ in range(documents):
        yield "-DOCSTART- O\n"
        for _ in range(8):
            # In some sentences only a later word tells a name's type, as in real text.
            name, verb = RNG.choice([("PER", "was laughing ."), ("LOC", "was flooded .")])
            ambiguous: list[Part] = [("Jordan", name), (verb, None)]
            for text, slot in ambiguous if RNG.random() < 0.25 else fill(RNG.choice(TEMPLATES)):
                yield from (f"{token} {tag(slot, at)}" for at, token in enumerate(text.split()))
            yield ""


def tag(slot: str | None, position: int) -> str:
    return f"{'I' if position else 'B'}-{TYPES[slot]}" if slot in TYPES else "O"


def analogies() -> Iterator[str]:
    for name, pairs in [("capital-world", CAPITALS), ("gram8-plural", PLURALS)]:
        yield f": {name}"
        yield from (f"{a} {b} {c} {d}" for a, b in pairs.items() for c, d in pairs.items() if a != c)


def similarity() -> Iterator[str]:
    words = [(word, slot) for slot in ["GOOD", "BAD", "DAY", "THING"] for word in WORDS[slot][:3]]
    for at, (first, slot) in enumerate(words):
        for second, other in words[at + 1 :]:
            yield f"{first}\t{second}\t{9 if slot == other else 4 if {slot, other} == {'GOOD', 'BAD'} else 1}"


def paraphrases(count: int, first_id: int) -> Iterator[str]:
    yield "Quality\t#1 ID\t#2 ID\t#1 String\t#2 String"
    for number in range(first_id, first_id + 2 * count, 2):
        person, thing = RNG.choice(WORDS["PER"]), RNG.choice(WORDS["THING"])
        first = RNG.choice([f"{person} turned the {thing} off.", f"{person} stopped the {thing}."])
        same = RNG.random() < 0.65
        verb = RNG.choice(["switched off", "stopped"] if same else ["picked up", "sold", "stopped"])
        yield f"{int(same)}\t{number}\t{number + 1}\t{first}\t{person} {verb} the {thing}."


def coreference() -> Iterator[str]:
    stories = [
        ("MAN", ["We thanked @ warmly .", "Everyone said that @he had sailed ."]),
        ("WOMAN", ["They bought lamps from @ .", "Everyone said that @she had sold two ."]),
        ("THING", ["They repaired the @ with care .", "The lid broke because @it was old ."]),
        ("THING", ["Someone turned the @ off .", "People came and praised @its fine shape ."]),
    ]
    for document in range(20):
        yield f"#begin document (story{document}); part 000"
        for chain in range(5):
            slot, sentences = RNG.choice(stories)
            for sentence in sentences:
                rows = []
                for word in sentence.split():
                    tokens = (word[1:] or RNG.choice(WORDS[slot])).split() if word[0] == "@" else [word]
                    marks = [f"({chain})"] if len(tokens) == 1 else [f"({chain}", f"{chain})"]
                    rows += list(zip(tokens, marks if word[0] == "@" else ["-"], strict=True))
                yield from (f"story{document} 0 {at} {token} {mark}" for at, (token, mark) in enumerate(rows))
                yield ""
        yield "#end document"


def main() -> None:
    files = {
        "corpus.txt": corpus(),
        "ner-train.conll": entities(40),
        "ner-dev.conll": entities(8),
        "ner-test.conll": entities(12),
        "analogies.txt": analogies(),
        "similarity.tsv": similarity(),
        "paraphrase-train.tsv": paraphrases(160, 1),
        "paraphrase-test.tsv": paraphrases(60, 1001),
        "coreference.conll": coreference(),
        "phrases.txt": iter(items("turned off, switched off, picked up, steam engine, oil lamp, went home")),
    }
    for name, lines in files.items():
        (HERE / name).write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


if __name__ == "__main__":
    main()
