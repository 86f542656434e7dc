"""Time enetlib beside glmnet, scikit-learn, adelie and glum, and print Markdown tables.

    python benchmarks/solver/run.py [SHAPE ...] [--rscript PATH] [--peer-python PATH]

Every solver goes from X in its original units to coefficients at the same 100 lambdas, with its default threads. Each
gets the loosest tolerance, in powers of ten, at which its objective is within 1e-6 (relative) of the best at every
lambda. A peer with several methods is credited with its fastest. Tuning times each library's own cross-validation,
at the tolerance that its paths on all rows need.

The peers need minutes for belgian-tuning, so it runs only when named: give it --limit 120.
"""

from __future__ import annotations

import argparse
import json
import math
import os
import pickle
import platform
import select
import shutil
import statistics
import subprocess
import sys
import tempfile
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
import pandas as pd
import starting
import unrivalled
from scipy import sparse
from shapes import FURTHER, HARD_PATHS, PATHS, STANDARD, TUNING, Data, Shape, grids, objectives
from unrivalled import milliseconds

from enetlib.fitting import TOL

HERE = Path(__file__).parent
PEERS = ("glmnet", "scikit-learn", "adelie", "glum")
GROUPS = {
    "Assorted single paths": PATHS,
    "More sparse and wide binomial paths": HARD_PATHS,
    "All single paths": PATHS | HARD_PATHS,
    "Tuning": TUNING,
}
ACCURACY = 1e-6
TURNS = 3
PATIENCE = 1.25  # a method is dropped once it has taken this many times as long as the fastest peer so far


@dataclass(frozen=True)
class Timing:
    seconds: float
    tol: float | None = None  # None: stopped after `seconds`, unfinished or short of the accuracy
    method: str = "-"

    def __str__(self) -> str:
        return milliseconds(self.seconds) if self.tol else f"> {milliseconds(self.seconds)}"


class Worker:
    """One solver's process, which is started again after it has been stopped for taking too long."""

    def __init__(self, solver: str, options: argparse.Namespace) -> None:
        python = options.peer_python if solver in ("adelie", "glum") else sys.executable
        self.command = [options.rscript, HERE / "worker.R"] if solver == "glmnet" else [python, HERE / "worker.py"]
        self.solver, self.process, self.version = solver, None, ""

    def ask(self, folder: Path, method: str, job: str, tol: float, limit: float = math.inf) -> float:
        if self.process is None:
            pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True, "bufsize": 1}
            self.process = subprocess.Popen([*self.command, self.solver], **pipes)
            self.version = self.reply().strip()
        self.process.stdin.write(f"{folder}\t{method}\t{job}\t{tol}\n")
        if limit < math.inf and not select.select([self.process.stdout], [], [], 1.2 * limit + 1)[0]:
            self.stop()
            raise TimeoutError
        return float(self.reply())

    def reply(self) -> str:
        return self.process.stdout.readline() or sys.exit(
            f"{self.solver} failed: see above, or leave it out of --peers"
        )

    def stop(self) -> None:
        if self.process:
            self.process.kill()
            self.process.communicate()
        self.process = None


def methods(peer: str, shape: Shape, data: Data) -> list[str]:
    """A peer's ways of fitting this shape, the likely fastest first."""
    rows, columns = data.matrix.shape
    if peer == "glum":
        return ["rows"]
    if (peer, data.family) in (("scikit-learn", "poisson"), ("scikit-learn", "gamma"), ("adelie", "gamma")):
        return []  # it has no such model with a lasso term
    if peer == "scikit-learn" and data.family == "binomial" and shape.folds:
        return []  # its paths are far too slow to tune
    ways = ["rows", "dense"] if sparse.issparse(data.matrix) and columns < 100 else ["rows"]
    if data.family == "gaussian" and columns < rows and not (peer == "adelie" and shape.folds):
        return ["gram", *ways]
    return [*ways, "bound"] if (peer, data.family) == ("glmnet", "binomial") else ways


