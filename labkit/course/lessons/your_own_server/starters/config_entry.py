import sys
from pathlib import Path


def config_entry(script, folder):
    raise NotImplementedError
