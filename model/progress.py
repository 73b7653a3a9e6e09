"""What the process is doing now. Any layer may say so; only the command line shows it."""

from collections.abc import Iterable, Iterator, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeVar

Each = TypeVar("Each")


@dataclass(eq=False)
class Step:
    what: str
    total: int = 0  # if known
    done: int = 0

    def __str__(self) -> str:
        if self.total > 1:
            return f"{self.what} {self.done / self.total:.0%}"
        return f"{self.done:,} {self.what}" if self.done and not self.total else self.what


_under_way: list[Step] = []


@contextmanager
def step(what: str, total: int = 0) -> Iterator[Step]:
    _under_way.append(begun := Step(what, total))
    try:
        yield begun
    finally:
        _under_way.remove(begun)


def counted(items: Iterable[Each], what: str, total: int = 0) -> Iterator[Each]:
    """Yield the items, as a step that advances with each."""
    with step(what, len(items) if isinstance(items, Sized) else total) as current:
        for item in items:
            yield item
            current.done += 1


def under_way() -> str:
    """From the widest step to the narrowest, as in "writing: Gene nodes 40%"."""
    return ": ".join(dict.fromkeys(map(str, _under_way.copy())))
