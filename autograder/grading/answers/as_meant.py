"""What a person could take an unreadable answer to mean. Such a reading is only ever evidence for a look."""

import ast
import re
from contextlib import suppress

from ...questions import Form
from ...questions.probes import Reading
from ...questions.spelling import COMMA_IN_NUMBER, LOOK_ALIKES, parsed
from .names import MustRun
from .plain_cells import plain_value

_NUMBER = re.compile(r"(?:[-+] ?)?(?<![\w.])(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?")


def _as_python(text: str) -> list[object]:
    """Its value, if it is a plain one."""
    match parsed(text):
        case ast.Module([ast.Expr(expression)]):
            with suppress(MustRun, RecursionError):
                return [plain_value(expression)]
    return []


def readings_as_meant(form: Form, typed: str) -> list[Reading]:
    """Its words, numbers and arithmetic, with a comma as a decimal point, between thousands or between entries.

    What it means to Python is left out, since the run has the last word on that.
    """
    bare = typed.translate(LOOK_ALIKES).replace("^", "**").strip("\"' ")
    meanings: list[object] = [re.findall(r"\w+", bare)] if re.search(r"[^\W\d]", bare) else []
    for comma in (".", "", ", "):
        text = COMMA_IN_NUMBER.sub(comma, bare)
        if numbers := [float(number.replace(" ", "")) for number in _NUMBER.findall(text)]:
            meanings += [numbers, [number / 100 for number in numbers]] if "%" in text else [numbers]
        meanings += _as_python(text.replace(";", ","))
    known = [form.interpret({"value": value}) for value in _as_python(typed)]
    readings = (form.interpret({"value": meaning}) for meaning in meanings)
    return list({repr(one): one for one in readings if "value" in one and one not in known}.values())
