"""Find the few answers that are far more alike than the rest of the class's. docs/marking.md gives the rule.

Only pairs that share rare phrases are compared, so the work grows with the class and not with its square.
"""

import keyword
import math
import re
import sys
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import combinations, groupby
from typing import NamedTuple

import numpy as np
from rapidfuzz.distance import LCSseq
from rapidfuzz.process import cdist

from ..handouts.notebooks import Cell

MAX_CHARACTERS = 20_000
"""Of one answer. Anything further is not compared."""
SAMPLE = 40
"""Answers from which the usual gap is estimated."""

_WORD = re.compile(r"\w+")
_CODE_TOKEN = re.compile(r"(?P<remark>#.*|\"{3}[\s\S]*?\"{3}|'{3}[\s\S]*?'{3})|\.?\w+\(?|\S")


class Medium(NamedTuple):
    phrase: int
    """Tokens in a row, of which rarity is judged. Code needs many, since everyone has the same idioms."""
    enough: int
    """Tokens in shared rare phrases that a match needs."""
    nearer: float
    """How many times smaller a match's gap is than the usual gap to the nearest classmate."""


PROSE, CODE = Medium(phrase=5, enough=15, nearer=2.5), Medium(phrase=40, enough=80, nearer=8)

Phrase = str
Pair = tuple[str, str]
ByQuestion = Mapping[str, list[Cell]]


@dataclass(frozen=True)
class Writing:
    """One answer, read as prose (its Markdown, comments and docstrings) or as code."""

    text: str
    kind: Medium
    found: list[re.Match[str]]

    @cached_property
    def tokens(self) -> str:
        """One letter for each, since slices of a text are far cheaper to make and compare than tuples."""
        return "".join([_letter(token[0], self.kind is CODE) for token in self.found])

    @cached_property
    def phrases(self) -> list[Phrase]:
        tokens, length = self.tokens, self.kind.phrase
        return [tokens[end - length : end] for end in range(length, len(tokens) + 1)]

    def covered(self, phrases: set[Phrase]) -> set[int]:
        starts = (at for at, phrase in enumerate(self.phrases) if phrase in phrases)
        return {at for start in starts for at in range(start, start + self.kind.phrase)}


def writings(cells: Iterable[Cell], stub: Collection[str] = ()) -> tuple[Writing, Writing]:
    """The prose and the code of the cells under one question, without the `stub` lines that the handout had."""
    text = ""
    words: list[re.Match[str]] = []
    code: list[re.Match[str]] = []
    for cell in cells:
        own = "\n".join(line for line in cell["source"].splitlines() if line.strip() not in stub).strip("\n")
        start, text = len(text), (text + own + "\n\n")[:MAX_CHARACTERS]
        if cell["cell_type"] != "code":
            words += _WORD.finditer(text, start)
            continue
        for token in _CODE_TOKEN.finditer(text, start):
            if token["remark"]:
                words += _WORD.finditer(text, *token.span())
            else:
                code.append(token)
    return Writing(text, PROSE, words), Writing(text, CODE, code)


@lru_cache(maxsize=50_000)
def _letter(token: str, is_code: bool) -> str:
    """Renaming a variable changes nothing. Calls and attributes keep their names."""
    is_variable = is_code and token.isidentifier() and not keyword.iskeyword(token)
    plain = "name" if is_variable else token if is_code else token.casefold()
    return chr(zlib.crc32(plain.encode(errors="replace")) % sys.maxunicode)


class Stretch(NamedTuple):
    text: str
    is_shared: bool


class Likeness(NamedTuple):
    """Two students' work. `answers` has, by question, each one's text with the stretches that they share."""

    students: Pair
    answers: dict[str, tuple[list[Stretch], list[Stretch]]]


def _rare_in_common(answers: Mapping[str, Writing], given: Iterable[Writing], rare: int) -> dict[Pair, set[Phrase]]:
    holders = defaultdict(list)
    for student, answer in answers.items():
        for phrase in set(answer.phrases):
            holders[phrase].append(student)
    for phrase in (phrase for writing in given for phrase in writing.phrases):
        holders.pop(phrase, None)
    shared: dict[Pair, set[Phrase]] = defaultdict(set)
    for phrase, students in holders.items():
        for pair in combinations(students, 2) if len(students) <= rare else ():
            shared[pair].add(phrase)
    return shared


