"""Finds the few lines that matter in the Python tracebacks on a server's stderr."""

import re
import sysconfig
from dataclasses import dataclass
from pathlib import Path

_GROUP_MARGIN = re.compile(r"^ *[|+] ?", re.MULTILINE)
_FRAME = re.compile(r'\s*File "(.+)", line (\d+)')
_ERROR = re.compile(r"\s*(?:[A-Za-z_]\w*\.)*([A-Z]\w*)(:.*)?")
_ERROR_NAME = re.compile(r"Error$|Exception$|Interrupt$")
_WRAPPERS = ("ExceptionGroup", "UnexpectedToolError", "UnexpectedResourceError")
_LIBRARY = ("site-packages", "dist-packages", sysconfig.get_path("stdlib"), "<frozen", "spare.py")


@dataclass
class Crash:
    error: str
    place: str = ""  # the last line of the author's own code that ran

    def __str__(self) -> str:
        return f"{self.place}\n{self.error}".strip()


def is_library(file: str) -> bool:
    return any(mark in file for mark in _LIBRARY)


def find_crash(stderr: str) -> Crash | None:
    """The last error that passed through the author's code, or else the last error."""
    crashes: list[Crash] = []
    place, in_traceback = "", False
    lines = _GROUP_MARGIN.sub("", stderr).splitlines()
    for number, line in enumerate(lines):
        if frame := _FRAME.match(line):
            in_traceback = True
            if not is_library(frame[1]):
                place = f"{_shortened(frame[1])}, line {frame[2]}"
                source = "".join(lines[number + 1 : number + 2])
                place += f"\n    {source.strip()}" if source.startswith("    ") else ""
        elif (error := _ERROR.fullmatch(line.rstrip())) and (
            # An indented line is source code, unless a log handler indented everything.
            _ERROR_NAME.search(error[1]) or (in_traceback and not line[0].isspace())
        ):
            if error[1] not in _WRAPPERS:
                crashes.append(Crash(error[1] + (error[2] or "") + _rest(lines, number), place))
                place = ""
            in_traceback = False
    placed = [crash for crash in crashes if crash.place]
    return (placed or crashes)[-1] if crashes else None


def _rest(lines: list[str], number: int) -> str:
    """The next lines of an error message that has several."""
    rest = ""
    for line in lines[number + 1 : number + 4]:
        if not line.strip() or line.startswith(("---", "Traceback")):
            break
        # Where `rich` is installed, the SDK logs through it, which indents and wraps every line.
        rest += f" {line.strip()}" if lines[number].startswith(" ") else f"\n{line.rstrip()}"
    return rest


def _shortened(file: str) -> str:
    path = Path(file)
    return str(path.relative_to(Path.cwd())) if path.is_relative_to(Path.cwd()) else file
