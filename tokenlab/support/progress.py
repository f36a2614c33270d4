"""Telling the user about long-running work: a bar, once it has kept them waiting."""

import gc
import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from operator import length_hint
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

PATIENCE = 1.5  # seconds before a bar appears
BATCH = 5000  # chunks between two looks at the clock
MANY = 50_000  # fewer chunks than this are encoded before a bar would appear


def progress(items: Iterable[T], label: str, total: int | None = None) -> Iterator[T]:
    """Yield the items. The bar goes to stderr and is wiped at the end. TQDM_DISABLE=1 hides it."""
    total, rest, deadline = total or length_hint(items), iter(items), monotonic() + PATIENCE
    for done, item in enumerate(rest, start=1):
        yield item
        if monotonic() > deadline and not os.environ.get("TQDM_DISABLE"):
            from tqdm import tqdm  # slow to import, and most work never needs it

            yield from tqdm(rest, label, total or None, leave=False, initial=done, disable=False)


def with_bar_if_many(chunks: Iterable[T]) -> Iterable[T]:
    """The chunks of a text, with a bar if there are many."""
    if (total := length_hint(chunks)) < MANY:
        return chunks
    rest = iter(chunks)
    batches = (islice(rest, BATCH) for _ in range(0, total, BATCH))
    return chain.from_iterable(progress(batches, "Encoding", total // BATCH + 1))


def report_shortfall(size: int, wanted: int, cause: str = "no pair is left to merge") -> None:
    """Say so if training ran out of text before it reached the size that was asked for."""
    if size < wanted:
        print(f"Training stopped at {size:,} entries: {cause}.", file=sys.stderr)


def list_with_bar(steps: Iterable[T], label: str, total: int | None = None) -> list[T]:
    """List the steps of a training run, with a bar."""
    with collector_paused():
        return list(progress(steps, label, total))


@contextmanager
def collector_paused() -> Iterator[None]:
    """Pause Python's cycle collector.

    Training makes a great many small lists. The collector would search them again and again
    for ones that refer to each other, and none do.
    """
    was_running = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_running:
            gc.enable()
