"""Whether a mark is on today's key: it is if the values that it was judged on are those that the exercise gives now.

Any change under exercises/ prompts that comparison, and its result is remembered until the next change.
"""

import ast
import hashlib
import json
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property, lru_cache

from ...course import Course
from ...course.released import Released, load_released
from ...handouts.exercise_files import blaming, exercise_files
from ...questions import Calculation, Function, PartMark
from ...questions.probes import Reading, problem
from ...rosters.roster import Student
from ...support.errors import CourseError
from ...support.files import folder_files, write_file
from ..record import Record, digest


def key_digest(released: Released, record: Record) -> str:
    """Of the values on which this record's marks rest, as the exercise gives them now."""
    values = []
    for question in released.assignment.questions:
        judged = record.questions[question.name]
        with blaming(released.path, question.name):
            if judged.written:
                values.append(json.dumps([points for points, _ in getattr(question, "rubric", ())]))
            elif isinstance(question, Function) and judged.parts:
                values.append(_function_values(released, question))
            elif isinstance(question, Calculation):
                marked = ((record.owner, judged.parts), (record.typed_id, judged.on_typed_id))
                values += [_calculation_values(released, question, id_, parts) for id_, parts in marked if parts]
    return digest(f"[{', '.join(values)}]", *released.files.values())


@lru_cache(maxsize=20)  # the same for the whole class
def _function_values(released: Released, question: Function) -> str:
    cases = released.cases[question.name]
    results = [question.returns.code(question.expected(case)) for group in cases.values() for case in group]
    # With `accepts` there is no one right result to compare, so any change counts.
    test = released.revision if question.accepts else None
    return json.dumps([question.probes(cases), results, question.returns.to_json(), question.cpu_seconds, test])


def _calculation_values(released: Released, question: Calculation, id_: str, parts: Sequence[PartMark]) -> str:
    """`accepts` and `follows` are code, so their values are the verdicts that they give on this student's answers."""
    inputs = released.inputs(question, id_)
    right = question.key(inputs).right
    answers = [(part.code(right[part.name]), form) for part, form in zip(question.parts, _forms(question), strict=True)]
    verdicts = [part.verdict for part in _marked_again(released, question, id_, parts)]
    return json.dumps([inputs, answers, verdicts, question.cpu_seconds])


@lru_cache(maxsize=200)
def _forms(question: Calculation) -> list[dict[str, object]]:
    return [part.to_json() | {"label": ""} for part in question.parts]


def _marked_again(released: Released, question: Calculation, id_: str, parts: Sequence[PartMark]) -> Sequence[PartMark]:
    blank = problem("unanswered", "")
    readings = [Reading(value=ast.literal_eval(part.given)) if part.given else blank for part in parts]
    return question.mark(released.inputs(question, id_), readings).parts


class TodaysKey:
    """The exercise file is run only when a comparison is due. While it is broken, no mark is on its key."""

    def __init__(self, course: Course, name: str) -> None:
        self._course, self._name = course, name

    @cached_property
    def _revision(self) -> str | None:
        return self._course.revision(self._name) if self._name in exercise_files(self._course.exercises) else None

    @cached_property
    def _released(self) -> Released | None:
        with suppress(CourseError):
            return load_released(self._course, self._name)
        return None

    def gave(self, student: Student, record: Record) -> bool:
        """Marks outlive their exercise file, so with none they all stand."""
        if self._revision in (None, record.revision):
            return True
        memory = self._course.root / ".runs" / self._name / f"{student.id}.compared"
        compared = digest(str(self._revision), record.revision, record.submission, record.key)
        before, _, result = (memory.read_text(encoding="utf-8") if memory.is_file() else "").partition(" ")
        if before == compared:
            return result == "True"
        with suppress(CourseError):
            if released := self._released:
                is_same = record.key == key_digest(released, record) if record.key else self._agrees(student, record)
                write_file(memory, f"{compared} {is_same}")
                return is_same
        return False

    @cached_property
    def _file_digests(self) -> set[str]:
        """By the recipe of formats 1 and 2."""
        files = folder_files(self._course.exercises).values()
        return {hashlib.sha256(b"\n".join(file.read_bytes().splitlines())).hexdigest()[:16] for file in files}

    def _agrees(self, student: Student, record: Record) -> bool:
        """A mark from format 1 or 2 holds digests of some of its key's files, and none of its values.

        It stands if those files are unchanged, and the same answers are still right without follow-through.
        """
        released = self._released
        if released is None or not set(record.revision.split("-")) <= self._file_digests:
            return False
        ids = [record.marked_id] if record.marked_id else student.aliases
        for question in released.assignment.questions:
            judged = record.questions[question.name]
            parts = judged.on_typed_id if record.accepted else judged.parts
            if isinstance(question, Calculation) and parts:
                with blaming(released.path, question.name):
                    now = [_on_the_key(_marked_again(released, question, id_, parts)) for id_ in ids]
                if _on_the_key(parts) not in now:
                    return False
        return True


def _on_the_key(parts: Sequence[PartMark]) -> list[bool]:
    return [part.verdict == "right" and not part.detail for part in parts]
