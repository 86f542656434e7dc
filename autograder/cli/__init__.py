"""The `enet-course` command. Each subcommand is the `command` of the module with its name."""

import importlib
import io
import sys
from typing import Any

import click

from ..support.errors import CourseError
from ..support.machine import collect_seldom

AUDIENCES = {
    "For anyone": ("demo", "book", "practice"),
    "For students": ("check",),
    "For instructors (all but init run inside the course folder)": (
        *("init", "roster", "questions", "release", "keys", "paper", "quiz"),
        *("grade", "mark", "accept", "enter", "export", "status", "gradescope"),
    ),
}


class Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [name for names in AUDIENCES.values() for name in names]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        return importlib.import_module(f"{__name__}.{cmd_name}").command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        for audience, names in AUDIENCES.items():
            commands = {name: self.get_command(ctx, name) for name in names}
            with formatter.section(audience):
                formatter.write_dl([(name, c.get_short_help_str(90)) for name, c in commands.items() if c])

    def main(self, *arguments: Any, **options: Any) -> Any:
        # A pipe on Windows is in the machine's code page, which cannot hold every student's name.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        return super().main(*arguments, **options)

    def invoke(self, ctx: click.Context) -> object:
        try:
            return super().invoke(ctx)
        except CourseError as error:
            raise click.ClickException(str(error)) from error
        except BrokenPipeError:
            raise  # click ends quietly on these
        except OSError as error:
            cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
            raise click.ClickException(cause) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="enet-course")
def main() -> None:
    """A course on the elastic net: read the book, practise, and set and grade the assignments."""
    # jsonschema spends a second building this optional grammar on import, for a format that notebooks do not use.
    sys.modules.setdefault("rfc3987_syntax", None)  # type: ignore[arg-type]
    collect_seldom()
