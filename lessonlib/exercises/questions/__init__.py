"""The question types. Each is built from given numbers, or drawn with fresh ones."""

from lessonlib.exercises.questions.chi_square import ChiSquare, MergeCategories
from lessonlib.exercises.questions.costs import CompareCosts
from lessonlib.exercises.questions.distances import Distance, MixedDistance
from lessonlib.exercises.questions.following import FewestErrors, FollowRows, Fork
from lessonlib.exercises.questions.leave_one_out import LeaveOneOut
from lessonlib.exercises.questions.neighbours import NearestNeighbours
from lessonlib.exercises.questions.normalising import Normalise
from lessonlib.exercises.questions.pruning import WeakestLink
from lessonlib.exercises.questions.quinlan import MissingValue, Reweight
from lessonlib.exercises.questions.regression import RegressionSplit
from lessonlib.exercises.questions.splits import (
    BestSplit,
    C45Root,
    GainRatio,
    GiniSplit,
    InformationGain,
)
from lessonlib.exercises.questions.stopping import CheapestTree, StopOrSplit
from lessonlib.exercises.questions.two_levels import TwoLevelTree

__all__ = [
    "BestSplit",
    "C45Root",
    "CheapestTree",
    "ChiSquare",
    "CompareCosts",
    "Distance",
    "FewestErrors",
    "FollowRows",
    "Fork",
    "GainRatio",
    "GiniSplit",
    "InformationGain",
    "LeaveOneOut",
    "MergeCategories",
    "MissingValue",
    "MixedDistance",
    "NearestNeighbours",
    "Normalise",
    "RegressionSplit",
    "Reweight",
    "StopOrSplit",
    "TwoLevelTree",
    "WeakestLink",
]
