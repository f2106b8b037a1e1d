"""The `labkit` command. Each subcommand imports what it needs, so that the others start fast."""

import argparse
import io
import json
import shlex
import sys
from pathlib import Path

from labkit import paths
from labkit.connection.errors import ExplainedError
from labkit.course import workspace
from labkit.text import printable

Options = argparse.Namespace


def main(argv: list[str] | None = None) -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # a terminal may not have every character
            stream.reconfigure(errors="backslashreplace", line_buffering=True)
    options = _parser().parse_args(argv)
    try:
        sys.exit(options.run(options))
    except (ExplainedError, OSError) as error:
        sys.exit(f"labkit: {printable(str(error))}")
    except KeyboardInterrupt:
        sys.exit(130)


def init(options: Options) -> None:
    print(*workspace.init(options.dir), f"The course is in {options.dir.resolve()}", sep="\n")


def start(options: Options) -> None:
    from labkit.lab import run_jupyterlab

    init(options)
    run_jupyterlab(options.dir.resolve(), options.port, open_browser=not options.no_browser)


def reset(options: Options) -> None:
    print(*workspace.reset(options.dir or paths.workspace(), options.lesson), sep="\n")


def chat(options: Options) -> int:
    from labkit.terminal import run_chat

    words = iter(options.targets or ["documents"])
    targets = [[w, next(words, ".")] if w == "folder" else _as_target(w) for w in words]
    return run_chat(targets, "all" if "all" in options.allow else options.allow)


def config(options: Options) -> None:
    from labkit.connection.config import entry_for
    from labkit.connection.targets import resolve

    target = (
        [options.target, *options.arguments] if options.arguments else _as_target(options.target)
    )
    print(json.dumps(entry_for(resolve(target)), indent=2))


def _as_target(word: str) -> str | list[str]:
    """One quoted word may be a whole command line."""
    if " " not in word or Path(word.partition("#")[0]).exists():
        return word
    try:
        return [part.strip('"') for part in shlex.split(word, posix=sys.platform != "win32")]
    except ValueError:
        return word


def grade(options: Options) -> None:
    from labkit.course import grading
    from labkit.course.saving import unused_name

    def say(line: str) -> None:
        print(printable(line), file=sys.stderr)

    output = options.csv or Path("grades.csv")
    output = unused_name(output, "run") if output.exists() else output
    grades: list[grading.Grade] = []
    grading.write_csv(grades, output)  # a path that cannot be written should fail now
    for number, folder in enumerate(options.dirs, 1):
        say(f"[{number}/{len(options.dirs)}] {folder}")
        grades.append(grading.grade(folder, options.time_limit, say))
        grading.write_csv(grades, output)
    print(_table(grading.summary(grades)), f"\nWrote {output}", sep="\n")


def _table(rows: list[list[str]]) -> str:
    from prompt_toolkit.utils import get_cwidth  # a Chinese character takes two columns

    rows = [[printable(cell) for cell in row] for row in rows]
    widths = [max(map(get_cwidth, column)) + 2 for column in zip(*rows, strict=True)]
    padded = (
        (cell + " " * (width - get_cwidth(cell)) for cell, width in zip(row, widths, strict=True))
        for row in rows
    )
    return "\n".join("".join(row).rstrip() for row in padded)


def doctor(options: Options) -> int:
    from labkit.doctor import examine

    return examine()


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(prog="labkit", description="The MCP Workbook's helper.")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    parsers = {}
    for run, about in [
        (start, "Create or refresh your copy of the course, and open it in JupyterLab."),
        (init, "Create or refresh your copy of the course. Your edits are kept."),
        (reset, "Make a clean copy of one lesson. Your version is kept beside it."),
        (chat, "Chat with a model and MCP servers in this terminal."),
        (grade, "Rerun learners' notebooks and report what passes. This runs the learners' code, "
                "with your permissions: use a container or a spare account."),
        (config, "Print the .mcp.json entry that lets another host start a server."),
        (doctor, "Check the set-up, and say how to mend each fault."),
    ]:  # fmt: skip
        parsers[run.__name__] = commands.add_parser(run.__name__, help=about, description=about)
        parsers[run.__name__].set_defaults(run=run)

    for name in ("start", "init"):
        parsers[name].add_argument(
            "dir", nargs="?", type=Path, default=_default_dir(), help="default: workbook"
        )
    add = parsers["start"].add_argument
    add("--no-browser", action="store_true", help="only print the address")
    add("--port", type=int, help="default: 8888, or the next free one")
    add = parsers["reset"].add_argument
    add("lesson", help="a number such as 4, or a notebook's name")
    add("--dir", type=Path, help="the workspace, if you are not in or just above it")
    add = parsers["chat"].add_argument
    add("targets", nargs="*", metavar="TARGET", help=f"{_TARGET}, .mcp.json, or: folder DIR")
    add("--allow", action="append", default=[], metavar="TOOL", help="run it unasked; or: all")
    add = parsers["grade"].add_argument
    add("dirs", nargs="+", type=Path, metavar="DIR", help="one learner's workspace each")
    add("--csv", type=Path, metavar="FILE", help="default: grades.csv; never overwritten")
    add("--time-limit", type=float, default=120, metavar="SECONDS", help="a notebook (default 120)")
    add = parsers["config"].add_argument
    add("target", metavar="TARGET", help=_TARGET)
    add("arguments", nargs=argparse.REMAINDER, help="the server's own arguments")
    return parser


_TARGET = "a bundled server's name, a .py file, a URL, a quoted command"


def _default_dir() -> Path:
    """Inside a workspace, that one, so that no second copy appears within it."""
    found = paths.workspace()
    return found if (found / paths.MANIFEST).is_file() else paths.DEFAULT_WORKSPACE
