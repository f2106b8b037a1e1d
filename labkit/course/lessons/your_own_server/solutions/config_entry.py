import sys
from pathlib import Path


def config_entry(script, folder):
    # The host has its own working directory and its own PATH, so nothing may depend on yours.
    return {
        "command": sys.executable,
        "args": [str(Path(script).resolve()), str(Path(folder).resolve())],
    }
