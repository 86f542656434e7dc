"""A question answered with a function, which is tried on hidden inputs."""

import inspect
import pickle
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np

from .forms import Form
from .marks import Inputs, Mark, Mistake, PartMark, Section, Unfair
from .probes import Probe, Reading, call_with, take_reading
from .variants import as_json

Arguments = Mapping[str, Any]


@dataclass(frozen=True, kw_only=True, eq=False)
class Function:
    """A function to write. Arguments are given by name; lists among them reach every function as arrays.

    Attributes:
        model: A model solution that needs only `np`. Its signature and docstring are the handout's stub.
        solve: The right result from enetlib, which the model solution must match like anyone else's.
        returns: The form of the result.
        example: Public arguments, on which the handout checks the result's form.
        cases: Returns the hidden arguments in groups, each under a label that feedback shows.
            A group earns an equal share of the points if all of its results are right.
        mistakes: For each known mistake, a function like `solve`.
        accepts: Where many results are right, a test called as `accepts(result, **arguments)`.
        forbid: Packages that the function may not call.
        cpu_seconds: The limit for the answer's cell, and for each hidden call, at grading.
    """

    name: str
    title: str
    statement: str
    section: Section
    points: float
    model: Callable[..., Any]
    solve: Callable[..., Any]
    returns: Form
    example: Arguments
    cases: Callable[[np.random.RandomState], Mapping[str, Sequence[Arguments]]]
    mistakes: Mapping[Mistake, Callable[..., Any]] = field(default_factory=dict)
    accepts: Callable[..., Any] | None = None
    forbid: Sequence[str] = ("enetlib", "sklearn")
    minutes: float | None = None
    cpu_seconds: float = 10
    _results: dict[tuple[Callable[..., Any], bytes], Any] = field(default_factory=dict, init=False, repr=False)

    def __post_init__(self) -> None:
        if not isinstance(self.returns, Form):
            raise ValueError(
                f"question '{self.name}': returns must be a form, such as Number() for a float or Numbers() for a list"
            )

    @property
    def variable(self) -> str:
        return self.model.__name__

    def probe(self, arguments: Arguments) -> Probe:
        # Positional where the stub allows it, so that a student may rename those parameters.
        bound = inspect.signature(self.model).bind(**as_json(arguments))
        return {"name": self.variable, "args": list(bound.args), "kwargs": bound.kwargs, "forbid": [*self.forbid]}

    def probes(self, inputs: Inputs) -> list[Probe]:
        """One probe for each hidden case. `inputs` is what `cases` returned."""
        return [self.probe(arguments) for group in inputs.values() for arguments in group]

    def _result(self, function: Callable[..., Any], arguments: Arguments) -> Any:
        call = (function, pickle.dumps(arguments))
        if call not in self._results:
            self._results[call] = self.returns.standard(call_with(function, (), arguments))
        return self._results[call]

    def expected(self, arguments: Arguments) -> Any:
        return self._result(self.solve, as_json(arguments))

    def _is_right(self, given: Any, arguments: Arguments) -> bool:
        if self.accepts:
            return bool(call_with(self.accepts, (given,), arguments))
        return self.returns.matches(given, self._result(self.solve, arguments))

    def vet(self, inputs: Inputs) -> None:
        """Raise Unfair unless the model solution passes these cases, and constants and known mistakes do not."""
        for label, group in inputs.items():
            results = [self._result(self.solve, arguments) for arguments in group]
            if any(map(self.returns.on_knife_edge, results)):
                raise Unfair(f"a result under '{label}' is nearly but not exactly zero")
            if all(self.returns.matches(result, results[0]) for result in results):
                raise Unfair(f"a function that returns a constant would pass '{label}'")
        readings = [take_reading({self.variable: self.model}, probe) for probe in self.probes(inputs)]
        for part in self.mark(inputs, readings).parts:
            if part.verdict != "right":
                raise Unfair(f"the model solution is {part.verdict} on '{part.label}' {part.detail}".strip())
        cases = [arguments for group in inputs.values() for arguments in group]
        for mistake, err in self.mistakes.items():
            mark = self.mark(inputs, [{"value": self._result(err, arguments)} for arguments in cases])
            if mark.mistakes != [mistake]:
                raise Unfair(f"the hidden cases do not single out the mistake '{mistake.title}'")

    def mark(self, inputs: Inputs, readings: Sequence[Reading]) -> Mark:
        """Judge one reading for each of `probes(inputs)`."""
        cases = [arguments for group in inputs.values() for arguments in group]
        tried = list(zip(cases, map(self.returns.interpret, readings), strict=True))
        for _, reading in tried:
            if reading.get("problem") == "refused":
                return Mark((PartMark(self.variable, self.points, "refused", detail=reading["detail"]),))
        if all(reading.get("problem") == "unanswered" for _, reading in tried):
            return Mark((PartMark(self.variable, self.points, "unanswered", detail=tried[0][1]["detail"]),))

        share = self.points / len(inputs)
        remaining = iter(tried)
        marks = []
        for label, group in inputs.items():
            results = list(islice(remaining, len(group)))
            failure = next((reading for _, reading in results if "problem" in reading), None)
            if failure:
                marks.append(PartMark(label, share, failure["problem"], detail=failure["detail"]))
            elif wrong := [read["value"] for case, read in results if not self._is_right(read["value"], case)]:
                detail = f"{len(wrong)} of {len(results)} results are wrong"
                marks.append(PartMark(label, share, "wrong", "", detail, self._mistake_behind(tried)))
            else:
                marks.append(PartMark(label, share, "right"))
        return Mark(tuple(marks))

    def _mistake_behind(self, tried: Sequence[tuple[Arguments, Reading]]) -> Mistake | None:
        """The known mistake that reproduces every result which the function gave."""
        results = [(arguments, reading["value"]) for arguments, reading in tried if "value" in reading]
        for mistake, err in self.mistakes.items():
            if all(self.returns.gap(given, self._result(err, arguments)) <= 1 for arguments, given in results):
                return mistake
        return None
