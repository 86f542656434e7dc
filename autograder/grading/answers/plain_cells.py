"""Take a notebook's readings without running it, where the student's cells only assign plain values.

Nothing of the student's is executed here: a cell is parsed, and anything but a plain value sends it to the sandbox.
"""

import ast
import operator
import re
from typing import Any

from ... import sandbox
from ...course.released import Released
from ...questions.probes import Probe, Reading, problem, take_reading
from ...questions.spelling import parsed
from ...questions.worksheet import numbers_text
from .names import MAX_CHARACTERS, MustRun, global_names
from .planning import PlacedCell, Plan, Run

MAX_NUMBER = 1e100
MAX_EXPONENT = 100
OPERATORS: dict[type, Any] = {
    ast.UAdd: operator.pos,
    ast.USub: operator.neg,
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: operator.pow,
}
_DOCSTRING = re.compile(r'"""(?:[^"]|"(?!""))*+"""')
_GIVING = re.compile(r"(?m)^.*worksheet\.given\(.*")
UNWRITTEN, COMPUTED = object(), object()
"""In place of the handout's stub of a function, and of a value that the handout's own code works out."""


def plain_value(node: ast.expr) -> Any:
    """A constant, arithmetic on numbers, or a list or tuple of these. Raises MustRun."""
    match node:
        case ast.Constant(value):
            return value
        case ast.List(entries):
            return [*map(plain_value, entries)]
        case ast.Tuple(entries):
            return (*map(plain_value, entries),)
        case ast.UnaryOp(sign, operand):
            return _calculate(sign, plain_value(operand))
        case ast.BinOp(left, sign, right):
            return _calculate(sign, plain_value(left), plain_value(right))
    raise MustRun


def _calculate(sign: ast.AST, *numbers: Any) -> Any:
    are_modest = all(type(number) in (int, float) and abs(number) < MAX_NUMBER for number in numbers)
    if type(sign) not in OPERATORS or not are_modest or (isinstance(sign, ast.Pow) and abs(numbers[1]) > MAX_EXPONENT):
        raise MustRun
    try:
        return OPERATORS[type(sign)](*numbers)
    except ArithmeticError:
        raise MustRun from None


def _assignments(source: str) -> dict[str, Any]:
    if len(source) > MAX_CHARACTERS or not (tree := parsed(source)):
        raise MustRun
    values: dict[str, Any] = {}
    for statement in tree.body:
        if not isinstance(statement, ast.Assign):
            raise MustRun
        for target in statement.targets:
            # Python and IPython keep names of their own that start with an underscore.
            if not isinstance(target, ast.Name) or target.id.startswith("_"):
                raise MustRun
            values[target.id] = plain_value(statement.value)
    return values


def _follow(released: Released, plan: Plan, cell: PlacedCell, namespace: dict[str, Any]) -> sandbox.StepResult:
    question, _, role = cell.id.rpartition("--")
    outputs = []
    if not cell.is_students:
        if role == "given" and "worksheet.given(" in cell.source:
            namespace |= (numbers := plan.manifest.numbers(question, plan.owner))
            outputs.append(sandbox.printed(numbers_text(str(plan.owner), numbers) + "\n", "stdout"))
        namespace |= dict.fromkeys(global_names(_GIVING.sub("", cell.source)).bound, COMPUTED)
    elif role == "answer" and plan.manifest.is_function(question) and _is_stub(released, cell):
        namespace |= dict.fromkeys(plan.manifest.names(question), UNWRITTEN)
    else:
        namespace |= _assignments(cell.source)
    return sandbox.StepResult(outputs=outputs)


def _is_stub(released: Released, cell: PlacedCell) -> bool:
    """Whatever its docstring says, since the handout may have been reworded."""
    stubs = (own["source"] for own in released.master if own["id"] == cell.id)
    return any(_DOCSTRING.sub("", stub).strip() == _DOCSTRING.sub("", cell.source).strip() for stub in stubs)


def _reading(namespace: dict[str, Any], probe: Probe, unread: set[str]) -> Reading:
    name, value = probe["name"], namespace.get(probe["name"])
    if value is UNWRITTEN:
        return problem("unanswered", f"{name} is not written yet")
    if value is COMPUTED or ("args" in probe and name in namespace):
        unread.add(name)
        return {}
    return take_reading(namespace, probe)


def read_without_running(released: Released, plan: Plan) -> tuple[Run, list[str], set[str]]:
    """What the sandbox would report, but for the tables and figures of the handout's own code.

    With it come the keys of the cells that it had to pass over, and the names that it could not read.
    """
    namespace: dict[str, Any] = {}
    run: Run = {}
    code: list[str] = []
    unread: set[str] = set()
    for key, step in plan.steps.items():
        if isinstance(step, sandbox.Read):
            run[key] = sandbox.StepResult(readings=[_reading(namespace, probe, unread) for probe in step.probes])
        elif cell := plan.cells.get(key):
            try:
                run[key] = _follow(released, plan, cell, namespace)
            except (MustRun, RecursionError):
                code.append(key)
    return run, code, unread
