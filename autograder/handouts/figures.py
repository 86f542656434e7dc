"""What a question shows below its numbers, as HTML and CSV files, for readers who have no Python.

Matplotlib and pandas take longer to load than most assignments take to draw, so only a `setup` loads them.
"""

import ast
import base64
import hashlib
import io
import json
import pickle
import re
import warnings
from collections.abc import Iterator, Sequence
from contextlib import chdir, contextmanager, redirect_stdout
from copy import deepcopy
from dataclasses import dataclass
from functools import cache, lru_cache
from html import unescape
from pathlib import Path
from types import CodeType
from typing import Any

import numpy as np
from markupsafe import Markup

from ..questions import Calculation, Inputs
from ..support.markup import to_html
from ..support.text import prose
from .notebooks import imports, source_of


@dataclass(frozen=True)
class Given:
    """`shown` is what `setup` prints, displays and draws. `tables` has the text of each CSV file, by its name."""

    shown: list[Markup]
    tables: dict[str, str]


def given(question: Calculation, variants: Sequence[Inputs], folder: Path | None = None) -> list[Given]:
    """What goes with each variant, for a student who has a computer. `folder` holds the assignment's files.

    If the question needs a computer, or `setup` shows nothing, each data frame or array that it leaves is a table.
    Variants that agree in the numbers which `setup` names share one result.
    """
    if not question.setup:
        return [Given([], {})] * len(variants)
    code = "\n".join([question.setup, *map(source_of, question.helpers)])
    named = set(re.findall(r"\w+", code))
    written: dict[bytes, str] = {}

    @cache
    def run(numbers: str) -> Given:
        namespace = json.loads(numbers)
        shown = _run_setup(question, namespace)
        return Given(shown, _tables(namespace, written) if question.needs_computer or not shown else {})

    with _surroundings(question, folder):
        return [run(json.dumps({name: row[name] for name in row if name in named})) for row in variants]


def setup_outputs(question: Calculation, inputs: Inputs, folder: Path | None = None) -> list[Markup]:
    """For a reader with no computer: what `setup` shows on these numbers, and then the `printout`."""
    shown = []
    if question.setup:
        with _surroundings(question, folder):
            shown = _run_setup(question, deepcopy(inputs))
    return shown + [to_html(block) for block in (question.printout(**inputs) if question.printout else ())]


def _tables(namespace: dict[str, Any], written: dict[bytes, str]) -> dict[str, str]:
    """Writing is slow, so `written` keeps each text under a digest of its table."""
    import pandas as pd

    tables = {}
    for name, value in namespace.items():
        is_array = isinstance(value, np.ndarray) and value.ndim in (1, 2)
        if (is_array or isinstance(value, pd.DataFrame | pd.Series)) and not name.startswith("_"):
            if (digest := hashlib.sha256(pickle.dumps((name, value))).digest()) not in written:
                written[digest] = _csv(name, value)
            tables[f"{name}.csv"] = written[digest]
    return tables


def _csv(name: str, table: Any) -> str:
    import pandas as pd

    if isinstance(table, np.ndarray):
        columns = [name] if table.ndim == 1 else [f"{name}{j + 1}" for j in range(table.shape[1])]
        table = pd.DataFrame(table, columns=columns)
    labelled = any(table.index.names) or not pd.api.types.is_integer_dtype(table.index)
    return table.to_csv(index=labelled, lineterminator="\n")


@lru_cache(maxsize=1)
def _compiled(question: Calculation) -> CodeType:
    source = "\n\n".join([imports(library=True), *map(source_of, question.helpers), prose(question.setup)])
    code = ast.parse(source)
    if isinstance(last := code.body[-1], ast.Expr) and not source.endswith(";"):  # a notebook shows this value
        last.value = ast.Call(ast.Name("display", ast.Load()), [last.value], [])
    return compile(ast.fix_missing_locations(code), "setup", "exec")


@contextmanager
def _surroundings(question: Calculation, folder: Path | None) -> Iterator[None]:
    import matplotlib.pyplot as plt

    plt.switch_backend("agg")  # so that no window opens
    with chdir(folder or "."), plt.rc_context({"svg.hashsalt": question.name}), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "FigureCanvasAgg is non-interactive")
        yield


def _run_setup(question: Calculation, namespace: dict[str, Any]) -> list[Markup]:
    import matplotlib.pyplot as plt

    blocks: list[Markup] = []
    printed = io.StringIO()

    def display(*values: object) -> None:
        if text := printed.getvalue().strip("\n"):
            blocks.append(Markup("<pre>{}</pre>").format(text))
        printed.seek(0)
        printed.truncate()
        blocks.extend(_value(value) for value in values if value is not None)

    before = set(plt.get_fignums())
    try:
        with redirect_stdout(printed):
            namespace["display"] = display
            exec(_compiled(question), namespace)
            display()
            return [*filter(None, blocks), *(_image(plt.figure(n)) for n in plt.get_fignums() if n not in before)]
    finally:
        for number in set(plt.get_fignums()) - before:
            plt.close(number)


def _value(value: object) -> Markup:
    import pandas as pd

    if isinstance(value, pd.DataFrame | pd.Series):
        frame = pd.DataFrame(value)
        return Markup(frame.to_html(border=0, justify="left").replace("<th></th>", "<td></td>"))  # no empty header
    if hasattr(value, "_repr_svg_"):
        title = re.search("<title>(.*?)</title>", drawing := value._repr_svg_())
        return _picture(drawing.encode(), [unescape(title[1])] if title else [])
    first = value[0] if isinstance(value, list) and value else value
    if type(first).__module__.startswith("matplotlib"):  # the figure itself follows
        return Markup()
    return Markup("<pre>{}</pre>").format(repr(value))


def _image(figure: Any) -> Markup:
    drawing = io.BytesIO()
    figure.savefig(drawing, format="svg", bbox_inches="tight", metadata={"Date": None})
    plots = [f"{axes.get_ylabel()} against {axes.get_xlabel()}" for axes in figure.axes if axes.get_xlabel()]
    return _picture(drawing.getvalue(), plots)


def _picture(svg: bytes, plots: list[str]) -> Markup:
    alt = "The question's figure" + (": " + "; ".join(plots) if plots else "")
    data = base64.b64encode(svg).decode()
    return Markup('<img src="data:image/svg+xml;base64,{}" alt="{}">').format(data, alt)
