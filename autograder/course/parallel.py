"""Work on several assignments at once, one on each core."""

import os
import warnings
from collections.abc import Callable, Generator, Sequence
from typing import TypeVar

from ..support.errors import CourseError
from ..support.machine import collect_seldom, cores
from .folder import Course

Product = TypeVar("Product")


def each_assignment(
    work: Callable[[Course, str], Product], course: Course, names: Sequence[str]
) -> Generator[Product, None, None]:
    """`work(course, name)` for each name, in order. The course stays locked meanwhile, so `work` must not lock it."""
    from joblib import Parallel, delayed

    root, caller = course.root, os.getpid()
    # joblib replaces a worker that has grown large, between two jobs. Nothing is lost, so there is nothing to report.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")

    def attempt(name: str) -> Product | CourseError:
        if os.getpid() != caller:
            collect_seldom()
        try:
            return work(Course(root), name)
        except CourseError as error:  # raised in its turn, so that the earlier assignments are finished
            return error

    with course.locked():
        pool = Parallel(n_jobs=min(len(names), cores()) or 1, return_as="generator")
        outcomes = pool(delayed(attempt)(name) for name in names)
        try:
            for outcome in outcomes:
                if isinstance(outcome, CourseError):
                    list(outcomes)  # no worker may still be writing once the lock is given up
                    raise outcome
                yield outcome
        finally:
            with warnings.catch_warnings(action="ignore"):  # about unused results, if the caller stops early
                outcomes.close()
