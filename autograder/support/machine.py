"""What this computer has: its cores, and the software that is installed."""

import atexit
import gc
import hashlib
import os
import sys
import sysconfig
from functools import cache
from pathlib import Path

import enetlib


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def collect_seldom() -> None:
    """For a process of our own, whose modules, keys and marks are many objects that all stay in use.

    Searching them for cycles, again and again and once more at the exit, is an eighth of a short command.
    """
    gc.set_threshold(1_000_000)
    atexit.register(gc.freeze)


@cache
def installation() -> str:
    """Changes with anything installed that could change a key, what a student's code computes, or how it is judged."""
    folders = (Path(enetlib.__file__).parent, Path(__file__).parents[1])
    files = sorted(path for folder in folders for path in folder.rglob("*") if path.suffix in (".py", ".csv", ".html"))
    packages = sorted(path.name for path in Path(sysconfig.get_path("purelib")).glob("*.dist-info"))
    contents = [hashlib.sha256(path.read_bytes()).digest() for path in files]
    return hashlib.sha256(repr((sys.version, packages, contents)).encode()).hexdigest()[:24]
