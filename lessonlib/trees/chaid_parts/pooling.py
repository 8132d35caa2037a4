"""Pooling a column's values into groups, closest pair first. CHAID and C5.0 both do this."""

from collections.abc import Callable, Iterator, Sequence
from heapq import heappop, heappush
from itertools import combinations

Counts = Sequence[float]
MOST_GROUPS = 1000


class Pool:
    """Groups of values, each known by its first value's place in the table of class counts.

    Ordered values join only their neighbours, except that `floating` may join any group.
    """

    def __init__(
        self,
        table: Sequence[Counts],
        distance: Callable[[Counts, Counts], float],
        ordered: bool = False,
        floating: int | None = None,
    ) -> None:
        self.counts = dict(enumerate(table))
        self.members = {value: [value] for value in self.counts}
        self.distance, self.ordered, self.floating = distance, ordered, floating
        self._queue: list[tuple[float, int, int, int]] = []  # filled when first needed

    def pairs(self) -> list[tuple[int, int]]:
        """Every two groups that may join."""
        if not self.ordered:
            return list(combinations(self.counts, 2))
        line = [group for group in self.counts if group != self.floating]
        pairs = list(zip(line, line[1:], strict=False))
        if self.floating in self.counts:
            pairs += [(group, self.floating) for group in line]
        return pairs

    def pairs_with(self, group: int) -> list[tuple[int, int]]:
        if self.ordered:
            return [pair for pair in self.pairs() if group in pair]
        return [(min(group, other), max(group, other)) for other in self.counts if other != group]

    def twins(self) -> Iterator[tuple[int, int]]:
        """Unordered values with equal class shares. No pair is closer, so these need no search."""
        alike: dict[tuple[float, ...], list[int]] = {}
        for group, counts in self.counts.items():
            size = sum(counts)
            alike.setdefault(tuple([count / size for count in counts]), []).append(group)
        for first, *others in alike.values():
            yield from ((first, other) for other in others)

    def closest(self) -> tuple[float, int, int]:
        """The least distance, and the two groups that have it. The first pair wins a tie."""
        if not self._queue:
            if len(self.counts) > MOST_GROUPS:
                raise ValueError(
                    f"A column has over {MOST_GROUPS:,} values to merge. Group its values,"
                    " make it numeric or drop it."
                )
            self._measure(self.pairs())
        while True:
            distance, a, b, size = self._queue[0]
            if a in self.counts and b in self.counts and size == self._size(a, b):
                return distance, a, b
            heappop(self._queue)  # one of the two has changed since it was measured

    def merge(self, a: int, b: int) -> None:
        self.counts[a] = [x + y for x, y in zip(self.counts[a], self.counts.pop(b), strict=True)]
        self.members[a] += self.members.pop(b)
        if self._queue:
            self._measure(self.pairs_with(a))

    def _measure(self, pairs: list[tuple[int, int]]) -> None:
        for a, b in pairs:
            distance = self.distance(self.counts[a], self.counts[b])
            heappush(self._queue, (distance, a, b, self._size(a, b)))

    def _size(self, a: int, b: int) -> int:
        return len(self.members[a]) + len(self.members[b])
