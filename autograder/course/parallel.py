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
) -> Generator[Product | CourseError, None, None]:
    """`work(course, name)` or its error, for each name in turn. The course is locked, so `work` must not lock it."""
    from joblib import Parallel, delayed

    root, caller = course.root, os.getpid()
    # joblib replaces a worker that has grown large, between two jobs. Nothing is lost, so there is nothing to report.
    warnings.filterwarnings("ignore", "A worker stopped while some jobs")

    def attempt(name: str) -> Product | CourseError:
        if os.getpid() != caller:
            collect_seldom()
        try:
            return work(Course(root), name)
        except CourseError as error:
            return error

    with course.locked():
        pool = Parallel(n_jobs=min(len(names), cores()) or 1, return_as="generator")
        outcomes = pool(delayed(attempt)(name) for name in names)
        try:
            for outcome in outcomes:  # noqa: UP028  (`yield from` would close it outside the filter below)
                yield outcome
        finally:
            with warnings.catch_warnings(action="ignore"):  # about unused results, if the caller stops early
                outcomes.close()
