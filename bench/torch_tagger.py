"""The project's BiLSTM-CRF in PyTorch, set up as PyTorch runs it fastest on one thread.

Every batch holds sentences of one length, so the fused LSTM needs no packing and the CRF no mask.
"""

import random
import re
from collections import defaultdict
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn

KINDS = ["LOC", "MISC", "ORG", "PER"]
TAGS = ["O"] + [f"{place}-{kind}" for kind in KINDS for place in "BIES"]
BARRED = -1e4

# Rows in the table of vectors, and tags.
Sentence = tuple[list[int], list[int]]


def read_vectors(path: Path) -> tuple[dict[str, int], Tensor]:
    """Reads word2vec binary, centred and scaled. The last row is the unknown word's."""
    data = path.read_bytes()
    at = data.index(b"\n") + 1
    count, dim = map(int, data[:at].split())
    rows, table = {}, np.zeros((count + 1, dim), dtype=np.float32)
    for row in range(count):
        end = data.index(b" ", at)
        rows[data[at:end].decode().strip()] = row
        table[row] = np.frombuffer(data, np.float32, dim, end + 1)
        at = end + 1 + 4 * dim
    table[:-1] -= table[:-1].mean(0)
    return rows, torch.from_numpy(table * np.float32(0.5 / table[:-1].std()))


def read_conll(path: Path, rows: dict[str, int]) -> list[Sentence]:
    """Reads IOB tags as BIOES. The vectors are lower-cased, with digits as 0."""
    sentences = []
    for block in re.split(r"\n\s*\n", path.read_text(encoding="utf-8")):
        lines = [line.split() for line in block.split("\n") if line.strip() and not line.startswith("-DOCSTART-")]
        tags = ["O"] + [line[-1] for line in lines] + ["O"]
        joins = [tag[0] == "I" and tag[2:] == before[2:] for before, tag in zip(tags, tags[1:], strict=False)]
        places = ["SBEI"[2 * joins[at] + joins[at + 1]] for at in range(len(lines))]
        labels = [TAGS.index(tag if tag == "O" else p + tag[1:]) for p, tag in zip(places, tags[1:-1], strict=True)]
        if lines:
            sentences.append(([rows.get(re.sub("[0-9]", "0", line[0].lower()), len(rows)) for line in lines], labels))
    return sentences


def batches(sentences: list[Sentence], size: int, rng: random.Random) -> list[tuple[Tensor, Tensor]]:
    by_length = defaultdict(list)
    for sentence in rng.sample(sentences, len(sentences)):
        by_length[len(sentence[0])].append(sentence)
    groups = [group[at : at + size] for group in by_length.values() for at in range(0, len(group), size)]
    rng.shuffle(groups)
    return [(torch.tensor([s[0] for s in group]).T, torch.tensor([s[1] for s in group]).T) for group in groups]


def penalty(before: str, after: str) -> float:
    allowed = after[0] in "IE" and after[2:] == before[2:] if before[0] in "BI" else after[0] not in "IE"
    return 0.0 if allowed else BARRED


class Tagger(nn.Module):
    """Tensors are position × sentence × feature."""

    def __init__(self, table: Tensor) -> None:
        super().__init__()
        self.table = table
        self.dropout = nn.Dropout(0.35)
        self.lstm = nn.LSTM(table.shape[1], 100, bidirectional=True)
        self.output = nn.Linear(200, len(TAGS))
        self.transitions = nn.Parameter(torch.zeros(len(TAGS) + 2, len(TAGS)))
        moves = [[penalty(before, after) for after in TAGS] for before in [*TAGS, "O"]]
        self.barred = torch.tensor([*moves, [penalty(before, "O") for before in TAGS]])

    def scores(self, words: Tensor) -> tuple[Tensor, Tensor, Tensor, Tensor]:
        emissions = self.output(self.dropout(self.lstm(self.dropout(self.table[words]))[0]))
        transitions = self.transitions + self.barred
        return emissions, transitions[:-2], transitions[-2], transitions[-1]

    def loss(self, words: Tensor, tags: Tensor) -> Tensor:
        emissions, moves, starts, ends = self.scores(words)
        gold = emissions.gather(2, tags[..., None]).sum() + moves[tags[:-1], tags[1:]].sum()
        first, *rest = emissions.unbind(0)
        alpha = starts + first
        for step in rest:
            alpha = (alpha[:, :, None] + moves).logsumexp(1) + step
        everything = (alpha + ends).logsumexp(1).sum()
        return (everything - gold - starts[tags[0]].sum() - ends[tags[-1]].sum()) / words.shape[1]

    def decode(self, words: Tensor) -> Tensor:
        emissions, moves, starts, ends = self.scores(words)
        best, trail = starts + emissions[0], []
        for step in emissions[1:]:
            best, came_from = (best[:, :, None] + moves).max(1)
            best = best + step
            trail.append(came_from)
        path = [(best + ends).argmax(1)]
        for came_from in reversed(trail):
            path.append(came_from.gather(1, path[-1][:, None])[:, 0])
        return torch.stack(path[::-1])


def spans(tags: list[int]) -> set[tuple[int, int, str]]:
    found, start = set(), 0
    for at, tag in enumerate(TAGS[tag] for tag in tags):
        start = at if tag[0] in "BS" else start
        if tag[0] in "ES":
            found.add((start, at, tag[2:]))
    return found


def f1(tagger: Tagger, sentences: list[Sentence]) -> float:
    tagger.eval()
    both = total = 0
    with torch.inference_mode():
        for words, tags in batches(sentences, 256, random.Random(0)):
            for gold, found in zip(tags.T.tolist(), tagger.decode(words).T.tolist(), strict=True):
                both += len(spans(gold) & spans(found))
                total += len(spans(gold)) + len(spans(found))
    return 200 * both / total


def train(table: Tensor, training: list[Sentence], dev: list[Sentence], epochs: int, seed: int) -> Tagger:
    torch.manual_seed(seed)
    rng, tagger = random.Random(seed), Tagger(table)
    adam = torch.optim.Adam(tagger.parameters(), fused=True)
    best_f1, best = -1.0, {}
    for epoch in range(epochs):
        tagger.train()
        steps = batches(training, 32, rng)
        for step, (words, tags) in enumerate(steps):
            adam.param_groups[0]["lr"] = 0.004 * (1 - (epoch + step / len(steps)) / epochs)
            adam.zero_grad()
            tagger.loss(words, tags).backward()
            nn.utils.clip_grad_norm_(tagger.parameters(), 5.0)
            adam.step()
        if (score := f1(tagger, dev)) > best_f1:
            best_f1, best = score, {name: value.clone() for name, value in tagger.state_dict().items()}
    tagger.load_state_dict(best)
    return tagger
