"""Random choices that come out the same on every platform and in every Python version."""

import hashlib
import random
from collections.abc import Iterable, Sequence
from typing import TypeVar

T = TypeVar("T")


class Dice:
    """Choices that follow from some words, such as a seed, a question and a student's ID.

    Python promises to keep only the sequence of `random()`, so nothing else is used.
    """

    def __init__(self, *words: str):
        digest = hashlib.sha256("\n".join(words).encode("utf-8", "replace")).digest()
        self._random = random.Random(int.from_bytes(digest, "big")).random

    def between(self, low: int, high: int) -> int:
        """A whole number from low to high, both included."""
        return low + int(self._random() * (high - low + 1))

    def pick(self, options: Sequence[T]) -> T:
        return options[int(self._random() * len(options))]

    def shuffled(self, items: Iterable[T]) -> list[T]:
        return sorted(items, key=lambda _: self._random())

    def sample(self, options: Sequence[T], count: int) -> list[T]:
        """`count` of the options, none of them twice."""
        if count > len(options):
            raise IndexError(f"The question needs {count} rows, but there are {len(options)}.")
        chosen: dict[int, T] = {}
        while len(chosen) < count:
            at = self.between(0, len(options) - 1)
            chosen[at] = options[at]
        return list(chosen.values())
