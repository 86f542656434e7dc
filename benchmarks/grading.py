"""Grading beside stock nbgrader, on the same notebooks. Prints Markdown tables, in about twenty minutes on two cores.

    python benchmarks/grading.py [ASSIGNMENT]... [--students 100] [--plain 300] [--times 10] [--sample 5]

Each assignment's class has to be run: a quarter is right, a quarter has typed known mistakes, a quarter has them as
formulas, and a quarter has a wrong function. In an assignment with no function, every answer is a formula. The plain
class is as the answer sheet saves it: values only, half of them with known mistakes, and the function left blank.

Ours is one whole `enet-course grade`: start-up, intake, confined runs, judging, gradebook, feedback and report.
Stock is `nbgrader autograde` and then `generate_feedback`, with its own preprocessors and a real kernel for each
notebook. It does less: its test cells only check each answer's form. It imports the installed library, already
compiled, as ours does. It is timed on a sample, and its start-up is counted once when that is scaled to the class.
nbgrader grades one notebook at a time; --stock-processes 2 times two, each with a gradebook to itself.
"""

import compileall
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path

import click
import psutil

import enetlib
from autograder import grading
from autograder.course import Course
from autograder.course.creation import create_course
from autograder.course.released import Released, load_released
from autograder.handouts import notebooks
from autograder.handouts.exercise_files import exercise_files
from autograder.publishing import simulation
from autograder.publishing.release import release
from autograder.questions import Function
from autograder.support import content
from autograder.support.machine import cores

LIGHT = "orthogonal-update"
ENVIRONMENT = os.environ | {"OPENBLAS_NUM_THREADS": "1", "OMP_NUM_THREADS": "1", "PYTHONDONTWRITEBYTECODE": ""}


def answers(notebook: str) -> dict[str, str]:
    return {cell["id"]: cell["source"] for cell in json.loads(notebook)["cells"] if not notebooks.is_locked(cell)}


