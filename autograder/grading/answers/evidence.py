"""Gather what a notebook shows of each answer on one id's numbers, and weigh it against the key."""

import ast
from collections.abc import Sequence
from dataclasses import replace
from itertools import islice
from threading import Lock

from ...course.released import Released
from ...handouts.exercise_files import blaming
from ...handouts.notebooks import Cell
from ...questions import Calculation, Evidence, Function, Mark, PartMark
from ...questions.manifest import VOUCHED
from ...questions.rule import Place, PlacedReading, Seen, answer_among, evidence_among, weigh
from ...questions.spelling import COMMA_IN_NUMBER
from ...questions.variants import as_json
from ..inert import plain
from .as_meant import readings_as_meant
from .planning import Plan, RunPlan, first_run, place_cells, typed_values
from .second_run import second_run

KEY = Lock()
"""Notebooks are judged in several threads, and an exercise's code need not be safe for that."""


def counted(released: Released) -> list[Calculation | Function]:
    """A void question is not judged at all, since it may be void because it is broken."""
    void = released.course.settings.for_assignment(released.name).void
    return [question for question in released.assignment.automatic if question.name not in void]


class NotebookOnId:
    """One notebook on the numbers of one id."""

    def __init__(self, released: Released, cells: list[Cell], owner: str, run_plan: RunPlan) -> None:
        self.released, self.owner, self._run_plan = released, owner, run_plan
        self._cells = place_cells(cells)
        self._saved = _printed_by_checks(cells)
        # Drawn for the first notebook, before there are threads. So no run waits for another's key to be worked out.
        hidden = {q.name: released.hidden_calls[q.name] for q in counted(released) if isinstance(q, Function)}
        self._plan = first_run(released.manifest, self._cells, hidden, owner)
        self.run = run_plan(self._plan)
        self.typed_ids = self._plan.typed_ids(self.run)
        self.seen = self._plan.seen(self.run)
        self.several_values = _several_values(self._plan, self.seen)
        self.marks = {question.name: self._weigh(question) for question in counted(released)}

    @property
    def score(self) -> float:
        return round(sum(one.counted.score for one in self.marks.values()), 6)

    def add_evidence(self, on_other_ids: Sequence["NotebookOnId"]) -> None:
        """Add all the other evidence for the answers that are not right."""
        lost = [question for question in counted(self.released) if not self.marks[question.name].is_right]
        if not lost:
            return
        plan = second_run(self._plan, self.run, self._cells, [question.name for question in lost])
        if plan.readings:
            for name, more in plan.seen(self._run_plan(plan)).items():
                self.seen[name] += more
        manifest, saved = self.released.manifest, self._saved_readings()
        for name, placed in saved.items():
            if not manifest.is_function(manifest.question_of[name]):
                self.seen[name].append(placed)
        typed = typed_values(self._cells)
        for question in lost:
            for part in question.parts if isinstance(question, Calculation) else ():
                is_unread = not answer_among(self.seen[part.name]).is_readable
                texts = (text for text in typed[part.name] if is_unread or COMMA_IN_NUMBER.search(text))
                meant = (reading for text in texts for reading in readings_as_meant(part, text))
                self.seen[part.name] += [PlacedReading(Place.AS_MEANT, reading) for reading in meant]
            others = [other.marks[question.name] for other in on_other_ids if isinstance(question, Calculation)]
            self.marks[question.name] = self._weigh(question, others)
            if isinstance(question, Function) and question.variable in saved:
                self._doubt_function(question, saved[question.variable])

    def _saved_readings(self) -> dict[str, PlacedReading]:
        """A check prints a rounded value, so one that is merely the answer again is no evidence."""
        seen = {}
        for name, text in self._saved.items():
            form, answer = self.released.manifest.forms.get(name), answer_among(self.seen[name])
            if form and not (answer.is_readable and form.code(answer.reading["value"]) == text):
                try:
                    seen[name] = PlacedReading(Place.SAVED, form.interpret({"value": ast.literal_eval(text)}))
                except (ValueError, SyntaxError, TypeError, RecursionError, MemoryError):
                    continue
        return seen

    def _doubt_function(self, question: Function, saved: PlacedReading) -> None:
        """It was right on the example for the student and is not here. One example proves too little to count."""
        mark, answer = self.marks[question.name], answer_among(self.seen[question.variable])
        with KEY, blaming(self.released.path, question.name):
            example = {"example": [as_json(dict(question.example))]}
            was_right, is_right = (question.mark(example, [one.reading]).score > 0 for one in (saved, answer))
        if was_right and not is_right and not mark.is_right and not mark.evidence:
            right = PartMark(question.variable, question.points, "right")
            self.marks[question.name] = Mark(mark.parts, (Evidence(0, mark.parts, (right,), Place.SAVED.value),))

    def _weigh(self, question: Calculation | Function, on_other_ids: Sequence[Mark] = ()) -> Mark:
        with KEY, blaming(self.released.path, question.name):
            mark = weigh(question, self.released.inputs(question, self.owner), self.seen, on_other_ids)
        evidence = (replace(e, answer=_safe(question, e.answer), other=_safe(question, e.other)) for e in mark.evidence)
        return Mark(_safe(question, mark.parts), tuple(evidence))


def _several_values(plan: Plan, seen: Seen) -> list[str]:
    """A sentence on each answer that the notebook gives more than one value. It needs no key, so it tells no mark."""
    sentences = []
    for name, form in plan.manifest.forms.items():
        places: dict[str, Place] = {}
        answer = answer_among(seen[name])
        for one in (answer, *others) if (others := evidence_among(seen[name])) else ():
            if one.is_readable:
                places.setdefault(form.code(one.reading["value"]), one.place)
        if len(places) > 1:
            values = ", and ".join(f"{plain(value)[:60]} {place}" for value, place in islice(places.items(), 2))
            sentences.append(f"{name} has more than one value: {values}. Only the one at its check is sure to count.")
    return sentences


def _safe(question: Calculation | Function, parts: Sequence[PartMark]) -> tuple[PartMark, ...]:
    """The form check quotes a result, through which a function could show its hidden inputs."""
    return tuple(
        replace(part, detail=f"expected {question.returns.hint}")
        if isinstance(question, Function) and part.verdict == "malformed" and part.detail.startswith("expected")
        else replace(part, detail=plain(part.detail))
        for part in parts
    )


def _printed_by_checks(cells: list[Cell]) -> dict[str, str]:
    """What the checks read on the student's machine, which intake keeps as their output."""
    printed = (output["text"] for cell in cells if cell["id"].endswith("--check") for output in cell["outputs"])
    return {line[1]: line[2] for text in printed for line in VOUCHED.finditer(text)}
