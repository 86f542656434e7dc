"""The forms that an answer can take. Each says how it is laid out, read, compared and written."""

import math
import re
from abc import ABC, abstractmethod
from ast import literal_eval
from dataclasses import KW_ONLY, asdict, dataclass, fields
from functools import lru_cache
from typing import Any

import numpy as np

from .layout import Boxes, Layout, Ticks
from .probes import MAX_TEXT, PROBLEMS, Malformed, Reading, problem, to_plain

TOLERANCE = 2e-4
FAIR_GAP = 10
"""On a fair variant, answers that differ do so by at least this many tolerances."""
MINUS_SIGNS = str.maketrans(dict.fromkeys("\u2212\u2010\u2011\u2012\u2013\u2014\ufe63\uff0d", "-"))
_DECIMAL = r"(?:[-+]\s*)?(?:\d+(?:\.\d*)?|\.\d+)"
_COMMAS = "Python writes decimals with a point, not a comma, and puts no commas between thousands"
_KINDS: dict[str, type["Form"]] = {}


@dataclass(frozen=True)
class Form(ABC):
    """One part of a question: the variable that holds the answer, what it means, and its points.

    A new form is one subclass, which gives `hint`, `layout`, `parse` and `text`.
    """

    name: str = ""
    label: str = ""
    _: KW_ONLY
    points: float = 1

    def __init_subclass__(cls) -> None:
        left_out = [name for name in sorted(Form.__abstractmethods__) if getattr(cls, name) is getattr(Form, name)]
        if left_out:
            raise TypeError(f"the form {cls.__name__} must define {' and '.join(left_out)}")
        _KINDS[cls.__name__] = cls

    @property
    @abstractmethod
    def hint(self) -> str:
        """What to type, in a few words."""

    @property
    @abstractmethod
    def layout(self) -> Layout:
        """Its controls. What they give for a right answer must be that answer in its standard shape."""

    @abstractmethod
    def text(self, value: Any) -> str:
        """A parsed answer as Markdown, for a reader."""

    @property
    def accuracy(self) -> str:
        """How close an answer must be, such as "within 0.01". Empty where the handout's general rule holds."""
        return ""

    @abstractmethod
    def parse(self, plain: Any) -> Any:
        """The answer in its standard shape. Raises Malformed."""

    def gap(self, first: Any, second: Any) -> float:
        """How far one parsed answer is from another, in the tolerances of the second."""
        return 0.0 if first == second else math.inf

    def matches(self, given: Any, expected: Any) -> bool:
        return given == expected

    def on_knife_edge(self, expected: Any) -> bool:
        return False

    def code(self, value: Any) -> str:
        """The Python that a student would type for a parsed answer."""
        return repr(value)

    def rounded(self, value: Any) -> Any:
        """A parsed answer as the key prints it, which is within half a tolerance of it."""
        return literal_eval(self.code(value))

    def standard(self, value: object) -> Any:
        return self.parse(to_plain(value))

    def interpret(self, reading: object) -> Reading:
        """Check a reading's form. The reading may come from a student's process, so nothing in it is trusted."""
        if not isinstance(reading, dict):
            return problem("failing", "no answer could be read")
        if "value" not in reading:
            kind = reading.get("problem")
            return problem(kind if kind in PROBLEMS else "failing", str(reading.get("detail", "")))
        try:
            return {"value": self.standard(reading["value"])}
        except Malformed as error:
            return problem("malformed", f"expected {self.hint}, but {error}")

    def to_json(self) -> dict[str, Any]:
        stored = {"kind": type(self).__name__, **asdict(self)}
        if type(self).__module__ != __name__:  # a kit lacks this class, and so uses the nearest that it has
            nearest = next(kind for kind in type(self).__mro__ if kind.__module__ == __name__)
            stored["like"] = (AsTyped if nearest is Form else nearest).__name__
        return stored

    @staticmethod
    def from_json(stored: dict[str, Any]) -> "Form":
        kind = _KINDS.get(stored["kind"]) or _KINDS[stored["like"]]
        return kind(**{field.name: stored[field.name] for field in fields(kind) if field.name in stored})


@dataclass(frozen=True)
class AsTyped(Form):
    """Any plain value. In a kit it stands in for a form that an exercise file defines."""

    hint = "a number, a word or a list of them"
    layout = Boxes(words=True)

    def parse(self, plain: Any) -> Any:
        return plain

    def text(self, value: Any) -> str:
        return str(value)


