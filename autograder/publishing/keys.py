"""Answer keys: a solved notebook and a worked page for each student, and one table of every answer."""

import csv
import hashlib
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

from ..course import Course
from ..course.parallel import each_assignment
from ..course.released import Released, load_released
from ..handouts import notebooks
from ..handouts.exercise_files import blaming
from ..handouts.solutions import worked_solution
from ..questions import Calculation, Form, Function, Unfair
from ..questions.variants import as_json
from ..support import pages
from ..support.errors import CourseError
from ..support.files import csv_text, inert, write_file
from ..support.progress import track
from .numbering import code_digest, redrawn_questions, refuse_new_numbers
from .release import SAMPLE_ID, source_cells, write_source

SIGNIFICANT_DIGITS = 8
"""Far finer than the usual tolerance, and far coarser than the rounding that differs between machines."""


class KeyRow(NamedTuple):
    """One line of answers.csv. A function's `answer` is its result on the public example."""

    student_id: str
    question: str
    part: str
    numbers: str
    answer: object
    points: float
    hidden_results: str = ""


class Change(NamedTuple):
    student_id: str
    before: str
    after: str


@dataclass(frozen=True)
class KeyReport:
    folder: Path
    students: int
    is_first: bool
    changes: dict[tuple[str, str], list[Change]]
    """By question and part."""
    warnings: list[str]


def _rounded(value: Any) -> Any:
    if isinstance(value, list):
        return [_rounded(entry) for entry in value]
    return float(f"{round(value, 10):.{SIGNIFICANT_DIGITS}g}") + 0.0 if isinstance(value, float) else value


def _printed(form: Form, value: Any) -> Any:
    """With more digits only where the tolerance needs them, as for money in millions."""
    return _rounded(value) if form.gap(_rounded(value), value) <= 0.5 else form.rounded(value)


def _rows(released: Released, question: Calculation | Function, student_ids: list[str]) -> Iterator[KeyRow]:
    if isinstance(question, Function):
        example = _printed(question.returns, question.expected(question.example))
        hidden = [question.expected(case) for group in released.cases[question.name].values() for case in group]
        digest = "#" + hashlib.sha256(json.dumps(_rounded(hidden)).encode()).hexdigest()[:8]
        numbers = json.dumps(as_json(question.example))
        for student_id in student_ids:
            yield KeyRow(student_id, question.name, question.variable, numbers, example, question.points, digest)
        return
    for student_id in student_ids:
        inputs = released.inputs(question, student_id)
        numbers, right = json.dumps(inputs), question.key(inputs).right
        for part in question.parts:
            yield KeyRow(student_id, question.name, part.name, numbers, _printed(part, right[part.name]), part.points)


def _stored_answers(path: Path) -> dict[tuple[str, ...], str]:
    """The last keys' answers by student, question and part. Empty if the table is gone or was saved otherwise."""
    if not path.is_file():
        return {}
    with path.open(encoding="utf-8-sig", errors="replace", newline="") as file:
        rows = [KeyRow._make(line) for line in csv.reader(file) if len(line) == len(KeyRow._fields)]
    return {row[:3]: _answer_text(row) for row in rows if rows[0] == KeyRow._fields}


def _changes(before: dict[tuple[str, ...], str], rows: list[KeyRow]) -> dict[tuple[str, str], list[Change]]:
    """Students and questions that are new since the last keys have not changed."""
    changes = defaultdict(list)
    for row in rows:
        old, new = before.get((str(inert(row.student_id)), row.question, row.part)), _answer_text(row)
        if old is not None and old != new:
            changes[row.question, row.part].append(Change(row.student_id, old, new))
    return dict(changes)


def _answer_text(row: KeyRow) -> str:
    return f"{row.answer} {row.hidden_results}".strip()


