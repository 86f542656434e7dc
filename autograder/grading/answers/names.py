"""Which of a notebook's names each cell uses and sets, as far as its text tells."""

import re
import symtable
import warnings
from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

MAX_CHARACTERS = 10_000
"""A student's longer cell is left to the sandbox, which limits the time and the memory that it takes."""
STEADY = frozenset({"np", "en", "worksheet"})
"""The handout imports these over and over, which matters only if the student gives one another value."""
_REACHES_ANY_NAME = re.compile(r"globals|locals|vars|dir|eval|exec|get_ipython|worksheet|In|Out|__\w*|_i*\d*")


class MustRun(Exception):
    """Only running the code can tell what it gives."""


class Names(NamedTuple):
    """The notebook's names that a cell mentions, inside its functions too, and those of them that it sets."""

    used: frozenset[str]
    bound: frozenset[str]


@lru_cache(maxsize=1000)
def global_names(source: str) -> Names:
    """Raises MustRun if the text does not tell."""
    if re.search(r"import\s*\*|\.eval\(", source):  # pandas' eval finds the notebook's names in a string
        raise MustRun
    try:
        with warnings.catch_warnings(action="ignore"):
            tables = [symtable.symtable(source, "cell", "exec")]
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        raise MustRun from None
    for table in tables:
        tables += table.get_children()
    # The body of a class may read a name from the notebook, and then set its own.
    symbols = [s for table in tables for s in table.get_symbols() if s.is_global() or table.get_type() == "class"]
    in_queries = re.findall(r"@(\w+)", source)  # as in pandas' table.query("age > @limit")
    bound = (symbol.get_name() for symbol in symbols if symbol.is_assigned() or symbol.is_imported())
    return Names(frozenset([*(symbol.get_name() for symbol in symbols), *in_queries]), frozenset(bound))


def require_evident(sources: Iterable[str]) -> None:
    """Raises MustRun unless these cells of a student's can reach only the names that they mention."""
    for source in sources:
        if len(source) > MAX_CHARACTERS or any(map(_REACHES_ANY_NAME.fullmatch, global_names(source).used)):
            raise MustRun
