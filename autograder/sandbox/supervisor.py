"""Hold one student's process to its limits, from outside it."""

import json
import secrets
import signal
import sys
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Thread
from typing import Any

import psutil
from pydantic_core import to_json

from ..support.errors import CourseError
from . import folder
from .replies import Reply
from .steps import MB, Connection, Limits, StepStatus

POLL_SECONDS = 0.02
LINUX = sys.platform == "linux"


@dataclass(frozen=True)
class Response:
    """How a request ended. With no reply, the process is gone. `detail` completes "It ..."."""

    status: StepStatus
    detail: str = ""
    reply: Reply | None = None


class Supervisor:
    """Sends requests to one process and watches it while it works. `cpu` and `waited` are its totals so far."""

    def __init__(self, connection: Connection, work: Path, limits: Limits) -> None:
        self._connection, self._work, self._limits = connection, work, limits
        greeting = connection.replies.readline()
        self._outbox: SimpleQueue[bytes | None] = SimpleQueue()
        self._inbox: SimpleQueue[bytes] = SimpleQueue()
        # Pipes have no portable timeout, and the process may stop reading or writing at any moment.
        Thread(target=self._carry, daemon=True).start()
        self.alive = True
        if not greeting:
            self.stop()
            raise CourseError(f"Cannot start a process for a notebook: {connection.last_error()}")
        self._process = psutil.Process(json.loads(greeting)["pid"])
        self._memory_at_start = self._memory()
        self._cpu_at_start = self._cpu_now()
        self.cpu = self.waited = self._next_reading = 0.0
        self._threads = self._process.num_threads()
        self._not_on_disk = self._written()

    def _carry(self) -> None:
        longest = int(self._limits.cell_output_mb * MB) + 8 * self._limits.cell_text + 4 * MB
        with suppress(OSError), self._connection.requests as requests, self._connection.replies as replies:
            while request := self._outbox.get():
                requests.write(request)
                requests.flush()
                self._inbox.put(replies.readline(longest))
        self._inbox.put(b"")

    def stop(self) -> None:
        if self.alive:
            self.alive = False
            self._outbox.put(None)
            self._connection.end()

    def ask(self, request: dict[str, Any], cpu_seconds: float, wait_seconds: float) -> Response:
        label = secrets.token_hex(8)
        self._outbox.put(to_json({"id": label, **request}) + b"\n")  # quicker than json on a matrix
        try:
            runs_code = "source" in request or "args" in request["requested"][0]
            response = self._watch(label, cpu_seconds, wait_seconds, runs_code)
        except (psutil.NoSuchProcess, psutil.AccessDenied, ValueError):
            response = Response("died", "ended or crashed the Python process")
        if response.reply is None:
            self.stop()
        return response

    def _watch(self, label: str, cpu_seconds: float, wait_seconds: float, runs_code: bool) -> Response:
        cpu_deadline, wait_deadline = self.cpu + cpu_seconds, self.waited + wait_seconds
        threads_before = self._threads
        overrun: Response | None = None
        while True:
            line = self._poll()
            reply = None if line is None else Reply.model_validate_json(line)
            if reply and reply.id != label:
                raise ValueError("a reply to another request")
            self._not_on_disk += len(line or b"")
            if (runs_code or not reply) and (excess := self._excess(finished=reply is not None)):
                return overrun or excess
            if reply and overrun:
                # A thread that the step left running would use up the time of the steps after it.
                return overrun if self._threads > threads_before else Response(overrun.status, overrun.detail, reply)
            if reply:
                return Response(reply.status, self._out_of_memory if reply.status == "memory_limit" else "", reply)
            if self.cpu > cpu_deadline or self.waited > wait_deadline:
                if overrun:
                    return overrun
                if self.cpu > cpu_deadline:
                    overrun = Response("cpu_limit", f"used more than {cpu_seconds:g} seconds of CPU time")
                else:
                    overrun = Response("wall_limit", f"waited for more than {wait_seconds:g} seconds")
                if sys.platform == "win32":
                    return overrun
                self._process.send_signal(signal.SIGUSR1)
                cpu_deadline = self.cpu + self._limits.grace_seconds
                wait_deadline = self.waited + self._limits.grace_seconds

    def _poll(self) -> bytes | None:
        """Wait briefly for a reply, and bring the clocks up to date."""
        started, cpu_before = time.monotonic(), self.cpu
        line = None
        with suppress(Empty):
            line = self._inbox.get(timeout=POLL_SECONDS)
        # Most replies come sooner than the CPU clock ticks, and reading it each time would cost as much as they do.
        if line is None or time.monotonic() > self._next_reading:
            self.cpu = self._cpu_now() - self._cpu_at_start
            self._next_reading = time.monotonic() + POLL_SECONDS / 2
        # Time spent queueing for a busy processor is not the student's waiting.
        if line is None and self.cpu == cpu_before and not (LINUX and self._process.status() == psutil.STATUS_RUNNING):
            self.waited += min(time.monotonic() - started, 2 * POLL_SECONDS)
        return line

    def _cpu_now(self) -> float:
        return sum(self._process.cpu_times()[:4])  # user and system, its own and its finished children's

    def _memory(self) -> int:
        memory = self._process.memory_info()
        return memory.vms if LINUX else memory.rss

    @property
    def _out_of_memory(self) -> str:
        return f"ran out of memory (the limit is {self._limits.memory_mb:,} MB)"

    def _excess(self, *, finished: bool) -> Response | None:
        limits = self._limits
        # A step that leaves memory nearly full would make the innocent steps after it fail.
        if self._memory() - self._memory_at_start > limits.memory_mb * MB * (0.75 if finished else 1):
            return Response("memory_limit", self._out_of_memory)
        self._threads = self._process.num_threads()
        if self._threads > limits.threads:
            return Response("died", f"started more than {limits.threads} threads")
        size = limits.disk_mb * MB
        if self._written() - self._not_on_disk >= size or not folder.is_within(self._work, size, limits.files):
            return Response("disk_limit", f"wrote more than {limits.disk_mb} MB or {limits.files:,} files")
        return None

    def _written(self) -> int:
        """Bytes written so far, which unlike the folder's size counts files that are deleted but still open."""
        if not LINUX or not hasattr(self._process, "io_counters"):
            return 0
        try:
            counters = self._process.io_counters()
        except (psutil.AccessDenied, ValueError, RuntimeError):  # a container may hide the counters, or lack some
            return 0
        return max(counters.write_chars, counters.write_bytes)