def _warnings(released: Released, student_ids: list[str], code: str, changed: set[str]) -> Iterator[str]:
    """A corrected solution can make frozen numbers unfair, and only the instructor can decide what to do then."""
    for question in released.assignment.questions:
        is_as_drawn = released.frozen[question.name].get("vetted_by") == code and question.name not in changed
        if isinstance(question, Calculation) and not is_as_drawn:
            unfair = {}
            for student_id in student_ids:
                try:
                    question.vet(released.inputs(question, student_id))
                except Unfair as error:
                    unfair[student_id] = str(error)
            if unfair:
                student_id, reason = next(iter(unfair.items()))
                yield (
                    f"{question.name}: the released numbers of {len(unfair)} student(s) no longer suit this question; "
                    f"for {student_id}, {reason}"
                )


def _worked_page(released: Released, student_id: str, others: list[str]) -> str:
    questions = []
    for number, question in enumerate(released.assignment.questions, start=1):
        with blaming(released.path, question.name):
            solution = worked_solution(question, released.manifest.numbers(question.name, student_id))
        questions.append((notebooks.heading(number, question), question, solution))
    title = released.assignment.title
    return pages.render("key.html", title=title, student_id=student_id, questions=questions, others=others)


def write_each_key(course: Course, names: Sequence[str]) -> Iterator[KeyReport]:
    """Errors are raised last, since the next run could no longer list what has changed in the other assignments."""
    errors = []
    for outcome in each_assignment(lambda own, name: write_keys(load_released(own, name)), course, names):
        if isinstance(outcome, CourseError):
            errors.append(outcome)
        else:
            yield outcome
    if errors:
        raise errors[0]


def write_keys(released: Released) -> KeyReport:
    """The caller holds the course's lock."""
    course, name = released.course, released.name
    refuse_new_numbers(
        released.path, name, redrawn_questions(course, released.path, released.assignment, released.frozen)
    )
    student_ids = [student.id for student in course.students(name)]
    rows: list[KeyRow] = []
    for question in released.assignment.automatic:
        with blaming(released.path, question.name):
            rows += _rows(released, question, student_ids)
    rows.sort(key=lambda row: row.student_id)
    table, code = course.answers_file(name), code_digest(course)
    folder, before = table.parent, _stored_answers(table)
    changes = _changes(before, rows)
    # The answers are always worked out anew. Their vetting and their pages take far longer, and only follow them.
    stamp, made_from = folder / ".made-from", hashlib.sha256(repr((code, student_ids, rows)).encode()).hexdigest()
    is_as_before = stamp.is_file() and stamp.read_text(encoding="utf-8") == made_from
    stamp.unlink(missing_ok=True)
    with blaming(released.path):
        changed = {question for question, _ in changes}
        unfair = [] if is_as_before else list(_warnings(released, student_ids, code, changed))

    warnings = list(unfair)
    cells = source_cells(released)
    write_source(released, cells)
    handed_out = {cell["id"]: cell["source"].strip() for cell in released.master}
    if any(cell["source"].strip() != handed_out.get(cell["id"]) for cell in cells if notebooks.is_locked(cell)):
        warnings.append(f"an edit or an upgrade has reworded the handout; 'enet-course release {name}' writes it anew")
    for file, data in released.files.items():
        given = course.handout(name).with_name(file)
        if not given.is_file() or given.read_bytes() != data:
            warnings.append(f"students have another {file}; run 'enet-course release {name}', and give it out again")
        write_file(folder / file, data)  # so that the solved notebooks run
    for student_id in track(student_ids, f"Keys for {name}", len(student_ids)):
        write_file(folder / f"{student_id}.ipynb", released.filled(released.answer_sources(student_id)))
        if not ((page := folder / "worked" / f"{student_id}.html").is_file() and is_as_before):
            write_file(page, _worked_page(released, student_id, []))
    write_file(folder / "index.html", _worked_page(released, SAMPLE_ID, student_ids))
    for student in course.roster.everyone:
        if student.id not in student_ids:  # their key would otherwise go stale
            (folder / f"{student.id}.ipynb").unlink(missing_ok=True)
            (folder / "worked" / f"{student.id}.html").unlink(missing_ok=True)
    if not unfair:
        write_file(stamp, made_from)
    if table.is_file() and not before:
        warnings.append("answers.csv was edited or saved in another format, so changes cannot be listed this time")
    write_file(table, csv_text([KeyRow._fields, *rows]))  # last, so that an interrupted run still reports changes
    return KeyReport(folder, len(student_ids), not before, changes, warnings)
