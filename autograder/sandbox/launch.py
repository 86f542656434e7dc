"""The program that a runner starts: one student's process, or on Linux a warm parent that forks one per notebook."""

import ctypes
import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import cache, partial
from pathlib import Path
from threading import Thread
from typing import Any, NoReturn

import psutil

from . import folder
from .steps import MAX_MESSAGE, MB, Limits
from .student import StudentProcess

ONLY_FOR_STARTING = ("PATH", "LD_LIBRARY_PATH", "PYTHONUSERBASE", "XDG_CACHE_HOME", "NUMBA_CACHE_DIR")


def main() -> None:
    settings = json.loads(sys.argv.pop())
    requests, replies = os.dup(0), os.dup(1)
    nowhere = os.open(os.devnull, os.O_RDWR)
    for standard in (0, 1):
        os.dup2(nowhere, standard)
    limits = Limits(**settings["limits"])
    if settings["fork"]:
        _be_warm_parent(socket.socket(fileno=requests), limits, settings)
    else:
        Thread(target=_end_with, args=[psutil.Process(settings["runner"])], daemon=True).start()
        student = StudentProcess(limits)
        student.preload(settings["preload"])
        os.dup2(nowhere, 2)
        student.serve(requests, replies, settings["work"])
    os._exit(0)


def _end_with(runner: psutil.Process) -> None:
    runner.wait()
    os._exit(1)


def _be_warm_parent(control: socket.socket, limits: Limits, settings: dict[str, Any]) -> None:
    """Fork a child for each message with a pair of pipes, and kill it when told to or when the runner is gone."""
    student, children = StudentProcess(limits), set()

    @cache
    def confinements(work: str) -> list[Callable[[], None]]:
        steps: list[Callable[[], None]] = [partial(_set_resource_limits, limits)]
        if settings["account"]:
            steps.append(partial(_become, settings["account"], Path(work)))
        # A change of account unties a process from its parent, and the guards forbid tying it.
        steps.append(partial(_die_with, os.getpid()))
        if settings["confined"] or settings["account"]:
            from .guards import Guards

            guards = Guards(Path(work), map(Path, settings["hide"]), use_landlock=settings["confined"])
            steps += [partial(_leave_home, work), guards.apply]
        return steps

    student.preload([])
    with suppress(ConnectionError):
        while (received := socket.recv_fds(control, MAX_MESSAGE, 2))[0]:
            message, pipes = json.loads(received[0]), received[1]
            if pipes:
                student.preload(message["preload"])
                prepared = confinements(message["work"])
                children.add(child := os.fork() or _be_child(student, pipes, message["work"], prepared))
                for pipe in pipes:
                    os.close(pipe)
            else:
                children.remove(child := message["end"])
                _kill(child)
            control.send(str(child).encode())
    for child in children:
        _kill(child)
    folder.empty(Path.cwd())
    Path.cwd().rmdir()


def _kill(child: int) -> None:
    os.kill(child, signal.SIGKILL)
    with suppress(ProcessLookupError):
        os.killpg(child, signal.SIGKILL)  # what an unconfined notebook started
    os.waitpid(child, 0)


def _leave_home(work: str) -> None:
    os.environ["HOME"] = work
    for name in ONLY_FOR_STARTING:
        os.environ.pop(name, None)


def _set_resource_limits(limits: Limits) -> None:
    import resource

    wanted = {
        resource.RLIMIT_AS: psutil.Process().memory_info().vms + limits.memory_mb * MB,
        resource.RLIMIT_FSIZE: limits.disk_mb * MB,
        resource.RLIMIT_NOFILE: 256,
        resource.RLIMIT_CORE: 1,  # unlike 0, this also keeps a crash from the system's crash reporter
    }
    for kind, limit in wanted.items():
        ceiling = resource.getrlimit(kind)[1]
        allowed = limit if ceiling == resource.RLIM_INFINITY else min(limit, ceiling)
        resource.setrlimit(kind, (allowed, allowed))


def _be_child(student: StudentProcess, pipes: list[int], work: str, confinements: list[Callable[[], None]]) -> NoReturn:
    requests, replies = pipes
    try:
        os.setsid()
        inherited = [int(path.name) for path in Path("/proc/self/fd").iterdir()]
        nowhere = os.open(os.devnull, os.O_RDWR)
        for confine in confinements:
            confine()
        # Overwritten and not closed, so that an object which still holds the number harms no new file.
        for descriptor in set(inherited) - {requests, replies, nowhere}:
            os.dup2(nowhere, descriptor)
        student.serve(requests, replies, work)
    except Exception as error:
        os.write(2, f"{error}\n".encode())
    finally:
        os._exit(0)


def _become(account: int, work: Path) -> None:
    for path in (work, *work.rglob("*")):
        os.chown(path, account, account)
    os.setgroups([])
    os.setgid(account)
    os.setuid(account)


def _die_with(parent: int) -> None:
    set_parent_death_signal = 1
    if ctypes.CDLL(None).prctl(set_parent_death_signal, ctypes.c_ulong(signal.SIGKILL)) or os.getppid() != parent:
        raise OSError("it could not be tied to its parent")