class Contest:
    """One shape, saved in `folder` for the workers."""

    def __init__(self, shape: Shape, folder: Path) -> None:
        self.shape, self.folder, self.data = shape, folder, shape.load()
        self.lams, self.job = grids(shape, self.data), "tune" if shape.folds else "path"
        self.best = np.full(self.lams.size, np.inf)
        data, X = self.data, self.data.matrix
        arrays = {"X": X.data, "indices": X.indices, "indptr": X.indptr} if sparse.issparse(X) else {"X": X.T}
        for name, array in (arrays | {"y": data.y, "lams": self.lams, "offset": data.offset}).items():
            if array is not None:
                np.ascontiguousarray(array, dtype=float).tofile(folder / name)
        (folder / "X.pickle").write_bytes(pickle.dumps(data.X))
        levels = data.X.select_dtypes("category").nunique().tolist() if isinstance(data.X, pd.DataFrame) else []
        settings = {"family": data.family, "alphas": shape.alphas, "folds": shape.folds, "levels": levels}
        (folder / "shape.json").write_text(json.dumps(settings))
        alphas = " ".join(map(str, shape.alphas))
        (folder / "shape.dcf").write_text(f"family: {data.family}\nalphas: {alphas}\nfolds: {shape.folds}\n")

    def excess(self) -> float:
        """By what share the objective of the fits that a worker has just saved is above the best, at worst."""
        fits = np.fromfile(self.folder / "fits").reshape(-1, self.data.matrix.shape[1] + 1)
        if len(fits) != self.lams.size:
            return math.inf
        with np.errstate(all="ignore"):
            values = objectives(self.shape, self.data, self.lams, fits)
        if (values < self.best * (1 - ACCURACY / 1000)).any() and np.isfinite(self.best).all():
            sys.exit("A solver beat enetlib's objective at the default tolerance, so the comparison is void.")
        self.best = np.fmin(self.best, values)
        return float((values / self.best).max() - 1)

    def measure(self, worker: Worker, method: str, limit: float) -> Timing:
        worker.ask(self.folder, method, "load", 0)
        path_limit = limit / max(1, self.shape.folds / 2)
        try:
            for tol in 10.0 ** -np.arange(1, 19):
                seconds = worker.ask(self.folder, method, "path", tol, path_limit)
                if seconds > path_limit:  # a first call can be slow for other reasons
                    seconds = worker.ask(self.folder, method, "path", tol, path_limit) if seconds < 0.2 else seconds
                if self.excess() <= ACCURACY:
                    path_limit = limit  # which is what has passed, if the job itself is now stopped
                    return Timing(self.fastest(worker, method, tol, limit), tol, method)
                if seconds > path_limit:
                    break
        except TimeoutError:
            seconds = path_limit
        return Timing(seconds)

    def fastest(self, worker: Worker, method: str, tol: float, limit: float = math.inf) -> float:
        """The best of up to 20 runs: at least 3, unless they pass two seconds together."""
        times: list[float] = []
        while len(times) < 20 and sum(times) < (2 if len(times) < 3 else 0.5):
            times.append(worker.ask(self.folder, method, self.job, tol, limit))
        return min(times)

    def run(self, workers: dict[str, Worker], limit: float) -> tuple[dict[str, Timing], float, float]:
        """Each solver's timing, then enetlib's time and peak memory at its default tolerance."""
        ours = workers["enetlib"]
        ours.ask(self.folder, "-", "path", TOL)
        self.excess()
        timings = {"enetlib": self.measure(ours, "-", math.inf)}
        default, memory = self.fastest(ours, "-", TOL), ours.ask(self.folder, "-", "memory", TOL)
        peers = [peer for peer in workers if peer != "enetlib"]
        entries = [(rank, peer, m) for peer in peers for rank, m in enumerate(methods(peer, self.shape, self.data))]
        for _, peer, method in sorted(entries, key=lambda entry: entry[0]):
            timing = self.measure(workers[peer], method, limit)
            timings[peer] = min(timing, timings.get(peer, timing), key=lambda t: (t.tol is None, t.seconds))
            limit = min(limit, PATIENCE * timing.seconds + 0.005) if timing.tol else limit
        # A shared machine's speed drifts, so the two whose ratio is reported are timed again, by turns.
        rival = min((peer for peer in timings if timings[peer].tol), key=lambda p: (p == "enetlib", timings[p].seconds))
        for _ in range(TURNS if timings[rival].seconds < 5 else 0):
            for solver in (rival, "enetlib"):
                best = timings[solver]
                workers[solver].ask(self.folder, best.method, "load", 0)
                seconds = self.fastest(workers[solver], best.method, best.tol)
                timings[solver] = replace(best, seconds=min(best.seconds, seconds))
            default = min(default, self.fastest(ours, "-", TOL))
        return timings, default, memory


