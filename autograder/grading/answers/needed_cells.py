"""Run only the cells that have to be: the student's code, and whatever sets a name that a cell which is run uses."""

from contextlib import suppress
from dataclasses import replace

from ... import sandbox
from ...course.released import Released
from ...questions.manifest import PACKED_PREFIX
from .names import STEADY, MustRun, global_names, require_evident
from .plain_cells import read_without_running
from .planning import Plan, Run, RunSteps
from .running import CannotConfine


def run_needed_cells(released: Released, run_steps: RunSteps, plan: Plan, *, everything: bool = False) -> Run:
    """The same readings as from running every step. With only plain values, `run_steps` is not called."""
    run, code, unread = read_without_running(released, plan)
    if not (code or unread or everything):
        return run
    cells, names = set(plan.cells), {planned.name for planned in plan.readings}
    with suppress(MustRun):
        cells, names = (cells, names) if everything else _linked(plan, code, unread)
    steps: dict[str, sandbox.Step] = {}
    for key, step in plan.steps.items():
        if isinstance(step, sandbox.Read):
            steps |= {key: step} if any(probe["name"] in names for probe in step.probes) else {}
        elif key == "setup" and key in cells:
            steps[key] = replace(step, source=step.source.replace(PACKED_PREFIX, plan.manifest.pack_for(plan.owner)))
        elif key in cells or key not in plan.cells:
            steps[key] = step
    try:
        results = run_steps(steps)
    except CannotConfine:
        section = plan.cells[code[0]].section if code else plan.manifest.question_of.get(min(unread, default=""))
        where = f"under {section}" if section else "outside the questions"
        raise CannotConfine(f"the code {where} has to be run, which this machine cannot do safely") from None
    for key, result in results.items():
        if isinstance(step := plan.steps[key], sandbox.Read):
            either = zip(step.probes, result.readings, run[key].readings, strict=True)
            result = replace(result, readings=[ran if p["name"] in names else plain for p, ran, plain in either])
        run[key] = result
    return run


def _linked(plan: Plan, code: list[str], unread: set[str]) -> tuple[set[str], set[str]]:
    """The keys of the cells to run, and the names that they use. Raises MustRun if there is no telling."""
    require_evident(plan.cells[key].source for key in code)
    names = {key: global_names(cell.source) for key, cell in plan.cells.items()}
    steady = STEADY.difference(*(cell.assigns for cell in plan.cells.values()))
    # A question's own code may also leave a file or a seed for the code under it.
    questions = {name for key in code for name in (plan.cells[key].section, *plan.cells[key].answer_of)}
    cells = {*code, *(key for key, cell in plan.cells.items() if cell.id.removesuffix("--given") in questions)}
    while True:
        used = unread.union(*(names[key].used for key in cells))
        needed = used - steady
        if not (more := {key for key in names.keys() - cells if names[key].bound & needed}):
            return cells | ({"setup"} if "worksheet" in used else set()), used
        cells |= more
