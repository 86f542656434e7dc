"""What the grader will find in a handout, short of whether it is right: the grader's own runs, with no key."""

import re
from dataclasses import dataclass
from pathlib import Path

from ... import intake, practice, sandbox
from ...handouts import notebooks
from ...handouts.notebooks import Cell
from ...questions.manifest import Finding, Manifest
from ...questions.rule import answer_among
from ...questions.spelling import marked_questions
from ...questions.variants import normal_id
from ...questions.worksheet import DUPLICATED, changes, failure, id_warning, report
from ...support.errors import CourseError
from ..inert import plain
from .planning import PlacedCell, first_run, place_cells, typed_values
from .running import Runners
from .second_run import second_run


@dataclass(frozen=True)
class Checked:
    text: str
    is_ready: bool


def _labelled(notebook: intake.Notebook, manifest: Manifest) -> list[Cell]:
    """The cells, with the handout's ids on those that it can tell without a copy of the handout."""
    headings = {f"## {question['title']}": name for name, question in manifest.questions.items()}
    cells: dict[str, Cell] = {}
    for at, saved in enumerate(notebook.cells):
        source, name = saved.source.strip(), ""
        if (heading := source.partition("\n")[0].strip()) in headings:
            name = f"{headings[heading]}--statement"
        elif (call := re.search(r'worksheet\.(given|check)\("([\w-]+)"\)', source)) and not marked_questions(source):
            name = f"{call[2]}--{call[1]}"
        elif source.endswith("worksheet.summary()"):
            name = "summary"
        kind = "code" if saved.kind == "code" else "markdown"
        is_own = not name or name in cells
        name = f"own-{at}" if is_own else name
        cells[name] = notebooks.make_cell(name, kind, saved.source, answer=is_own)
    return list(cells.values())


def _failure(cell: Cell, result: sandbox.StepResult | None) -> str:
    for output in result.outputs if result else ():
        if output["output_type"] == "error":
            return failure(cell["source"], f"{output['ename']}: {output['evalue']}")
    return ""


def _written_finding(question: str, cells: list[PlacedCell]) -> Finding:
    marker = notebooks.written_marker(question)
    own = (c for c in cells if marker in c.source or (c.section == question and c.is_students and not c.is_code))
    text = "".join(cell.source for cell in own).replace(marker, "").replace(notebooks.WRITTEN_STUB, "")
    return Finding("written answer", "" if text.strip() else "unanswered", "there is no text under its question")


def _files_beside(path: Path, manifest: Manifest) -> dict[str, bytes]:
    beside = {name: path.with_name(name) for name in manifest.files}
    if missing := [name for name, file in beside.items() if not file.is_file()]:
        raise CourseError(f"put {' and '.join(missing)} beside {path}, and check it again")
    return {name: file.read_bytes() for name, file in beside.items()}


def check_notebook(path: Path) -> Checked:
    try:
        notebook = intake.read_notebook(path.read_bytes())
        for_practice = practice.practice_manifest(cell.source for cell in notebook.cells)
        manifest = for_practice or Manifest.unpack(notebook.manifest)
    except (intake.Unreadable, ValueError) as error:
        raise CourseError(f"{path} cannot be checked as a handout: {error}") from error
    files = _files_beside(path, manifest)
    cells = _labelled(notebook, manifest)
    placed = place_cells(cells)
    plan = first_run(manifest, placed, hidden={}, owner=None)
    with Runners([], confined=False, workers=1) as runners:  # the student's own code, on their own machine
        run = runners.run(plan.steps, files, patient=True)
        if not (ids := ["your practice"] if for_practice else plan.typed_ids(run)):
            return Checked("Your id is missing: type it between the quotation marks near the top, and save.", False)
        seen = plan.seen(run)
        advice = changes(seen)
        unread = [
            q for q in manifest.automatic if not all(answer_among(seen[n]).is_readable for n in manifest.names(q))
        ]
        if (again := second_run(plan, run, placed, unread)).readings:
            for name, more in again.seen(runners.run(again.steps, files, patient=True)).items():
                seen[name] += more

    typed = {name: " ".join(texts) for name, texts in typed_values(placed).items()}
    findings = {
        name: manifest.findings(name, seen, typed) if name in manifest.automatic else [_written_finding(name, placed)]
        for name in manifest.questions
    }
    problems = [_failure(cell, run.get(cell["id"])) for cell in cells]
    owners = [*notebook.shown_ids, *reversed(ids)]
    warning = "" if for_practice else id_warning(manifest, owners)
    is_one_id = for_practice or len(set(map(normal_id, owners))) == 1  # a late enrolee's notebook is ready all the same
    marked = [name for cell in placed if cell.is_code for name in cell.answer_of]
    copied = [
        f"{manifest.questions[name]['title']}. {DUPLICATED}" for name in manifest.questions if marked.count(name) > 1
    ]
    is_ready = (
        bool(is_one_id)
        and not any(problems)
        and not any(finding.problem for found in findings.values() for finding in found)
    )
    lines = [*problems, warning, *copied, report(manifest, findings, ids[0]), advice]
    return Checked(plain("\n".join(filter(None, lines))), is_ready)