def compare(options: argparse.Namespace, workers: dict[str, Worker]) -> None:
    peers, ratios = options.peers, {}
    header = ["Shape", "Rows x columns", *peers, "enetlib", "Speed-up", "At the default `tol`", "Speed-up"]
    print("| " + " | ".join([*header, "Memory, MB"]) + " |\n|---" + "|--:" * len(header) + "|", flush=True)
    for name in options.shapes:
        with tempfile.TemporaryDirectory() as folder:
            contest = Contest((STANDARD | FURTHER)[name], Path(folder))
            timings, default, memory = contest.run(workers, options.limit)
        rivals = [timings[peer] for peer in peers if peer in timings]
        rival = min(rivals, key=lambda t: (t.tol is None, t.seconds), default=Timing(math.nan))
        ratios[name] = rival.seconds / timings["enetlib"].seconds, rival.seconds / default
        speed_up, by_default = (f"{'' if rival.tol else '> '}{ratio:.1f}x" for ratio in ratios[name])
        cells = [name, "{:,} x {:,}".format(*contest.data.matrix.shape), *(timings.get(peer, "") for peer in peers)]
        cells += [timings["enetlib"], speed_up, milliseconds(default), by_default, f"{memory / 1e6:.1f}"]
        print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    print(
        f"\nTimes are in milliseconds, and '>' marks a run that was stopped. {platform.machine()}, {os.cpu_count()} "
        f"cores, Python {platform.python_version()}, {', '.join(f'{peer} {workers[peer].version}' for peer in peers)}."
    )
    print("\n| Speed-up | Rows | Geometric mean | Worst | At the default `tol` | Worst |\n|---|--:|--:|--:|--:|--:|")
    for group, names in GROUPS.items():
        if pairs := [ratios[name] for name in names if name in ratios]:
            figures = (f"{f(side):.1f}x" for side in zip(*pairs, strict=True) for f in (statistics.geometric_mean, min))
            print(f"| {group} | {len(pairs)} | {' | '.join(figures)} |")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("shapes", nargs="*", help=f"default: {' '.join(STANDARD)}; also: {' '.join(FURTHER)}")
    parser.add_argument("--peers", nargs="+", choices=PEERS, default=PEERS)
    parser.add_argument("--rscript", default="Rscript", help="an Rscript that has glmnet 5")
    parser.add_argument("--peer-python", default="python", help="an interpreter that has adelie and glum")
    parser.add_argument("--limit", type=float, default=12, help="seconds at most for one run of a peer (default: 12)")
    options = parser.parse_args()
    if unknown := set(options.shapes) - set(STANDARD | FURTHER):
        parser.error(f"no such shape: {', '.join(sorted(unknown))}")
    for peer, program in (("glmnet", options.rscript), ("adelie", options.peer_python), ("glum", options.peer_python)):
        if peer in options.peers and not shutil.which(program):
            parser.error(f"{program} was not found: give its path, or leave {peer} out of --peers")
    everything = not options.shapes
    options.shapes = options.shapes or list(STANDARD)
    workers = {solver: Worker(solver, options) for solver in ("enetlib", *options.peers)}
    try:
        compare(options, workers)
    finally:
        for worker in workers.values():
            worker.stop()
    if everything:
        starting.report()
        unrivalled.report()


if __name__ == "__main__":
    main()
