"""Draft an assignment, and publish its numbers, its source notebook, its handout and its answer sheet."""

import json
import re
from collections.abc import Generator, Sequence
from contextlib import closing
from functools import cached_property, partial
from pathlib import Path

from ..course import Course
from ..course.frozen import Frozen, frozen_text
from ..course.parallel import each_assignment
from ..course.released import Released, assignment_as_set
from ..handouts import notebooks
from ..handouts.exercise_files import blaming, exercise_file
from ..handouts.kit import kit_bytes
from ..nbgrader_setup import configure
from ..questions.variants import ClassFilter, class_filter
from ..support.errors import CourseError
from ..support.files import folder_files, write_file
from .numbering import avoid_repeats, freeze

SAMPLE_ID = "sample"
"""The source notebook is solved on this id's numbers."""


class Draft(Released):
    """An assignment as it will be once published. Nothing of it is written yet."""

    @property
    def class_filter(self) -> ClassFilter | None:
        ids = {alias for student in self.course.roster for alias in student.aliases}
        return class_filter(ids) if ids else None

    @cached_property
    def source(self) -> list[notebooks.Cell]:
        return source_cells(self)

    @cached_property
    def master(self) -> list[notebooks.Cell]:
        return _handout_cells(self, record=False)

    def replaced_edition(self) -> str | None:
        """That of the handout in release/, if it has other numbers than these."""
        given = self.handed_out()
        return given.edition if given and given.edition != self.manifest.edition else None


def drafts(course: Course, names: Sequence[str], *, new_numbers: bool = False) -> Generator[Draft, None, None]:
    """Draw and check each assignment, with the course locked. Publish each one before taking the next.

    Drawing is the slow part, and is done in parallel. The gradebook is then written by this process alone.
    """
    with closing(each_assignment(partial(_draw, new_numbers=new_numbers), course, names)) as drawn:
        for outcome, name in zip(drawn, names, strict=True):
            if isinstance(outcome, CourseError):
                raise outcome
            (frozen, loaded), path = outcome, exercise_file(course.exercises, name)
            avoid_repeats(course, name, frozen)
            draft = Draft(course, name, path, assignment_as_set(course, path), frozen, loaded)
            if course.revision(name) != loaded:
                raise CourseError("exercises/ was edited while numbers were drawn; run 'enet-course release' again")
            if not new_numbers:
                _refuse_lost_numbers(draft)
            _refuse_new_cells_after_grading(draft)
            _refuse_files_not_given(draft)
            yield draft


def _draw(course: Course, name: str, *, new_numbers: bool) -> tuple[Frozen, str]:
    from ..widgets.answer_sheet import outputs  # which `keys` does not need

    path = exercise_file(course.exercises, name)
    loaded, assignment = course.revision(name), assignment_as_set(course, path)
    frozen = freeze(course, name, path, assignment, new_numbers=new_numbers)
    drawn = Released(course, name, path, assignment, frozen, loaded)
    drawn.cases  # noqa: B018  (drawing the hidden cases vets them)
    outputs(path, assignment, drawn.manifest, drawn.files, _sheet_memory(drawn))  # here, where it runs in parallel
    return frozen, loaded


def _sheet_memory(released: Released) -> Path:
    return released.course.root / ".runs" / released.name / "sheet"


def source_cells(released: Released) -> list[notebooks.Cell]:
    identity = f'{notebooks.id_source()}\n{notebooks.BEGIN}\nstudent_id = "{SAMPLE_ID}"\n{notebooks.END}'
    cells = [
        notebooks.introduction_cell(released.assignment, notebooks.INSTRUCTIONS),
        notebooks.setup_cell(released.manifest, library=released.assignment.on_elastic_net),
        notebooks.make_cell(notebooks.ID_CELL, "code", identity, answer=True),
    ]
    for number, question in enumerate(released.assignment.questions, start=1):
        with blaming(released.path, question.name):
            answer = notebooks.nbgrader_answer_source(question, released.right_answers(question, SAMPLE_ID))
            numbers = released.manifest.numbers(question.name, SAMPLE_ID)
            cells += notebooks.question_cells(number, question, numbers, answer)
    return [*cells, notebooks.summary_cell()]


