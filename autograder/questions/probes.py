"""Read answers out of a student's namespace as plain JSON data.

This code runs beside the student's own, in the handout and in the grader's confined process,
so it knows no right answer and decides no score.
"""

import sys
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence, Sized
from itertools import count
from types import FrameType
from typing import Any, NotRequired, TypedDict

import numpy as np


class Probe(TypedDict):
    """A variable to read or, with `args`, a function to call while watching for calls into the `forbid` packages."""

    name: str
    args: NotRequired[list[Any]]
    kwargs: NotRequired[dict[str, Any]]
    forbid: NotRequired[list[str]]


class Reading(TypedDict, total=False):
    """A `value` of plain data, or else one of PROBLEMS with a sentence of `detail`."""

    value: Any
    problem: str
    detail: str


PROBLEMS = ("unanswered", "malformed", "failing", "refused")
MAX_ITEMS = 10_000
MAX_DEPTH = 4
MAX_TEXT = 300


class Malformed(ValueError):
    """An answer that is not of the form that its question asks for."""


def problem(kind: str, detail: str) -> Reading:
    return {"problem": kind, "detail": detail[:MAX_TEXT]}


def cell_failed(error: str) -> Reading:
    return problem("failing", f"its cell stopped with an error, which must be mended ({error})")


def _contents(container: Any) -> Any:
    """A dict counts by its values, as a Series does. A table gives its rows, which iterating over it may not."""
    if isinstance(container, Mapping):
        return container.values()
    return np.asarray(container) if hasattr(container, "shape") else container


def to_plain(value: object) -> Any:
    """Turn any ordinary Python, NumPy, pandas or SymPy answer into None, bools, floats, text and lists."""
    return _converted(value, 0, count(1))


def _converted(item: Any, depth: int, counter: Iterator[int]) -> Any:
    items = next(counter)
    if type(item) in (float, np.float64):
        return float(item)
    if type(item) is list and depth < MAX_DEPTH and items + len(item) <= MAX_ITEMS:  # the usual case, quickly
        return [_converted(entry, depth + 1, counter) for entry in item]
    if item is None or item is Ellipsis:
        return None
    if isinstance(item, bool | np.bool_):
        return bool(item)
    if isinstance(item, str):
        return str(item[:MAX_TEXT])
    if isinstance(item, np.ndarray) and item.ndim == 0:
        return _converted(item.item(), depth, counter)
    if isinstance(item, Sized) and getattr(item, "ndim", 1) > 0:
        if depth >= MAX_DEPTH or items + len(item) > MAX_ITEMS:
            raise Malformed(f"it has over {MAX_ITEMS:,} entries or over {MAX_DEPTH} levels of brackets")
        return [_converted(entry, depth + 1, counter) for entry in _contents(item)]
    if hasattr(item, "__float__") and not isinstance(item, complex):
        try:
            return float(item)
        except (TypeError, ValueError, OverflowError):
            pass
    raise Malformed(f"this {type(item).__name__} cannot be read as a number, a word or a list of them")


def call_with(function: Callable[..., Any], args: Sequence[Any], kwargs: Mapping[str, Any]) -> Any:
    """Call with each list as a fresh array, so that no call can change the inputs of the next."""

    def fresh(value: Any) -> Any:
        return np.array(value) if isinstance(value, list) else value

    return function(*map(fresh, args), **{name: fresh(value) for name, value in kwargs.items()})


def take_reading(namespace: Mapping[str, Any], probe: Probe) -> Reading:
    """Read one variable, or call one function, and say what came of it."""
    name = probe["name"]
    value = namespace.get(name)
    if value is None or value is Ellipsis:
        return problem("unanswered", f"{name} has no value")
    try:
        if "args" in probe:
            return _call_reading(value, probe)
        return {"value": to_plain(value)}
    except Malformed as error:
        return problem("malformed", str(error))
    except NotImplementedError:
        return problem("unanswered", f"{name} is not written yet")
    except (Exception, SystemExit) as error:
        return problem("failing", f"{name} raised {type(error).__name__}: {error}")


def _call_reading(function: Any, probe: Probe) -> Reading:
    name = probe["name"]
    if not callable(function):
        raise Malformed(f"{name} should be a function")
    forbidden = frozenset(probe["forbid"])
    called: set[str] = set()

    # Watching calls, not source text, sees through aliases and helper functions, and leaves
    # the student free to compare their result with the library's elsewhere in the notebook.
    def watch(frame: FrameType, event: str, argument: object) -> None:
        package = str(frame.f_globals.get("__name__")).partition(".")[0]
        if package in forbidden:
            called.add(package)

    previous, previous_in_threads = sys.gettrace(), threading.gettrace()
    sys.settrace(watch)
    threading.settrace(watch)
    try:
        result = call_with(function, probe["args"], probe["kwargs"])
        watched_throughout = sys.gettrace() is watch
    except Exception:
        if not called:  # otherwise the refusal is the more useful thing to hear
            raise
    finally:
        sys.settrace(previous)
        threading.settrace(previous_in_threads)
    if called:
        packages = " and ".join(sorted(called))
        return problem("refused", f"{name} calls {packages}, but the task is to write the calculation yourself")
    if not watched_throughout:
        return problem("refused", f"{name} starts a debugger or tracer, which hides what it calls")
    if result is None:
        return problem("malformed", f"{name} returns nothing; is its return statement missing?")
    return {"value": to_plain(result)}
