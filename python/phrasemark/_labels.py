"""Entity labels in memory, as the JSON Lines that the reader of files takes."""

import json
from collections.abc import Iterable, Mapping
from typing import Any, TypeAlias

from ._checks import is_path, require_sequence
from ._options import Path

Labels: TypeAlias = Path | Iterable[Any]

FORMS = "(tokens, tags), (text, [(start, end, type), ...]), or a dict such as a line of a JSON file holds"


def labels_of(value: Any, name: str) -> Path | bytes:
    """A path as it is, and anything else with a line for each example."""
    if is_path(value):
        path: Path = value
        return path
    if hasattr(value, "to_dicts"):  # Polars
        value = value.to_dicts()
    elif hasattr(value, "iterrows"):  # pandas
        value = value.to_dict("records")
    elif hasattr(value, "to_list") and hasattr(value, "column_names"):  # Hugging Face
        value = value.to_list()
    require_sequence(value, name, f"a path, or a list in which each example is {FORMS}")
    lines = []
    for number, example in enumerate(value, 1):
        try:
            lines.append(json.dumps(record_of(example), default=plain, allow_nan=False))
        except (TypeError, ValueError) as error:
            raise TypeError(f"{name}:{number}: {error}; give {FORMS}") from None
    if not lines:
        raise ValueError(f"{name} is empty; an iterator can be used only once")
    return "\n".join(lines).encode()


def record_of(example: Any) -> Mapping[str, Any]:
    if isinstance(example, Mapping):
        return dict(example)
    if not isinstance(example, tuple | list) or len(example) != 2:
        raise TypeError(f"it is {example!r:.40}")
    content, labels = example
    if not isinstance(content, str):
        return {"tokens": content, "tags": labels}
    # spaCy's training data holds the spans in a dict.
    spans = labels.get("entities") if isinstance(labels, Mapping) else labels
    if isinstance(spans, str) or not isinstance(spans, Iterable):
        raise TypeError(f"its entities are {spans!r:.40}")
    return {"text": content, "label": [span_of(span) for span in spans]}


def span_of(span: Any) -> Any:
    """One of our own entities is taken as its start, end and type."""
    return [span.start, span.end, span.type] if hasattr(span, "type") else span


def plain(value: Any) -> Any:
    """NumPy's arrays and numbers, as JSON takes them."""
    if hasattr(value, "tolist"):
        return value.tolist()
    raise TypeError(f"it holds a {type(value).__name__}")
