"""Grade a class: run and judge in parallel, and record a few students at a time."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, as_completed
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import islice
from typing import TypeVar

from ..course.released import Released
from ..handouts.notebooks import Cell
from ..rosters.roster import Student
from ..support.errors import CourseError
from ..support.progress import track
from .answers.evidence import KEY
from .answers.judging import check_key, judge
from .answers.needed_cells import run_needed_cells
from .answers.planning import Runs
from .answers.running import CannotConfine, NotRunYet, RunMemory, Runners, judging_basis, ways_to_run
from .cells import read_cells
from .marks.ledger import Ledger
from .marks.outcomes import Summary
from .marks.policy import Policy
from .marks.recording import Saved, save, write_autograded, write_feedback
from .marks.scoring import StoredMarks
from .marks.staleness import key_digest
from .record import Record, digest

Item = TypeVar("Item")
GROUP = 20
"""Students in one transaction, and so the most whose outputs are in memory at once, beside those being run."""


def groups(items: Iterable[Item], size: int) -> Iterator[list[Item]]:
    remaining = iter(items)
    while group := list(islice(remaining, size)):
        yield group


@dataclass
class Work:
    """One submission on its way to the gradebook."""

    student: Student
    cells: list[Cell] = field(default_factory=list)
    runs: Runs = field(default_factory=dict)
    record: Record = field(default_factory=Record)
    error: Exception | None = None
    was_run: bool = False
    needs_patience: bool = False

    def attempt(self, step: Callable[["Work"], None]) -> "Work":
        """Whatever goes wrong with one submission is that submission's failure, and the others carry on."""
        try:
            if not self.error:
                step(self)
        except Exception as error:
            self.error = error
        return self

    @property
    def failure(self) -> str:
        cause = str(self.error) if isinstance(self.error, CourseError) else f"{type(self.error).__name__}: {self.error}"
        return " ".join(cause.split()).rstrip(".") if self.error else ""


class Batch:
    def __init__(self, released: Released, policy: Policy, runners: Runners | None, *, force: bool = False) -> None:
        """With no `runners`, only remembered runs can be judged."""
        self.released, self.runners, self.force = released, runners, force
        self.policy = policy
        self.summary = Summary(released.name)

    def grade(self, ledger: Ledger, students: Sequence[Student]) -> None:
        """Grade these students, who each have a notebook from intake, and add them to the summary."""
        if not students:
            return
        judged = self._judge_all(students)
        for group in groups(track(judged, f"Grading {self.released.name}", len(students)), GROUP):
            with KEY:
                check_key(self.released, students[0].id)
            self._record(ledger, group)

    def grade_one(self, ledger: Ledger, student: Student) -> None:
        """Raises CourseError if the student is left ungraded."""
        self.grade(ledger, [student])
        if failure := self.summary.failures.get(student.id):
            ways = ways_to_run() if self.runners and self.runners.confined else ""
            raise CourseError(f"Grading failed for {student.id}: {failure}. {ways}".strip())

    def _judge_all(self, students: Sequence[Student]) -> Iterator[Work]:
        running: list[Future[Work]] = []
        retry, judge_by_running = [], partial(self._judge, runners=self.runners)

        def finished(leaving: int) -> Iterator[Work]:
            while len(running) > leaving:
                running.remove(done := next(as_completed(running)))
                if done.result().needs_patience:
                    retry.append(done.result().student)
                else:
                    yield done.result()

        for student in students:
            # Threads would only slow down a notebook that needs no process.
            work = Work(student).attempt(self._judge)
            if self.runners and isinstance(work.error, NotRunYet):
                running.append(self.runners.threads.submit(Work(student).attempt, judge_by_running))
                with KEY, suppress(CourseError):  # while the runner starts. Judging will report any failure
                    check_key(self.released, student.id)
                yield from finished(leaving=GROUP + self.runners.workers)
            else:
                yield work
        yield from finished(leaving=0)
        for student in retry:  # the machine may have been busy, so these get it to themselves
            yield Work(student).attempt(partial(judge_by_running, patient=True))

    def _judge(self, work: Work, *, runners: Runners | None = None, patient: bool = False) -> None:
        notebook = self.policy.file("submitted", work.student).read_bytes()
        work.cells = read_cells(notebook)
        memory = RunMemory(self.released, work.student, runners, force=self.force, patient=patient)
        run_plan = partial(run_needed_cells, self.released, memory.run)
        record, work.runs = judge(self.released, work.student, work.cells, run_plan)
        memory.save()
        with KEY:
            key, basis = key_digest(self.released, record), judging_basis(self.released, work.student)
        # As it will be read back, with 4.0 for 4, or the feedback's stamp would differ then.
        work.record = Record.from_json(replace(record, submission=digest(notebook), key=key, basis=basis).to_json())
        work.was_run, work.needs_patience = memory.is_fresh, memory.needs_patience

    def _record(self, ledger: Ledger, group: list[Work]) -> None:
        by_id = {work.student.id: work for work in group}

        def change(student: Student, entry: StoredMarks) -> StoredMarks:
            work = by_id[student.id]
            if isinstance(work.error, CannotConfine) and self.policy.is_graded(student, entry.record):
                return entry  # marks from another machine are as sound as they were
            return entry.failed(work.failure) if work.failure else entry.rejudged(work.record)

        for work, saved in zip(group, save(self.policy, ledger, [w.student for w in group], change), strict=True):
            self.summary.results.append(saved.result)
            work.attempt(partial(self._write_files, saved))
            self.summary.run += work.was_run
            if work.failure:
                self.summary.failures[work.student.id] = work.failure
            self.note_change(saved)

    def note_change(self, saved: Saved) -> None:
        if saved.before is not None and saved.result.score not in (None, saved.before):
            self.summary.changed[saved.result.student.id] = (saved.before, saved.result.score)

    def _write_files(self, saved: Saved, work: Work) -> None:
        shown = write_autograded(self.released, self.policy, saved, work.cells, work.runs)
        self.summary.results[-1] = write_feedback(self.released, self.policy, saved, shown)
