"""Which cells to run again, for more evidence on the answers that are not right."""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial

from ... import sandbox
from ...handouts import notebooks
from ...questions.rule import Place
from ...questions.spelling import is_literal, left_blank
from .names import STEADY, MustRun, global_names, require_evident
from .planning import CHECK_CALL, PlacedCell, Plan, Run

_GIVEN = re.compile(r"""worksheet\.given\(["']([\w-]+)""")
_STUB = re.compile(rf"^def .*\n(?:[ \t)].*\n|\n)*?[ \t]+{re.escape(notebooks.FUNCTION_STUB)}", re.MULTILINE)
_FENCE = re.compile(r"^[ \t]*```.*$", re.MULTILINE)
_MAY_DIFFER = re.compile(r"\b(?:float|int)\s*\(|\btry\b")
"""The second run converts lone entries, and has the names whose lack a `try` may have caught."""


def second_run(first: Plan, run: Run, cells: Sequence[PlacedCell], questions: Collection[str]) -> Plan:
    """More evidence on these questions: the notebook again, and then each one's own cells once more.

    It has no readings if that could show nothing new. Cells that met a limit the first time are left out.
    """
    manifest, plan = first.manifest, Plan(first.manifest, first.hidden, first.owner)
    plan.steps["lenient"] = sandbox.Execute("get_ipython().convert_lone_entries()")
    is_settled = cache(partial(_stands_alone, cells, run))
    cells = [cell for cell in cells if cell.id not in run or not run[cell.id].detail]
    limited = {planned.name for planned in first.readings if run[planned.read].detail}
    functions = [name for q in questions if manifest.is_function(q) and not is_settled(q) for name in manifest.names(q)]
    below: list[str] = []
    for cell in cells:
        if cell.is_code:
            plan.execute(cell, shown=False)
            plan.read([name for name in below if name in cell.assigns], Place.LATER)
            below += [name for name in functions if manifest.question_of[name] in CHECK_CALL.findall(cell.source)]
    last_reads = {planned.name: planned.read for planned in first.readings}
    plan.read([name for name in functions if last_reads.get(name) != f"read {len(first.cells)} {name}"], Place.LATER)

    numbers = {cell.id.removesuffix("--given"): cell for cell in cells if cell.id.endswith("--given")}
    for question in (question for question in questions if limited.isdisjoint(manifest.names(question))):
        names = manifest.names(question)
        own = [cell for cell in cells if _belongs(cell, question, set(names), numbers)]
        given = [numbers[question]] if question in numbers else []
        code = [cell for cell in own if cell.is_code and cell.is_students and not _is_untouched(cell, set(names))]
        depends = not (all(is_literal(cell.source) for cell in code) or is_settled(question))
        if depends:
            _run_again(plan, [*given, *own], question, Place.SECOND_RUN)
        salvaged = _salvaged(own, question, set(names))
        if salvaged != own or (depends and len(code) > 1):  # a third run reaches working that stands below its use
            _run_again(plan, [*given, *salvaged], question, Place.SET_ASIDE)
    return plan


def _stands_alone(cells: Sequence[PlacedCell], run: Run, question: str) -> bool:
    """Whether the answer must come out the same again, as a wrong formula's usually does.

    It must if one cell, between the question's numbers and its check, ran cleanly and shares no other name.
    """
    code, answer = {cell.id: cell for cell in cells if cell.is_code and cell.source.strip()}, f"{question}--answer"
    given = [name for name in (f"{question}--given",) if name in code]
    own = [*given, answer, f"{question}--check"]
    if answer not in code or [cell.id for cell in code.values() if cell.section == question] != own:
        return False
    if any(run[name].status != "ok" for name in own if name in run) or _MAY_DIFFER.search(code[answer].source):
        return False
    with suppress(MustRun):
        require_evident(cell.source for cell in code.values() if cell.is_students)
        used, bound = (names - STEADY for names in global_names(code[answer].source))
        borrowed = used.difference(*(global_names(code[name].source).bound for name in given))
        others = (global_names(cell.source) for cell in code.values() if cell.id not in own)
        return all(borrowed.isdisjoint(other.bound) and bound.isdisjoint(other.used) for other in others)
    return False


def _belongs(cell: PlacedCell, question: str, names: set[str], numbered: Collection[str]) -> bool:
    """Whether it is under the question, is its answer cell or check, or sets its names under no other numbers."""
    if not cell.is_students:
        return cell.id == f"{question}--check"
    if question in cell.answer_of or (cell.assigns & names and (cell.is_code or not cell.answer_of)):
        return question in cell.answer_of or cell.section == question or cell.section not in numbered
    return cell.section == question and not cell.answer_of and set(_GIVEN.findall(cell.source)) <= {question}


def _is_untouched(cell: PlacedCell, names: set[str]) -> bool:
    return not cell.assigns and bool(left_blank(cell.source) & names)


def _run_again(plan: Plan, cells: Sequence[PlacedCell], question: str, place: Place) -> None:
    for cell in cells:
        if cell.is_code:
            plan.execute(cell, shown=False)
            if question in CHECK_CALL.findall(cell.source):
                plan.read(plan.manifest.names(question), place)
    plan.read(plan.manifest.names(question), place)


def _salvaged(cells: Sequence[PlacedCell], question: str, names: set[str]) -> list[PlacedCell]:
    """With text cells as code where the question has no other answer, and without placeholders that hide one."""
    in_code = {name for cell in cells if cell.is_code and cell.section == question for name in cell.assigns}
    answered = names & {name for cell in cells for name in cell.assigns}
    placeholder = re.compile(rf"(?m)^(?:{'|'.join(sorted(answered))}) *= *\.\.\. *(?:#.*)?$")
    salvaged = []
    for cell in cells:
        if not cell.is_code and (cell.assigns & names) - in_code:
            cell = replace(cell, source=_FENCE.sub("", cell.source), is_code=True)
        if cell.is_code and left_blank(cell.source) & answered:
            cell = replace(cell, source="" if _is_untouched(cell, names) else placeholder.sub("", cell.source))
        if cell.is_code and cell.assigns & names:
            is_redefined = any(cell.source.count(f"def {name}(") > 1 for name in names)
            source = _STUB.sub("", cell.source) if is_redefined else cell.source
            cell = replace(cell, source=source.replace(notebooks.FUNCTION_STUB, "pass"))
        salvaged.append(cell)
    return salvaged
