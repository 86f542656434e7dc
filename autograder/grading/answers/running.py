"""Run submitted notebooks, several at a time, and remember each run so that it need not be repeated."""

import json
import re
import sys
from collections.abc import Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from functools import partial
from importlib import import_module
from pathlib import Path
from threading import Lock, Semaphore
from typing import Self

from pydantic_core import to_json

from ... import sandbox
from ...course.released import Released
from ...rosters.roster import Student
from ...sandbox.libraries import COMPILED_SOLVER, code_of
from ...support.errors import CourseError
from ...support.files import write_file
from ...support.machine import cores, installation
from ..record import digest
from .planning import Run, Steps

MAX_DEFAULT_WORKERS = 8
_FITS = re.compile(r"(?s)(?=.*\b(?:en|enetlib)\b).*\b(?:fit|cross_validate|grid_search|ElasticNet)")


class CannotConfine(CourseError):
    """Code has to be run, on a machine that cannot confine it."""


class NotRunYet(CourseError):
    """Code has to be run, and there are no runners."""


def ways_to_run() -> str:
    """Empty on a machine that can confine."""
    if not (problem := sandbox.confinement_problem()):
        return ""
    return (
        f"Students' code cannot be confined here ({problem}). To grade a notebook that has to be run, "
        "use Linux (a virtual machine will do, or WSL 2 outside /mnt/c), or Gradescope with 'enet-course gradescope', "
        "or add --unconfined to run it with all your own rights."
    )


class Runners:
    """Worker threads, and the runner that they share, started when it is first needed and then kept warm."""

    def __init__(
        self, hide: Sequence[Path], *, confined: bool = True, workers: int | None = None, account: int | None = None
    ) -> None:
        self.workers = workers or min(cores(), MAX_DEFAULT_WORKERS)
        self.confined = confined
        self._new_runner = partial(sandbox.Runner, confined=confined, hide=hide, workers=self.workers, account=account)
        self._runner: sandbox.Runner | None = None
        self._starting, self._turns, self._is_closing = Lock(), Semaphore(self.workers), False
        # More threads than notebooks at once, so that runs go on while others wait to be judged.
        self.threads, self._started = ThreadPoolExecutor(8 * self.workers), ExitStack()

    def __enter__(self) -> Self:
        # A worker needs the interpreter for a moment at every cell, and would wait 5 ms for it while the judge works.
        self._started.callback(sys.setswitchinterval, sys.getswitchinterval())
        sys.setswitchinterval(0.0005)
        return self

    def __exit__(self, *exception: object) -> None:
        self._is_closing = True
        with self._started:
            self.threads.shutdown(cancel_futures=True)

    def warm_up(self) -> sandbox.Runner:
        """Start the runner if need be, without waiting for it."""
        with self._starting:
            if self.confined and (ways := ways_to_run()):
                raise CannotConfine(ways)
            self._runner = self._runner or self._started.enter_context(self._new_runner())
            return self._runner

    def run(self, steps: Steps, files: Mapping[str, bytes], *, patient: bool) -> Run:
        def attempt(*preload: str) -> Run:
            runner = self.warm_up()
            if preload:
                import_module("enetlib.precompiled")  # here first, where a wait for the compiler can be announced
            with self._turns:
                if self._is_closing:
                    raise CourseError("grading was interrupted")
                return dict(zip(steps, runner.run(list(steps.values()), files, patient, preload), strict=True))

        # A student's fits may need the speed. The handout's are written for a kit, which cannot compile.
        if not _FITS.match(code_of(step for key, step in steps.items() if "--given" not in key)):
            run = attempt()
            was_slow = any(result.status == "cpu_limit" for result in run.values())
            if not (was_slow and _FITS.match(code_of(steps.values()))):
                return run
        return attempt(COMPILED_SOLVER)


def judging_basis(released: Released, student: Student) -> str:
    """With the notebook and the exercise's revision, all that a student's automatic marks depend on."""
    void = released.course.settings.for_assignment(released.name).void
    return digest(
        installation(), released.manifest.edition, released.course.secret, repr([void, sorted(student.aliases)])
    )


class RunMemory:
    """Runs one student's steps, reusing the last run of the same code on the same numbers, files and hidden inputs."""

    def __init__(
        self, released: Released, student: Student, runners: Runners | None, *, force: bool, patient: bool
    ) -> None:
        self._released, self._runners, self._patient = released, runners, patient
        self._path = released.course.root / ".runs" / released.name / f"{student.id}.json"
        self._now: dict[str, Run] = {}
        try:
            self._before = {} if force else json.loads(self._path.read_bytes())
        except (FileNotFoundError, ValueError):
            self._before = {}

    def run(self, steps: Steps) -> Run:
        released = self._released
        job = digest(installation(), *released.files, *released.files.values(), to_json(steps))
        if job in self._before:
            self._now[job] = {name: sandbox.StepResult(**result) for name, result in self._before[job].items()}
        elif self._runners:
            self._now[job] = self._runners.run(steps, released.files, patient=self._patient)
        else:
            raise NotRunYet(f"the notebook must be run again first, by 'enet-course grade {released.name}'")
        return self._now[job]

    @property
    def is_fresh(self) -> bool:
        return bool(self._now.keys() - self._before.keys())

    @property
    def needs_patience(self) -> bool:
        waited = any(result.status == "wall_limit" for run in self._now.values() for result in run.values())
        return self.is_fresh and waited and not self._patient

    def save(self) -> None:
        if self.is_fresh and not self.needs_patience:
            write_file(self._path, json.dumps(self._now, default=vars))
