"""C5.0's boosting, one tree at a time."""

import numpy as np
from matplotlib.axes import Axes

from lessonlib.trees.c50 import C50, reweight
from lessonlib.views.controls import slider
from lessonlib.views.drawing import class_legend, line, regions, rings
from lessonlib.views.explorer import Explorer
from lessonlib.views.style import GREY, colour, marker
from lessonlib.views.tree_explorers.boxes import shade_leaves
from lessonlib.views.tree_explorers.square import CLASSES, EDGE, diagonal, made_up, set_square

TRIALS, ROWS = 10, 120


class Boosting(Explorer):
    """Small trees on a slanting boundary: the latest on the left, and the vote on the right."""

    size = (780, 350)
    panes = (1, 1)

    def __init__(self) -> None:
        self.train, self.test = made_up(diagonal, ROWS)
        # Halfway through its trials C5.0 starts to drop hopeless rows, so we show the first half.
        self.model = C50(trials=2 * TRIALS, max_depth=2).fit(*self.train)
        self.trees = self.model.trees_[:TRIALS]
        self.wrong = [choice != self.train.y for choice, _ in self._votes(self.train.X)]
        self.weights = [np.ones(ROWS)]
        for wrong in self.wrong[:-1]:
            self.weights.append(reweight(self.weights[-1], wrong))
        self.mesh = np.stack(np.meshgrid(*[np.linspace(-EDGE, EDGE, 90)] * 2), axis=-1)
        self.regions = self._running_vote(self.mesh.reshape(-1, 2))
        self.together = self.test.accuracy(self._running_vote(self.test.X))
        self.alone = [self.test.accuracy(choice) for choice, _ in self._votes(self.test.X)]
        super().__init__(trial=slider("Trees", 1, len(self.trees), 1))

    def background(self, latest: Axes, vote: Axes) -> None:
        set_square(latest, "The latest tree (size shows weight)")
        set_square(vote, "The vote so far")
        class_legend(vote, CLASSES)

    def draw(self, latest: Axes, vote: Axes, trial: int) -> str:
        (x, y), wrong = self.train.X.T, self.wrong[trial - 1]
        shade_leaves(latest, self.trees[trial - 1])
        for index in range(len(CLASSES)):
            own = self.train.y == index
            sizes = 18 * self.weights[trial - 1][own]
            latest.scatter(x[own], y[own], sizes, colour(index), marker=marker(index), lw=0)
        rings(latest, x[wrong], y[wrong], size=11)
        regions(vote, self.mesh, self.regions[trial - 1], range(len(CLASSES)))
        line(vote, [-1, 1], [-1, 1], GREY, ls="--", lw=1)
        self.train.scatter(vote, size=4)
        return (
            f"Tree {trial} gets {wrong.sum()} training rows wrong (ringed), so they will weigh more"
            f" next time. On new rows, its accuracy is {self.alone[trial - 1]:.0%} and that of the"
            f" vote so far is {self.together[trial - 1]:.0%}."
        )

    def _votes(self, X: np.ndarray) -> list[tuple[np.ndarray, np.ndarray]]:
        return [self.model.vote_of(tree, X) for tree in self.trees]

    def _running_vote(self, X: np.ndarray) -> np.ndarray:
        """Each row's class by the vote of the first tree, of the first two, and so on."""
        votes = np.zeros((len(self.trees), len(X), len(CLASSES)))
        for trial, (choice, confidence) in enumerate(self._votes(X)):
            votes[trial, np.arange(len(X)), choice] = confidence
        return votes.cumsum(axis=0).argmax(axis=2)
