"""enet-course keys"""

import click


@click.command("keys")
@click.argument("assignments", nargs=-1, metavar="[ASSIGNMENT]...")
def command(assignments: tuple[str, ...]) -> None:
    """Regenerate the answer keys, and report which answers changed.

    With no ASSIGNMENT, every released one. keys/ASSIGNMENT/ gets a solved notebook for each student,
    answers.csv, and index.html, the printable key with its working.
    """
    from ..course import Course
    from ..publishing.keys import write_each_key
    from ..support.errors import CourseError

    course = Course.find()
    names = course.assignments(assignments) if assignments else course.released_assignments()
    if not names:
        raise CourseError("nothing is released yet; run 'enet-course release' first")
    for report in write_each_key(course, names):
        unchanged = "" if report.is_first or report.changes else "; no answer changed"
        click.echo(f"{report.folder.relative_to(course.root) / 'index.html'}: {report.students} students{unchanged}")
        for (question, part), changes in report.changes.items():
            first = changes[0]
            click.echo(
                f"  changed: {question}, {part}, for {len(changes)} student(s); "
                f"{first.student_id}: {first.before} -> {first.after}"
            )
        if report.changes:
            click.echo(f"  To update any marks: enet-course grade {report.folder.name}")
        for warning in report.warnings:
            click.echo(f"  note: {warning}")
