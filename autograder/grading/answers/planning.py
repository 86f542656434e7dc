"""Which cells of a notebook to run, and where to read its answers. It needs no key, so `check` uses it too."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from ... import sandbox
from ...handouts import notebooks
from ...handouts.notebooks import Cell
from ...questions.manifest import PACKED, PACKED_PREFIX, Manifest
from ...questions.probes import Probe, Reading, cell_failed
from ...questions.rule import Place, PlacedReading, Seen
from ...questions.spelling import assigned, left_blank, marked_questions, written_out
from ...questions.worksheet import ID_VARIABLE
from ..cells import is_students
from ..inert import plain

Steps = dict[str, sandbox.Step]
"""A cell of the notebook is under its own id."""
Run = dict[str, sandbox.StepResult]
Runs = dict[str, Run]
"""By the normalised id whose numbers were used."""
RunSteps = Callable[[Steps], Run]
RunPlan = Callable[["Plan"], Run]

MAX_TYPED_VALUES = 50
CHECK_CALL = re.compile(r"""^worksheet\.check\(["']([\w-]+)["']\)""", re.MULTILINE)
_ONLY_PRINTS = re.compile(r"^(?:worksheet\.(?:check|summary)\([^()\n]*\)|#.*)[ \t]*$", re.MULTILINE)


@dataclass(frozen=True)
class PlacedCell:
    """`section` is the question whose statement is the nearest above, if any."""

    id: str
    source: str
    section: str
    is_code: bool
    is_students: bool

    @cached_property
    def assigns(self) -> set[str]:
        return assigned(self.source) if self.is_students else set()

    @cached_property
    def answer_of(self) -> list[str]:
        labelled = [self.id.removesuffix("--answer")] if self.id.endswith("--answer") else []
        return labelled or (marked_questions(self.source) if self.is_students else [])


def place_cells(cells: Iterable[Cell]) -> list[PlacedCell]:
    placed, section = [], ""
    for cell in cells:
        if cell["id"].endswith("--statement") or cell["id"] == "summary":
            section = cell["id"].rpartition("--")[0]
        source = cell["source"].replace(notebooks.NEEDS_SETUP, "")
        source = PACKED.sub(PACKED_PREFIX, source) if cell["id"] == "setup" else source  # until the cell is run
        placed.append(PlacedCell(cell["id"], source, section, cell["cell_type"] == "code", is_students(cell)))
    return placed


def typed_values(cells: Iterable[PlacedCell]) -> dict[str, list[str]]:
    """By name, all that is written out for it in the student's code, so that a later use of the name hides nothing."""
    typed: dict[str, list[str]] = defaultdict(list)
    code = "\n".join(cell.source for cell in cells if cell.is_code and cell.is_students)
    for name, text in written_out(code):
        if text not in ("", "...", *typed[name]) and len(typed[name]) < MAX_TYPED_VALUES:
            typed[name].append(text)
    return typed


@dataclass(frozen=True)
class PlannedReading:
    """Where a reading will come from: the step and probe that read it, the step that calls it, and its last setter."""

    name: str
    place: Place | None
    """None above its check, where a value matters only if a placeholder then erased it."""
    read: str
    at: int
    calls: str
    setter: str

    def found_in(self, run: Run) -> Reading:
        return run[self.read].readings[self.at]


@dataclass
class Plan:
    """`hidden` gives each function's hidden calls, by its question."""

    manifest: Manifest
    hidden: Mapping[str, Sequence[Probe]]
    owner: str | None
    """Whose numbers to use. None for the id that is typed in the notebook."""
    steps: Steps = field(default_factory=dict)
    cells: dict[str, PlacedCell] = field(default_factory=dict)
    """By the key of the step that runs it."""
    readings: list[PlannedReading] = field(default_factory=list)
    _setters: dict[str, str] = field(default_factory=dict)
    _variables: dict[str, dict[str, int]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # `en` is bound for a student whose handout imported it, though today's may not.
        source = f"{notebooks.IMPORT_WORKSHEET}\n{notebooks.imports(library=True)}"
        self.steps["start"] = sandbox.Execute(f"{source}\nworksheet.grade_as({self.owner or ''!r})")

    def _seconds(self, *questions: str) -> float:
        limits = (self.manifest.questions[name]["cpu_seconds"] for name in questions if name in self.manifest.questions)
        return max(filter(None, limits), default=sandbox.Execute.cpu_seconds)

    def execute(self, cell: PlacedCell, *, shown: bool) -> None:
        if _ONLY_PRINTS.sub("", cell.source.replace(notebooks.IMPORT_WORKSHEET, "")).strip():
            key = cell.id if cell.id not in self.steps else f"{cell.id} {len(self.cells)}"
            seconds = self._seconds(*(cell.answer_of or [cell.section]))
            self.steps[key] = sandbox.Execute(cell.source, seconds, bool(cell.answer_of), shown)
            self.cells[key] = cell
            self._setters |= dict.fromkeys(left_blank(cell.source) if cell.is_students else (), "")
            self._setters |= dict.fromkeys(cell.assigns, key)

    def read(self, names: Iterable[str], place: Place | None) -> None:
        """Two readings with no cell between them share their steps."""
        for name in names:
            question = self.manifest.question_of.get(name, "")
            read, at, calls = f"read {len(self.cells)}", 0, ""
            if question and self.manifest.is_function(question):
                read, seconds = f"{read} {name}", self._seconds(question)
                self.steps[read] = sandbox.Read(self.manifest.probes(question), seconds)
                if question in self.hidden:
                    calls = f"{read} hidden"
                    self.steps[calls] = sandbox.Read(self.hidden[question], seconds, hidden=True)
            else:
                probes = self._variables.setdefault(read, {})
                at = probes.setdefault(name, len(probes))
                self.steps[read] = sandbox.Read([{"name": variable} for variable in probes])
            self.readings.append(PlannedReading(name, place, read, at, calls, self._setters.get(name, "")))

    def typed_ids(self, run: Run) -> list[str]:
        """The ids that the handout would have used, the last first. It takes only text or a whole number."""
        ids = []
        for planned in reversed(self.readings):
            typed = planned.found_in(run).get("value") if planned.name == ID_VARIABLE else None
            if isinstance(typed, float) and typed.is_integer():
                ids.append(str(int(typed)))
            elif isinstance(typed, str) and plain(typed).strip():
                ids.append(plain(typed).strip())
        return list(dict.fromkeys(ids))

    def seen(self, run: Run) -> Seen:
        seen: Seen = defaultdict(list)
        above: Seen = defaultdict(list)
        for planned in self.readings:
            if planned.name == ID_VARIABLE:
                continue
            reading = self.manifest.forms[planned.name].interpret(planned.found_in(run))
            calls = tuple(run[planned.calls].readings) if planned.calls else ()
            if (
                reading.get("problem") == "unanswered"
                and planned.setter
                and (error := _error(run[planned.setter], planned.name))
            ):
                reading, calls = cell_failed(error), ()
            (seen if planned.place else above)[planned.name].append(
                PlacedReading(planned.place or Place.SET_ASIDE, reading, calls)
            )
        for name, earlier in above.items():
            if all(one.reading.get("problem") == "unanswered" for one in seen[name] if one.place == Place.CHECK):
                seen[name] += earlier
        return seen


def _error(result: sandbox.StepResult, name: str) -> str:
    errors = [output for output in result.outputs if output["output_type"] == "error"]
    errors.sort(key=lambda error: name not in "".join(error["traceback"]))
    return plain(f"{errors[0]['ename']}: {errors[0]['evalue']}".splitlines()[0]) if errors else ""


def first_run(
    manifest: Manifest, cells: Sequence[PlacedCell], hidden: Mapping[str, Sequence[Probe]], owner: str | None
) -> Plan:
    """The student's cells in the student's order. Functions are read only where the rule looks for the answer."""
    plan = Plan(manifest, hidden, owner)
    values = [name for name, question in manifest.question_of.items() if not manifest.is_function(question)]
    passed: set[str] = set()
    for cell, following in zip(cells, [*cells[1:], None], strict=True):
        if cell.is_code:
            plan.execute(cell, shown=cell.is_students)  # drawing the handout's figure would take longer than all else
            words = set(re.findall(r"\w+", cell.source) if cell.is_students else ())
            for name in filter(words.__contains__, [ID_VARIABLE, *values]):
                plan.read([name], Place.LATER if manifest.question_of.get(name) in passed else None)
            for question in filter(manifest.questions.__contains__, CHECK_CALL.findall(cell.source)):
                plan.read(manifest.names(question), Place.CHECK)
                passed.add(question)
        if cell.section and (following is None or following.section != cell.section):
            plan.read(manifest.names(cell.section), Place.QUESTION_END)
            passed.add(cell.section)
    plan.read([ID_VARIABLE, *values], Place.LATER)
    return plan
