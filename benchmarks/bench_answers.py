"""Drawing a student's question and checking an answer. Nothing else does this job."""

from functools import partial
from itertools import count

from benchmarks.timing import Row, timed
from lessonlib.exercises import questions
from lessonlib.exercises.dice import Dice
from lessonlib.exercises.drawing import fair_variant
from lessonlib.exercises.marking import mark
from lessonlib.exercises.render import marks_html
from lessonlib.exercises.solutions import answer_text


def check(question, body):
    return marks_html(mark(question, body))


def run():
    ids = count()

    def draw(kind):
        return fair_variant(kind, Dice(str(next(ids))))

    for kind in (questions.GiniSplit, questions.TwoLevelTree):
        mine, theirs = draw(kind), draw(kind)
        size = f"{len(mine.solved)} steps"
        yield Row(f"Draw a student's numbers, {size}", timed(partial(draw, kind)))
        yield Row(f"Check a right answer, {size}", timed(partial(check, mine, answer_text(mine))))
        yield Row(f"Check a wrong answer, {size}", timed(partial(check, mine, answer_text(theirs))))
    longest = f"tutor_weighted = {'1+' * 490}1\n" * 200
    yield Row("Check the largest answer that is read, 200 kB", timed(partial(check, mine, longest)))