def _entries(plain: Any) -> list[Any]:
    """The entries of a list, a single row or a single column. A lone value counts as a list of one."""
    if not isinstance(plain, list):
        return [plain]
    if len(plain) == 1:
        return _entries(plain[0])
    return [entry[0] if isinstance(entry, list) and len(entry) == 1 else entry for entry in plain]


def _single(plain: Any) -> Any:
    entries = _entries(plain)
    if len(entries) != 1:
        raise Malformed(f"it has {len(entries)} entries")
    return entries[0]


def _advice(text: str) -> str:
    """What to type in place of text that is not a number."""
    if percentage := re.fullmatch(rf"\s*({_DECIMAL})\s*(%|per ?cent)\s*", text):
        number = float("".join(percentage[1].split()))
        return f"type {number:.12g} if the question asks for per cent, and otherwise {number / 100:.12g}"
    if re.fullmatch(rf"\s*{_DECIMAL}(\s*[-+*/]\s*{_DECIMAL})*\s*", text):
        return "leave out the quotation marks"
    if re.search(r"\d,\d", text):
        return _COMMAS
    return "type the number in digits, such as 0.25 or 1 / 4, with no words, units or quotation marks"


def _number(plain: Any) -> float:
    if isinstance(plain, str):
        text = plain.translate(MINUS_SIGNS)
        try:
            plain = float(text)  # as from f"{value:.4f}"
        except ValueError:
            raise Malformed(f"{plain[:60]!r} is text ({_advice(text)})") from None
    if plain is None:
        raise Malformed("a value is missing")
    if isinstance(plain, bool | list):
        raise Malformed("it holds True or False" if isinstance(plain, bool) else "it is a table")
    if not math.isfinite(plain):
        raise Malformed(f"it holds {plain}")
    return plain + 0.0  # no negative zero


def _listed(parsed: Any) -> list[float]:
    return parsed if isinstance(parsed, list) else [parsed]


@lru_cache
def _decimals(tolerance: float) -> int:
    return max(0, math.ceil(-math.log10(tolerance)))


@dataclass(frozen=True, kw_only=True)
class Number(Form):
    """Right within `tolerance`, or within the share `relative` of the right answer's size if that is more.

    With `exact_zeros`, an expected zero must be exactly zero.
    """

    tolerance: float = TOLERANCE
    relative: float = 0
    exact_zeros: bool = True

    def __post_init__(self) -> None:
        if not 0 < self.tolerance < math.inf:
            raise ValueError(f"tolerance must be above 0, not {self.tolerance}")
        if not 0 <= self.relative < 1 / FAIR_GAP:
            raise ValueError(f"relative is a share below {1 / FAIR_GAP}, such as 0.001 for 0.1%, not {self.relative}")

    @property
    def hint(self) -> str:
        return "a number"

    @property
    def layout(self) -> Layout:
        return Boxes(hint=self._digits)

    @property
    def _digits(self) -> str:
        if self.relative:
            return self.accuracy
        decimals = self.decimals(0)
        return f"{decimals} decimal{'s' * (decimals > 1)}, or a fraction" if decimals else "a whole number"

    def text(self, value: Any) -> str:
        return self.code(value).strip("[]").replace("-", "−")

    @property
    def accuracy(self) -> str:
        size, percent = (np.format_float_positional(x, 15, trim="-") for x in (self.tolerance, 100 * self.relative))
        if self.tolerance == TOLERANCE:
            return f"within {percent}%" if self.relative else ""
        return f"within {percent}% or {size}, whichever is more" if self.relative else f"within {size}"

    def allowance(self, expected: Any) -> Any:
        """The tolerance in force for each entry of this answer."""
        return np.maximum(self.tolerance, self.relative * np.abs(expected)) if self.relative else self.tolerance

    def decimals(self, value: float) -> int:
        """Enough decimals to be well within the tolerance. A relative one never costs a sum of money its cents."""
        return max(_decimals(self.allowance(value)), min(_decimals(self.tolerance), 2))

    def parse(self, plain: Any) -> Any:
        if isinstance(plain, list) and 2 <= len(plain) <= 4:  # as from 0,75 or 8,312,500
            raise Malformed(f"it has {len(plain)} entries ({_COMMAS})")
        return _number(_single(plain))

    def gap(self, first: Any, second: Any) -> float:
        if not (isinstance(first, list) or isinstance(second, list)):
            return abs(first - second) / float(self.allowance(second))
        if not (isinstance(first, list) and isinstance(second, list) and len(first) == len(second)):
            return math.inf
        return max((Number.gap(self, *pair) for pair in zip(first, second, strict=True)), default=0.0)

    def matches(self, given: Any, expected: Any) -> bool:
        # The slack keeps an answer exactly one tolerance away from failing on binary rounding.
        if self.gap(given, expected) > 1 + 1e-9:
            return False
        pairs = zip(_listed(given), _listed(expected), strict=True)
        return not (self.exact_zeros and any(own != 0 and right == 0 for own, right in pairs))

    def on_knife_edge(self, expected: Any) -> bool:
        return self.exact_zeros and any(0 < abs(entry) < FAIR_GAP * self.tolerance for entry in _listed(expected))

    def code(self, value: Any) -> str:
        decimals = self.decimals(value)
        # A tiny number keeps its digits: rounded, it would pass for the exact zero that it is not.
        rounded = round(value, decimals) or value
        return f"{rounded:.15g}" if abs(rounded) >= 10**-decimals else f"{rounded:.2g}"

    def to_json(self) -> dict[str, Any]:
        # Left out at its default, because some kits that students hold do not know this field.
        return {name: value for name, value in super().to_json().items() if name != "relative" or value}


