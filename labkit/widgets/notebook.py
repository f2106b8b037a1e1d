"""What labkit adds to IPython: the `%%savefile` magic, and cards for its own results."""

from functools import cache
from pathlib import Path

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell

from labkit.course.saving import save_cell


def add_magic(shell: InteractiveShell) -> None:
    shell.register_magic_function(savefile, "cell")


def savefile(line: str, cell: str) -> None:
    """Save the cell as a file. Unlike %%writefile, it keeps edits that were made in an editor."""
    if not (name := line.strip().strip("\"'")):
        raise UsageError("Name the file, as in: %%savefile my_server.py")
    if Path(name).name == "mcp.py":
        raise UsageError("A file named mcp.py would hide the mcp package. Choose another name.")
    try:
        print(save_cell(Path(name), cell))
    except OSError as error:
        raise UsageError(f"Cannot save {name}: {error.strerror}.") from None


@cache
def add_cards(shell: InteractiveShell) -> None:
    """Imported here, because `import labkit` alone should not load the SDK."""
    from mcp import MCPError, types

    from labkit.widgets import outputs

    if shell.display_formatter:
        formatter = shell.display_formatter.mimebundle_formatter
        formatter.for_type(types.Result, outputs.for_call)
        formatter.for_type(MCPError, outputs.for_call)
        # IPython has a text form of its own for exceptions, which would win over the card's.
        shell.display_formatter.formatters["text/plain"].for_type(MCPError, outputs.print_error)
        formatter.for_type_by_name("labkit.host.steps", "Turn", outputs.for_turn)
        formatter.for_type_by_name("labkit.course.checking", "Verdict", outputs.for_verdict)