def release(course: Course, name: str, *, new_numbers: bool = False) -> Released:
    """Draw and publish one assignment, with no rehearsal."""
    with course.locked():
        (draft,) = drafts(course, [name], new_numbers=new_numbers)
        publish(draft)
    return draft


def publish(draft: Draft) -> None:
    from ..widgets.answer_sheet import answer_sheet

    course, name, settings = draft.course, draft.name, draft.course.settings
    variants, handout = course.variants_file(name), course.handout(name)
    sheet = answer_sheet(
        draft.path,
        draft.assignment,
        draft.manifest,
        draft.master,
        draft.files,
        course_id=settings.id,
        course_title=settings.title,
        book_url=settings.book_url,
        memory=_sheet_memory(draft),
    )
    if variants.is_file() and (edition := draft.replaced_edition()):
        write_file(variants.parent / "replaced" / f"{name}-{edition}.json", variants.read_bytes())
    write_file(variants, frozen_text(draft.frozen))
    write_source(draft, draft.source)
    given = _write_folder(draft, handout.parent, _handout_cells(draft, record=True))
    write_file(handout.with_suffix(".html"), sheet)
    for file, path in folder_files(handout.parent).items():
        if file not in (*given, f"{name}.html"):  # the folder is given out whole
            path.unlink()


def write_source(released: Released, cells: list[notebooks.Cell]) -> None:
    _write_folder(released, released.course.root / "source" / released.name, cells)


def _write_folder(released: Released, folder: Path, cells: list[notebooks.Cell]) -> set[str]:
    files: dict[str, str | bytes] = {
        **released.files,
        notebooks.KIT: kit_bytes(released.course.exercises),
        f"{released.name}.ipynb": notebooks.notebook_text(cells, released.name),
    }
    for name, content in files.items():
        write_file(folder / name, content)
    return set(files)


def _refuse_lost_numbers(draft: Draft) -> None:
    variants, handout = draft.course.variants_file(draft.name), draft.course.handout(draft.name)
    if not variants.is_file() and draft.replaced_edition():
        raise CourseError(
            f"{variants} is missing, and drawing again gives other numbers than {handout} has; "
            "restore the file, or add --new-numbers"
        )


def _refuse_new_cells_after_grading(draft: Draft) -> None:
    """nbgrader cannot add or remove cells under existing marks."""
    with draft.course.gradebook() as gradebook:
        for assignment in gradebook.assignments:
            for notebook in assignment.notebooks if assignment.name == draft.name else ():
                changed = {cell["id"] for cell in draft.source} ^ {cell.name for cell in notebook.source_cells}
                if notebook.submissions and changed:
                    raise CourseError(
                        f"{draft.path}, question '{min(changed).partition('--')[0]}': questions cannot be added or "
                        "removed once there are marks; undo the edit (to drop a question, void it in course.toml)"
                    )


def _refuse_files_not_given(draft: Draft) -> None:
    """The key's answers need no file, so a rehearsal cannot see that a student's will."""
    text = "\n".join(cell["source"] for cell in draft.master)
    for name in folder_files(draft.path.parent).keys() - draft.files.keys():
        if re.search(rf"(?<![\w.-]){re.escape(name)}(?![\w-])", text) and "." in name:
            raise CourseError(
                f"{draft.path}: the handout mentions {name}, which students and the grader will not have; "
                f'add files=["{name}"] to the Assignment'
            )


def _handout_cells(draft: Draft, *, record: bool) -> list[notebooks.Cell]:
    """The source after the steps of nbgrader's generate_assignment, which `record` its cells in the gradebook.

    That command itself deletes the handout before it can fail, and takes a [ in the course's path for a pattern.
    """
    import nbformat
    from nbgrader.converters import GenerateAssignment
    from nbgrader.preprocessors import SaveCells
    from traitlets.config import Config

    course, name = draft.course, draft.name
    if record:
        with course.gradebook() as gradebook:
            gradebook.update_or_create_assignment(name)
    config = configure(Config(), course.root)
    notebook = nbformat.from_dict(json.loads(notebooks.notebook_text(draft.source, name)))
    resources = {"nbgrader": {"assignment": name, "notebook": name, "db_url": course.db_url}}
    with blaming(draft.path):
        for step in GenerateAssignment.preprocessors.default():
            if record or step is not SaveCells:
                notebook, resources = step(config=config).preprocess(notebook, resources)
    return notebook.cells
