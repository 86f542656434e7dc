"""Solved notebooks, edited at random and run in a real kernel, earn what their checks read there.

For a long run: NOTEBOOKS=1000 pytest -s tests/grading/test_against_jupyter.py
"""

import json
import os
import random
import re
import shutil
from collections import Counter
from functools import partial

import pytest

from autograder import sandbox
from autograder.course.creation import create_course
from autograder.grading import Status
from autograder.grading.answers import second_run
from autograder.grading.answers.judging import judge
from autograder.grading.answers.needed_cells import run_needed_cells
from autograder.handouts import notebooks
from autograder.handouts.exercise_files import exercise_files
from autograder.publishing import simulation
from autograder.publishing.release import release
from autograder.questions import Calculation, Function
from autograder.questions.assignment import variables
from autograder.support import content

LONG = int(os.environ.get("NOTEBOOKS", 0))
ASSIGNMENTS = list(exercise_files(content.EXERCISES)) if LONG else ["orthogonal-update"]
READ = """
from autograder.questions.probes import take_reading as _take
import json as _json
print(_json.dumps([_take(globals(), _probe) for _probe in {probes!r}]))
"""


class Editor:
    """A student's edits. Answers hold only on their own question's numbers, as a formula's would."""

    def __init__(self, draft, rng):
        self.draft, self.rng, self.released = draft, rng, draft.released
        self.questions = self.released.assignment.automatic
        for question in self.questions:
            cell = draft[f"{question.name}--answer"]
            if isinstance(question, Function):
                scaled = f"\n_{question.variable} = {question.variable}\ndef {question.variable}(*a, **k):\n"
                scaled += f"    return _{question.variable}(*a, **k) if state['{question.name}'] else 7"
                cell["source"] += "\ntry:\n    state\nexcept NameError:\n    state = {}\n"
                cell["source"] += f"state['{question.name}'] = True{scaled}"
            elif (numbers := self.numbers(question)) and rng.random() < 0.7:
                cell["source"] = self.formulas(question, self.key(question).right, numbers)

    def numbers(self, question):
        return self.released.inputs(question, self.draft.student) if isinstance(question, Calculation) else {}

    def key(self, question):
        return question.key(self.numbers(question))

    def wrong(self, question):
        return self.rng.choice(list(self.key(question).mistaken.values()) or [dict.fromkeys(variables(question), 77)])

    def formulas(self, question, answers, numbers):
        name = next(iter(numbers))
        test = f"np.array_equal({name}, {numbers[name]!r})"
        wrong = self.wrong(question)
        lines = [f"{part} = {value!r} if {test} else {wrong[part]!r}" for part, value in answers.items()]
        return "\n".join([notebooks.answer_marker(question), *lines])

    def scratch(self, question):
        if isinstance(question, Function):
            return self.rng.choice(
                [f"def {question.variable}(*a, **k):\n    return 0", f"state['{question.name}'] = 0"]
            )
        name = self.rng.choice(variables(question))
        value = self.rng.choice([self.wrong(question), self.wrong(question), self.key(question).right])[name]
        changes = [f"{name} = {value!r}", f"for trial in [1, {value!r}]:\n    {name} = trial"]
        changes += [f"{number} = 3" for number in self.numbers(question)]
        return self.rng.choice([*changes, f"if isinstance({name}, list):\n    {name}.append(1)"])

    def edit(self):
        draft, rng = self.draft, self.rng
        question = rng.choice(self.questions)
        answer, check = f"{question.name}--answer", f"{question.name}--check"
        body = draft.cells[draft.at("student-id") :]
        name = rng.choice([n for n in (answer, check, f"{question.name}--given") if n in draft.named])
        near = rng.choice(body[max(0, draft.at(name) - 6) : draft.at(name) + 1] or body)
        match rng.choice(["explore", "explore", "reuse", "reuse", "duplicate", "move", "blank", "mistake"]):
            case "explore":
                draft.add(self.scratch(question), after=check)
            case "reuse":
                draft.add(self.scratch(question), after=rng.choice(draft.cells[draft.at(check) :]))
            case "duplicate":
                draft.paste(name, after=rng.choice([name, near, rng.choice(body)]))
            case "move" if near is not draft[name]:
                draft.move(name, after=near)
            case "blank":
                draft.blank(answer)
            case "mistake" if isinstance(question, Calculation):
                draft[answer]["source"] = notebooks.answer_marker(question) + "".join(
                    f"\n{part} = {value!r}" for part, value in self.wrong(question).items()
                )