def to_be_run(released: Released, student: str, number: int) -> str:
    has_function = any(isinstance(question, Function) for question in released.assignment.questions)
    kind = number % 4
    mistaken = simulation.mistaken(released, student, turn=number // 4)
    sources = answers(
        mistaken if kind in (1, 2) or (kind and not has_function) else simulation.solved(released, student)
    )
    for question in released.assignment.automatic:
        cell = notebooks.cell_id(question, "answer")
        if (kind == 2 or not has_function) and not isinstance(question, Function):
            sources[cell] = re.sub(r"(?m)^(\w+) = (.*?)  #", r"\1 = np.array(\2)  #", sources[cell])
        elif kind == 3 and isinstance(question, Function):
            name, constant = question.variable, question.returns.code(question.expected(question.example))
            sources[cell] += (
                f"\n\nwork = {name}\ndef {name}(*a, work=work, **k):\n    work(*a, **k)\n    return {constant}"
            )
    return released.filled(sources)


def plain_values(released: Released, student: str, number: int) -> str:
    notebook = (
        simulation.mistaken(released, student, turn=number // 2) if number % 2 else simulation.solved(released, student)
    )
    functions = [notebooks.cell_id(q, "answer") for q in released.assignment.questions if isinstance(q, Function)]
    return released.filled({cell: source for cell, source in answers(notebook).items() if cell not in functions})


def prepare(folder: Path, name: str, students: int, fill: Callable[[Released, str, int], str]) -> Released:
    """A course, and beside it a folder of notebooks."""
    course = create_course(folder / "course", simulation.simulated_students(students))
    released = release(course, name)
    for number, student in enumerate(course.roster):
        notebook = fill(released, student.id, number)
        (folder / "inbox" / student.id).mkdir(parents=True)
        (folder / "inbox" / student.id / f"{name}.ipynb").write_text(notebook, encoding="utf-8")
    return released


def memory_mb(process: psutil.Process) -> float:
    """Of the process and all that it started, counting shared pages once."""
    size = 0
    for member in (process, *process.children(recursive=True)):
        with suppress(psutil.Error):
            size += member.memory_full_info().pss
    return size / 2**20


def ours(released: Released, *, plain: bool = False) -> tuple[float, float]:
    """Seconds and peak memory."""
    root = released.course.root
    command = [sys.executable, "-m", "autograder", "grade", released.name, str(root.parent / "inbox")]
    start, peak = time.perf_counter(), 0.0
    with subprocess.Popen(command, cwd=root, env=ENVIRONMENT, stdout=subprocess.DEVNULL) as process:
        while True:
            try:
                process.wait(1)
                break
            except subprocess.TimeoutExpired:
                peak = max(peak, memory_mb(psutil.Process(process.pid)))
    seconds = time.perf_counter() - start
    results = grading.results(Course(root), released.name)
    wrong = [any(part.verdict == "wrong" for q in result.questions for part in q.parts) for result in results]
    full = [result.auto_score == result.max_auto_score for result in results]
    is_plain = not any(root.glob(".runs/*/*.json"))
    as_expected = (
        not any(wrong[::2]) and all(wrong[1::2])
        if is_plain
        else all(full[::4]) and sum(wrong) == len(wrong) - len(wrong[::4])
    )
    if process.returncode or is_plain != plain or not as_expected or not all(result.feedback for result in results):
        raise SystemExit(f"{released.name} was not graded as expected")
    return seconds, peak


def stock_course(released: Released, folder: Path, sample: int) -> Path:
    course = released.course.root
    shutil.copytree(course / "source", folder / "source", ignore=shutil.ignore_patterns(notebooks.KIT))
    shutil.copy(course / "gradebook.db", folder)
    for student in sorted((course.parent / "inbox").iterdir())[:sample]:
        shutil.copytree(student, folder / "submitted" / student.name / released.name)
    settings = f"c.CourseDirectory.course_id = {released.course.settings.id!r}\n"
    (folder / "nbgrader_config.py").write_text(settings, encoding="utf-8")
    return folder


def stock_commands(folder: Path, name: str) -> None:
    for command in ("autograde", "generate_feedback"):
        arguments = [sys.executable, "-m", "nbgrader", command, name]
        subprocess.run(arguments, cwd=folder, env=ENVIRONMENT, capture_output=True, check=True)


def stock_seconds(released: Released, processes: int, each: int) -> float:
    with tempfile.TemporaryDirectory() as base, ThreadPoolExecutor(processes) as pool:
        folders = [stock_course(released, Path(base, str(n)), each) for n in range(processes)]
        start = time.perf_counter()
        list(pool.map(stock_commands, folders, [released.name] * processes))
        seconds = time.perf_counter() - start
        graded = [path.read_text(encoding="utf-8") for path in folders[0].glob("autograded/*/*/*.ipynb")]
    if len(graded) != each or any('"output_type": "error"' in notebook for notebook in graded):
        raise SystemExit(f"stock nbgrader did not run {released.name} cleanly")
    return seconds


def ours_on_a_copy(released: Released, *, plain: bool) -> tuple[float, float, float]:
    """Seconds, peak memory, and the seconds of a second `grade`."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = shutil.copytree(released.course.root.parent, Path(scratch, "copy"))
        copy = load_released(Course(folder / "course"), released.name)
        return *ours(copy, plain=plain), ours(copy, plain=plain)[0]


def by_turns(released: Released, processes: int, sample: int, turns: int, *, plain: bool) -> tuple[float, ...]:
    """Our best figures, and then stock's seconds, along the line through its best for one notebook and `sample`."""
    runs = [
        (*ours_on_a_copy(released, plain=plain), *(stock_seconds(released, processes, each) for each in (1, sample)))
        for _ in range(turns)
    ]
    *own, first, several = map(min, zip(*runs, strict=True))
    return *own, first + (several - first) / (sample - 1) * (len(list(released.course.roster)) / processes - 1)


@click.command(help=__doc__)
@click.argument("assignments", nargs=-1)
@click.option("--students", default=100, help="The size of each class that has to be run, or 0 for none.")
@click.option("--plain", default=300, help="The size of the plain class, or 0 for none.")
@click.option("--times", default=10, help="How many times as large the last two classes are, or 0 for none.")
@click.option("--sample", default=5, type=click.IntRange(min=2), help="Notebooks for each stock process.")
@click.option("--stock-processes", default=1)
@click.option("--turns", default=2, help="How often each side is timed, by turns. Its best time counts.")
def main(
    assignments: tuple[str, ...], students: int, plain: int, times: int, sample: int, stock_processes: int, turns: int
) -> None:
    classes = [(name, students, to_be_run) for name in assignments or exercise_files(content.EXERCISES)]
    classes += [
        (LIGHT, plain, plain_values),
        (LIGHT, times * students, to_be_run),
        (LIGHT, times * plain, plain_values),
    ]
    # Neither side is timed compiling the solver, or Python's bytecode.
    for package in (content.PACKAGE, Path(enetlib.__file__).parent):
        compileall.compile_dir(package, quiet=2)
    subprocess.run([sys.executable, "-c", "import enetlib.precompiled"], check=True)
    print(f"On {cores()} cores. Stock is scaled from {sample} notebooks for each of {stock_processes} processes.\n")
    print("| Assignment | Notebooks | `grade` | Peak memory | Again, unchanged | Stock | Ratio |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for at, (name, count, fill) in enumerate(classes):
        if not count:
            continue
        with tempfile.TemporaryDirectory() as scratch:
            released, is_plain = prepare(Path(scratch), name, count, fill), fill is plain_values
            if at == 0:
                stock_seconds(released, 1, 2)
            if at < len(classes) - 2:
                seconds, peak, again, theirs = by_turns(released, stock_processes, sample, turns, plain=is_plain)
            else:
                seconds, peak, again, theirs = *ours_on_a_copy(released, plain=is_plain), 0.0
        kind = f"{count:,} {'plain' if is_plain else 'to be run'}"
        against = f"{theirs:.0f} s | {theirs / seconds:.0f}x" if theirs else " | "
        print(f"| {name} | {kind} | {seconds:.1f} s | {peak:.0f} MB | {again:.1f} s | {against} |", flush=True)


if __name__ == "__main__":
    main()