@dataclass(frozen=True, kw_only=True)
class Numbers(Number):
    """Several numbers in order, right only if all are. `length` None leaves the count open."""

    length: int | None = None

    @property
    def hint(self) -> str:
        return f"a list of {self.length} numbers" if self.length else "a list of numbers"

    @property
    def layout(self) -> Layout:
        return Boxes(self.length or None, is_list=True, hint=self._digits)

    def parse(self, plain: Any) -> Any:
        if isinstance(plain, str) and "," in plain:
            raise Malformed(f"{plain[:60]!r} is text (type a list such as [0.25, 3], with no quotation marks)")
        numbers = [_number(entry) for entry in _entries(plain)]
        if self.length and len(numbers) != self.length:
            raise Malformed(f"it has {len(numbers)}")
        return numbers

    def code(self, value: Any) -> str:
        return "[" + ", ".join(Number.code(self, entry) for entry in value) + "]"


@dataclass(frozen=True)
class YesNo(Form):
    """A decision."""

    hint = "True or False"
    layout = Ticks({"Yes": True, "No": False})

    def text(self, value: Any) -> str:
        return "Yes" if value else "No"

    def parse(self, plain: Any) -> Any:
        answer = _single(plain)
        if isinstance(answer, str):
            answer = {"yes": True, "true": True, "no": False, "false": False}.get(answer.strip().lower(), answer)
        if answer not in (True, False):
            raise Malformed(f"it is {answer!r}"[:MAX_TEXT])
        return bool(answer)


@dataclass(frozen=True, kw_only=True)
class Choice(Form):
    """One of `options`, in any letter case."""

    options: tuple[str, ...]

    @property
    def hint(self) -> str:
        return "one of " + ", ".join(map(repr, self.options))

    @property
    def layout(self) -> Layout:
        return Ticks({option: option for option in self.options})

    def text(self, value: Any) -> str:
        return value

    def parse(self, plain: Any) -> Any:
        answer = _single(plain)
        text = f"{answer:g}" if isinstance(answer, float) else str(answer)
        for option in self.options:
            if option.casefold() == text.strip().casefold():
                return option
        raise Malformed(f"{text!r} is not among them")


@dataclass(frozen=True, kw_only=True)
class Choices(Choice):
    """Any number of `options`, in any order."""

    @property
    def hint(self) -> str:
        return "a list of names from " + ", ".join(map(repr, self.options))

    @property
    def layout(self) -> Layout:
        return Ticks({option: option for option in self.options}, several=True)

    def text(self, value: Any) -> str:
        return "; ".join(value) or "none of them"

    def parse(self, plain: Any) -> Any:
        entries = _entries(plain)
        match entries:
            case [str(text)] if text.strip().casefold() not in map(str.casefold, self.options):
                entries = self._named_in(text) or entries
        chosen = {Choice.parse(self, entry) for entry in entries}
        return [option for option in self.options if option in chosen]

    def _named_in(self, text: str) -> list[str]:
        """Several in one text: "age, area" or, where every option is one letter, also "A and D" or "ABD"."""
        if all(len(option) == 1 and option.isalpha() for option in self.options):
            return re.findall(r"[^\s,;&]", re.sub(r"(?i)\sand\s", " ", text))
        return [name for name in re.split("[,;]", text) if name.strip()]