def _gaps(these: Sequence[Writing], those: Sequence[Writing]) -> np.ndarray:
    """For each two, the share of the shorter that the longer does not hold in the same order."""
    common = cdist([one.tokens for one in these], [one.tokens for one in those], scorer=LCSseq.similarity)
    return 1 - common / np.minimum.outer([len(one.tokens) for one in these], [len(one.tokens) for one in those])


def _usual_gap(answers: Iterable[Writing]) -> float:
    """From an answer to the nearest other. The upper quartile, so that it holds even if half the class copied."""
    full = [answer for answer in answers if len(answer.tokens) >= answer.kind.enough]
    gaps = _gaps(full[:: math.ceil(len(full) / SAMPLE)], full)
    return float(np.quantile(np.sort(gaps)[:, 1], 0.75))  # each is nearest to itself


def _matches(answers: Mapping[str, Writing], shared: Mapping[Pair, set[Phrase]]) -> Iterator[tuple[Pair, float]]:
    """Each with its strength, which is 1 at the least that counts."""
    usual_gap = cache(lambda: _usual_gap(answers.values()))
    for pair, phrases in shared.items():
        first, second = answers[pair[0]], answers[pair[1]]
        needed = max(first.kind.enough, min(len(first.tokens), len(second.tokens)) / 2)
        if len(phrases) * first.kind.phrase < needed:
            continue
        covered = min(len(first.covered(phrases)), len(second.covered(phrases)))
        if covered >= needed and _gaps([first], [second]).item() * first.kind.nearer <= usual_gap():
            yield pair, covered / first.kind.enough


def _stretches(readings: Sequence[Writing], shared: Sequence[set[Phrase]]) -> list[Stretch]:
    text = readings[0].text.rstrip()
    marked: set[int] = set()
    for reading, phrases in zip(readings, shared, strict=True):
        covered = reading.covered(phrases)
        for at in covered:
            start, end = reading.found[at].span()
            if at + 1 in covered and not _WORD.search(text, end, reading.found[at + 1].start()):
                end = reading.found[at + 1].start()
            marked.update(range(start, end))
    runs = groupby(enumerate(text), key=lambda letter: letter[0] in marked)
    return [Stretch("".join(letter for _, letter in letters), is_shared) for is_shared, letters in runs]


def alike(work: Mapping[str, ByQuestion], handout: ByQuestion, solved: ByQuestion) -> list[Likeness]:
    """Most alike first, from each student's `work`. What the course itself wrote counts for nothing.

    A group of three is two pairs: a pair is left out if others already link its students.
    """
    rare = min(max(4, len(work) // 10), 10)
    stubs = {q: {line.strip() for cell in handout[q] for line in cell["source"].splitlines()} - {""} for q in handout}

    def read(student: str, question: str) -> tuple[Writing, Writing]:
        return writings(work[student].get(question, ()), stubs[question])

    shared: dict[str, list[dict[Pair, set[Phrase]]]] = defaultdict(list)
    strengths: dict[Pair, float] = defaultdict(float)
    for question in handout:
        ours, theirs = solved.get(question, ()), {student: read(student, question) for student in work}
        for at, given in enumerate(zip(writings(ours), writings(ours, stubs[question]), strict=True)):
            answers = {student: both[at] for student, both in theirs.items()}
            shared[question].append(_rare_in_common(answers, given, rare))
            for pair, strength in _matches(answers, shared[question][at]):
                strengths[pair] += strength

    found = []
    linked = {student: {student} for student in work}
    for pair in sorted(strengths, key=lambda pair: (-strengths[pair], pair)):
        if pair[1] in linked[pair[0]]:
            continue
        group = linked[pair[0]] | linked[pair[1]]
        linked |= dict.fromkeys(group, group)
        sides = {}
        for question in handout:
            phrases_by_kind = [each.get(pair, set()) for each in shared[question]]
            if sum(map(len, phrases_by_kind)) > 1:  # so a short comment is shown, though alone it would prove nothing
                first, second = (_stretches(read(student, question), phrases_by_kind) for student in pair)
                sides[question] = first, second
        found.append(Likeness(pair, sides))
    return found