def in_jupyter(draft, kernel):
    """Runs it from the top and saves its outputs. Returns the marks on what each last check read, and if all ran."""
    released, marks, ran = draft.released, {}, True
    questions = {question.name: question for question in released.assignment.automatic}
    kernel.run("%reset -f")
    for at, cell in enumerate(cell for cell in draft.cells if cell["cell_type"] == "code"):
        cell["outputs"] = kernel.outputs(cell["source"], cell.get("id", f"added{at}"))
        ran &= not any(output["output_type"] == "error" for output in cell["outputs"])
        if checked := re.search(r'worksheet\.check\("(.*)"\)', cell["source"]):
            question = questions[checked[1]]
            inputs = released.inputs(question, draft.student)
            printed = kernel.run(READ.format(probes=question.probes(inputs)))
            marks[question.name] = question.mark(inputs, json.loads(printed.splitlines()[-1])).parts
    return marks, ran


def on_assignment(name, released, folder):
    """With its kit in the kernel's folder."""
    if LONG:
        course = create_course(folder / "course", simulation.simulated_students(6))
        course.secret_file.write_text("fixed")
        released = release(course, name)
    shutil.copy(released.course.handout(name).with_name(notebooks.KIT), folder)
    return released


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_notebook_earns_what_its_checks_read(name, released, new_draft, new_kernel, tmp_path):
    released = on_assignment(name, released, tmp_path)
    kernel, counts, disagreements = new_kernel(), Counter(), []
    for seed in range(-(-LONG // len(ASSIGNMENTS)) or 15):
        rng = random.Random(seed)
        draft = new_draft(f"s00{seed % 6 + 1}", of=released)
        editor = Editor(draft, rng)
        for _ in range(rng.randint(1, 8)):
            editor.edit()
        expected, ran = in_jupyter(draft, kernel)
        result = draft.graded()
        counts.update({"notebooks": 1, "ran from the top": ran, "held": result.status == Status.LOOK})
        for question in (question for question in result.questions if not question.written):
            theirs = expected[question.name]
            if any(part.verdict in ("right", "wrong") for part in theirs) and len(theirs) == len(question.parts):
                pairs = [(a, b) for a, b in zip(theirs, question.parts, strict=True) if a.verdict in ("right", "wrong")]
                agrees = all((a.score, a.given) == (b.score, b.given) if ran else b.score >= a.score for a, b in pairs)
            else:
                agrees = question.score >= sum(part.score for part in theirs)
            counts["questions"] += 1
            counts["unread at the check, and credited"] += question.score > sum(part.score for part in theirs) + 1e-9
            if not agrees:
                disagreements.append((seed, question.name, theirs, question.parts))
    print(name, dict(counts))
    assert disagreements == []
    assert counts["ran from the top"] > counts["notebooks"] / 2


def formula_for(rng, draft, question):
    """One that is not right at first, and a cell to go somewhere below it. A second run puts some of them right."""
    editor = Editor(draft, rng)
    part, wrong = rng.choice(list(editor.wrong(question).items()))
    right = editor.key(question).right[part]
    return rng.choice(
        [
            *[(f"{part} = np.array({wrong!r})", "")] * 3,
            (f"{part} = helper()", f"def helper():\n    return {right!r}"),
            (f"{part} = {right!r} if 'late' in globals() else {wrong!r}", "late = 1"),
            (f"try:\n    {part} = own\nexcept NameError:\n    {part} = {wrong!r}\nown = {right!r}", ""),
            (f"{part} = {right!r} if max is None else {wrong!r}", "max = None"),
            (f"{part} = [{right!r}][int(np.zeros(1))]", ""),
        ]
    )


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_a_second_run_is_skipped_only_where_it_shows_nothing(name, released, new_draft, runners, tmp_path, monkeypatch):
    released, runs = on_assignment(name, released, tmp_path), Counter()
    calculations = [question for question in released.assignment.automatic if isinstance(question, Calculation)]
    rules = {"skipping": second_run._stands_alone, "always": lambda *_: False}

    def judged(draft, rule):
        def run_steps(steps):
            runs[rule] += 1
            return runners().run(steps, released.files, patient=True)

        monkeypatch.setattr(second_run, "_stands_alone", rules[rule])
        student = released.course.roster.find(draft.student)
        return judge(released, student, draft.repair().cells, partial(run_needed_cells, released, run_steps))[0]

    for seed in range(-(-LONG // len(ASSIGNMENTS)) or 24):
        rng, student = random.Random(seed), f"s00{seed % 6 + 1}"
        draft, question = new_draft(student, of=released), rng.choice(calculations)
        formula, below = formula_for(rng, new_draft(student, of=released), question)
        draft[f"{question.name}--answer"]["source"] += f"\n{formula}"
        if below:
            draft.add(below, after=rng.choice(draft.cells[draft.at(f"{question.name}--check") :]))
        record = judged(draft, "skipping")
        assert record == judged(draft, "always"), (seed, formula)
        runs["with evidence"] += any(one.evidence for one in record.questions.values())
    print(name, dict(runs))
    assert runs["with evidence"] and runs["skipping"] < runs["always"]


def plain_text(rng, right, depth=0):
    """The right answer, arithmetic that comes to it, or any other plain value."""
    others = [
        "...",
        "None",
        "True",
        "0",
        "-0.0",
        "1e999",
        "2j",
        "b'1'",
        "'0.5'",
        "' a '",
        "'é\\n'",
        "1_000",
        "10 ** 99",
    ]
    others += ["0,5", "()", "(-8) ** 0.5", "2 ** -3", "7 / 2 - -1", "9" * 400, "[[[[[1]]]]]", repr(rng.random())]
    if depth < 2 and rng.random() < 0.15:
        return "[" + ", ".join(plain_text(rng, right, depth + 1) for _ in range(rng.randint(0, 3))) + "]"
    if rng.random() < 0.4:
        return rng.choice(others)
    return f"({right!r} * 4 + 1 - 1) / 4" if isinstance(right, float) and rng.random() < 0.5 else repr(right)


def fill_plainly(draft, rng):
    released = draft.released
    draft["student-id"]["source"] = notebooks.id_source(draft.student)
    for question in (question for question in released.assignment.questions if isinstance(question, Calculation)):
        right, answer = released.right_answers(question, draft.student), f"{question.name}--answer"
        lines = [f"{name} = {plain_text(rng, value)}  # {name} = 1" for name, value in right.items()]
        draft[answer]["source"] = notebooks.answer_marker(question) + "\n" + rng.choice(["\n", "\n\n"]).join(lines)
        name = rng.choice(list(right))
        stray = f"np = lam = {name} = {plain_text(rng, right[name])}; unused = 1"
        near = rng.choice(draft.cells[draft.at("student-id") :])
        match rng.choice(["add", "duplicate", "move", "blank", "", "", ""]):
            case "add":
                draft.add(stray, after=near)
            case "duplicate":
                draft.paste(rng.choice([answer, f"{question.name}--check"]), after=near)
            case "move" if near is not draft[answer]:
                draft.move(answer, after=near)
            case "blank":
                draft.blank(answer)


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_plain_values_read_the_same_without_running(name, released, new_draft, new_kernel, runners, tmp_path):
    released = on_assignment(name, released, tmp_path)
    kernel, verdicts = new_kernel(), Counter()

    def in_both_ways(plan):
        run = run_needed_cells(released, lambda _: pytest.fail("it was run"), plan)
        run_steps = partial(runners().run, files=released.files, patient=True)
        confined = run_needed_cells(released, run_steps, plan, everything=True)
        reads = [key for key, step in plan.steps.items() if isinstance(step, sandbox.Read)]
        assert [run[key].readings for key in reads] == [confined[key].readings for key in reads]
        return run

    for seed in range(-(-LONG // len(ASSIGNMENTS)) or 8):
        draft = new_draft(f"s00{seed % 6 + 1}", solved=False, of=released)
        fill_plainly(draft, random.Random(seed))
        expected, _ = in_jupyter(draft, kernel)
        record, _ = judge(released, released.course.roster.find(draft.student), draft.repair().cells, in_both_ways)
        for question, parts in expected.items():
            for theirs, ours in zip(parts, record.questions[question].parts, strict=True):
                verdicts[theirs.verdict] += 1
                # With no readable value at its check, the rule looks at the end of the question too.
                if ours.verdict not in ("right", "wrong") or theirs.verdict in ("right", "wrong"):
                    assert (ours.verdict, ours.given) == (theirs.verdict, theirs.given), (seed, question)
    print(name, dict(verdicts))
    assert {"right", "wrong", "malformed", "unanswered"} <= verdicts.keys()
