"""Doubts that only the user can settle, gathered into one message."""

from collections.abc import Callable
from typing import Any, TypeVar

from ..errors import WaveAtlasError, settings_in
from .files.tables import NoLayoutError
from .options import ReadOptions

Read = TypeVar("Read")


class QuestionError(WaveAtlasError):
    """A doubt. `supposing` is one possible answer, with which reading can go on to find the other doubts."""

    def __init__(self, message: str, **supposing: Any) -> None:
        super().__init__(message)
        self.supposing = supposing


class ColumnQuestionError(QuestionError, NoLayoutError):
    """A doubt about which column holds what."""


def asking_once(read: Callable[[ReadOptions], Read], options: ReadOptions) -> Read:
    """What `read` gives, or one error with every question that it has. Nothing read on a supposition is returned."""
    questions: list[str] = []
    while True:
        try:
            result = read(options)
        except QuestionError as question:
            if question.template not in questions:
                questions.append(question.template)
            supposed = options.changed(**question.supposing)
            if supposed == options or len(questions) > len(ReadOptions.declared()):
                break
            options = supposed
        except WaveAtlasError as error:
            if not questions:
                raise
            if settings_in(error.template):  # Any other error may come only from a wrong supposition.
                questions.append(error.template)
            break
        else:
            if not questions:
                return result
            break
    if len(questions) == 1:
        raise WaveAtlasError(questions[0])
    numbered = [f"{number}. {text}" for number, text in enumerate(questions, start=1)]
    raise WaveAtlasError("\n".join([f"{len(questions)} things need your answer.", *numbered]))
