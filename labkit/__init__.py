"""The MCP Workbook's helper: it keeps servers alive, draws what happened, and checks work.

Each name is imported on first use, so `import labkit` is instant.
"""

import importlib
import importlib.util
import sys
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from labkit.connection.client import connect as connect
    from labkit.connection.errors import ServerError as ServerError
    from labkit.connection.serving import serve as serve
    from labkit.course.checking import check as check
    from labkit.course.help import hint as hint
    from labkit.course.help import solution as solution
    from labkit.host.models import model as model
    from labkit.paths import server_path as server_path
    from labkit.widgets.chat import Chat as Chat
    from labkit.widgets.course_map import progress as progress
    from labkit.widgets.diagram import Diagram as Diagram
    from labkit.widgets.inspector import Inspector as Inspector
    from labkit.widgets.quiz import Quiz as Quiz

_HOMES = {
    "connect": "connection.client",
    "ServerError": "connection.errors",
    "serve": "connection.serving",
    "check": "course.checking",
    "hint": "course.help",
    "solution": "course.help",
    "model": "host.models",
    "server_path": "paths",
    "Chat": "widgets.chat",
    "progress": "widgets.course_map",
    "Diagram": "widgets.diagram",
    "Inspector": "widgets.inspector",
    "Quiz": "widgets.quiz",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"labkit has no {name!r}. It has: {', '.join(_HOMES)}.")
    sdk = importlib.util.find_spec("mcp")
    if sdk and sdk.submodule_search_locations is None:
        raise ImportError(f"{sdk.origin} hides the mcp package. Rename it and restart the kernel.")
    if _shell:
        notebook.add_cards(_shell)
    return getattr(importlib.import_module(f"labkit.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


_shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
if _shell:
    from labkit.widgets import notebook

    notebook.add_magic(_shell)
