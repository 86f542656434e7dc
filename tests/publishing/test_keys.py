import csv
import json
import shutil
from fractions import Fraction

import nbformat

from autograder import grading
from autograder.course.released import load_released
from autograder.support import content

A = "orthogonal-update"


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_keys_are_the_same_bytes_each_time(course, cli):
    cli(course.root, "keys")
    first = snapshot(course.root / "keys")
    assert "no answer changed" in cli(course.root, "keys").output
    shutil.rmtree(course.root / "keys")
    assert "note" not in cli(course.root, "keys").output
    assert snapshot(course.root / "keys") == first
    nbformat.validate(nbformat.read(course.root / "keys" / A / "s001.ipynb", 4))


def test_the_table_and_the_worked_page_agree_with_exact_fractions(course, cli):
    cli(course.root, "keys")
    with (course.root / "keys" / A / "answers.csv").open(newline="") as file:
        rows = [row for row in csv.DictReader(file) if row["part"] == "coefficient"]
    assert [row["student_id"] for row in rows] == [student.id for student in course.roster]
    for row in rows:
        z, lam, alpha = json.loads(row["numbers"], parse_float=Fraction).values()
        exact = (z - lam * alpha) / (1 + lam * (1 - alpha))
        assert abs(float(row["answer"]) - exact) < 1e-7
        page = (course.root / "keys" / A / "worked" / f"{row['student_id']}.html").read_text()
        assert f"<mn>{float(lam * alpha):g}</mn>" in page
        assert f"coefficient = {round(float(exact), 4):g}<" in page
        assert "$" not in page


def test_a_corrected_key_reports_which_answers_changed(course, cli, edit):
    cli(course.root, "keys")
    edit(course, ('"denominator": steps.denominator', '"denominator": steps.denominator + 1'))
    changed = [line for line in cli(course.root, "keys").output.splitlines() if "changed:" in line]
    assert len(changed) == 1
    assert "one-coefficient, denominator, for 6 student(s)" in changed[0]


def test_a_page_follows_its_working_though_no_answer_changes(course, cli, edit):
    page = course.root / "keys" / A / "worked" / "s001.html"
    cli(course.root, "keys")
    edit(course, ("One coefficient, step by step", "A new title"))
    cli(course.root, "keys")
    assert "A new title" in page.read_text()
    page.unlink()
    cli(course.root, "keys")
    assert "A new title" in page.read_text()


def test_keys_keep_saying_that_an_edit_has_made_the_numbers_unfair(course, cli, edit):
    edit(
        course, ('name="one-coefficient",', 'name="one-coefficient", accepts={"coefficient": lambda *_, **__: False},')
    )
    for _ in range(2):
        assert "one-coefficient: the released numbers of 6 student(s) no longer suit" in cli(course.root, "keys").output


def test_keys_say_when_the_handout_lags_behind_the_wording(course, cli, edit):
    edit(course, ("One coefficient, step by step", "A new title"))
    assert f"'enet-course release {A}' writes it anew" in cli(course.root, "keys").output


def test_a_table_saved_by_a_spreadsheet_is_not_taken_for_unchanged(course, cli):
    cli(course.root, "keys")
    table = course.root / "keys" / A / "answers.csv"
    table.write_text(table.read_text().replace(",", ";"))
    output = cli(course.root, "keys").output
    assert "cannot be listed" in output
    assert "no answer changed" not in output


def test_the_guide_adds_a_question(course, cli, edit):
    guide = (content.ROOT / "docs" / "questions.md").read_text(encoding="utf-8")
    code = guide.split("```python\n")[1].split("```")[0]
    assert len(code.splitlines()) <= 22
    numbers = load_released(course, A).manifest.numbers("one-coefficient", "s001")
    edit(
        course,
        ("assignment = Assignment(", f"{code}\n\nassignment = Assignment("),
        ("        explain_alpha,\n", "        explain_alpha,\n        my_question,\n"),
    )
    for command in guide.split("```text\n")[1].split("```")[0].splitlines():
        cli(course.root, *command.split()[1:])
    assert load_released(course, A).manifest.numbers("one-coefficient", "s001") == numbers

    cli(course.root, "grade", A, course.root / "keys" / A, "--unconfined")
    assert [(result.auto_score, result.notes) for result in grading.results(course, A)] == [(22, ())] * 6


def test_a_broken_exercise_does_not_hide_the_changes_in_the_next(course, cli, edit):
    copy = shutil.copy(course.exercises / "orthogonal_update.py", course.exercises / "second.py")
    cli(course.root, "release", "second")
    cli(course.root, "keys")
    edit(course, ('"denominator": steps.denominator', '"denominator": steps.denominator + 1'))
    shutil.copy(course.exercises / "orthogonal_update.py", copy)
    (course.exercises / "orthogonal_update.py").write_text("1 / 0\n")
    said = cli(course.root, "keys", fails=True).output
    assert "ZeroDivisionError" in said and "changed: one-coefficient, denominator" in said and "grade second" in said
