"""Why a person must look at some work. The code is what is stored, and the sentence is shown."""

from enum import Enum
from typing import Any, NamedTuple


class Doubt(Enum):
    """Each kind of doubt, with its sentence."""

    NO_WORK = "The notebook has no ID and no answers. It may be the wrong copy."
    NO_ID = "No ID is given, so there are no numbers to mark against."
    SAMPLE_ID = "The ID is the sample's."
    CLASSMATES_ID = "The ID {about} belongs to {detail}."
    UNKNOWN_ID = "The ID {about} is not the submitter's ({detail})."
    SHARED_ID = "The ID {detail} is also given by {about}."
    OTHER_NUMBERS = "The work fits the numbers of {about}, {detail}."
    CHANGED_NUMBERS = "The numbers in {about} have changed since the student's copy."
    OTHER_NAME = "The notebook calls itself {about}, not {detail}."
    NO_CELL = (
        "The notebook has no cell for {about}, which was deleted or added after it was fetched."
    )
    OUTSIDE_CELL = "The answer to {about} was taken from outside its answer cell."
    COPIES_DIFFER = "Copies of the answer to {about} differ. The last one counts."
    FILES_DIFFER = "{about} has answers that differ from {detail}."
    OTHER_FILES = "Missing answers may be in another file: {detail}"
    REFUSED_LINES = "Work in {about} could not be read. {detail}"
    STRAY_TEXT = "Text that was not marked could be an answer to {about}: {detail}"
    PICTURE = "Lines of {about} are blank, and the notebook has a picture."
    BAD_TIME = "timestamp.txt is not a time, so lateness is unknown."
    BACKDATED = "It is dated {about}, but reached the exchange at {detail} UTC."
    NOT_HANDED_IN = "{detail} does not count this as handed in: {about}."
    LMS_MARK = "The LMS has the mark {about}, which is kept in place of {detail}."
    VERSION_1 = "{about}"  # format version 1 stored the sentence itself


ID_DOUBTS = (Doubt.SAMPLE_ID, Doubt.CLASSMATES_ID, Doubt.UNKNOWN_ID, Doubt.SHARED_ID)


class Reason(NamedTuple):
    """A doubt about something. Marking all its `questions` by hand, if it has any, resolves it."""

    doubt: Doubt
    about: str = ""
    detail: str = ""
    questions: tuple[str, ...] = ()

    @classmethod
    def on(cls, doubt: Doubt, questions: list[str], detail: str = "") -> "Reason":
        return cls(doubt, ", ".join(questions), detail, tuple(questions))

    @classmethod
    def load(cls, stored: str | list[Any]) -> "Reason":
        if isinstance(stored, str):
            return cls(Doubt.VERSION_1, stored)
        code, about, detail, questions = stored
        return cls(Doubt[code], about, detail, tuple(questions))

    def stored(self) -> list[Any]:
        return [self.doubt.name, *self[1:]]

    def repeats(self, earlier: "Reason") -> bool:
        """Whether this is the earlier doubt again, so that a decision on that one covers it."""
        return self[:2] == earlier[:2] or str(self) == str(earlier)

    def is_resolved_by(self, hand_marked: set[str]) -> bool:
        return bool(self.questions) and hand_marked.issuperset(self.questions)

    def __str__(self) -> str:
        return self.doubt.value.format(about=self.about, detail=self.detail)
