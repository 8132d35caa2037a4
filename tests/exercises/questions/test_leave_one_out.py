import numpy as np
import pandas as pd
import pytest
from sklearn.model_selection import LeaveOneOut as EachRow
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import fair_variant
from lessonlib.exercises.marking import mark
from lessonlib.exercises.mistakes import OWN_VOTE
from lessonlib.exercises.questions import LeaveOneOut

BUYERS = pd.DataFrame({"age": [21, 25, 28, 34, 45, 50, 57], "response": list("nnynyyy")})


@pytest.mark.parametrize("seed", range(12))
def test_the_accuracy_is_scikit_learns(seed):
    k = [1, 3, 5][seed % 3]
    question = fair_variant(LeaveOneOut, Dice(str(seed)), k=k)
    X, y = np.array(question.table["age"])[:, None], question.table["response"]
    expected = cross_val_score(KNeighborsClassifier(k), X, y, cv=EachRow()).mean()
    assert question.solved[-1][2] == pytest.approx(expected)


def test_a_row_that_votes_for_itself_is_named_and_costs_one_step():
    body = "votes = 1, 1, 1, 1, 2, 3, 3\ncorrect = 6\naccuracy = 6/7"
    marks = mark(LeaveOneOut(BUYERS), body)
    assert marks.steps[0].mistake == OWN_VOTE
    assert [step.earned for step in marks.steps] == [False, True, True]


@pytest.mark.parametrize("k", [0, 2, 7])
def test_k_must_be_odd_and_leave_a_row_out(k):
    with pytest.raises(ValueError, match="odd k from 1 to 6"):
        LeaveOneOut(BUYERS, k)


def test_it_needs_one_attribute():
    with pytest.raises(TypeError, match="one numeric attribute"):
        LeaveOneOut(BUYERS.assign(response=1))
