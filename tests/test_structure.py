import ast
import subprocess
import sys

from helpers import ROOT

# A module may import from its own layer and from those after it.
LAYERS = [
    {"__init__", "__main__", "cli", "doctor", "lab", "terminal", "widgets"},
    {"course"},
    {"host"},
    {"connection"},
    {"paths", "text"},
]


def imports_of(file):
    for node in ast.walk(ast.parse(file.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def layer_of(name):
    return next(depth for depth, names in enumerate(LAYERS) if name in names)


def test_imports_run_one_way():
    for file in (ROOT / "labkit").rglob("*.py"):
        part = file.relative_to(ROOT / "labkit").parts[0].removesuffix(".py")
        for name in imports_of(file):
            package, *inside = name.split(".")
            if package == "labkit" and inside:
                assert layer_of(inside[0]) >= layer_of(part), (file, name)
            assert package not in ("ipywidgets", "anywidget") or part == "widgets", (file, name)
            assert package != "mcp" or not any(n.startswith("_") for n in inside), (file, name)


def test_the_servers_stand_alone():
    for file in (ROOT / "servers").glob("*.py"):
        assert not any(name.startswith("labkit") for name in imports_of(file))


def test_importing_labkit_loads_nothing_heavy():
    code = "import labkit, sys; sys.exit(bool({'mcp', 'anthropic', 'IPython'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
