"""The document server over a folder of real files: python folder.py FOLDER

The tools, resources and prompts are those of documents.py. Only the place where the text comes
from is different. Edits stay in memory, and no file is ever written.
"""

import argparse
import os
import stat
import sys
from collections.abc import Iterator, MutableMapping
from pathlib import Path

import documents
from file_text import READERS, read_text


def is_hidden(name: str) -> bool:
    return name.startswith((".", "~$"))  # ~$ marks Word's lock files


def is_marked_hidden(path: Path | os.DirEntry[str]) -> bool:
    """Windows hides a file with an attribute, not with its name."""
    return sys.platform == "win32" and bool(
        path.stat().st_file_attributes & stat.FILE_ATTRIBUTE_HIDDEN
    )


class Folder(MutableMapping[str, str]):
    """A dict from id to text, in which a file is read only when it is asked for."""

    def __init__(self, root: Path) -> None:
        self.root = root.resolve()
        self.edits: dict[str, str] = {}

    def locate(self, doc_id: str) -> Path | None:
        """The file for an id, unless it is hidden or outside the folder once links are followed."""
        # Each file has one id, so that an edit is found again.
        if "\\" in doc_id or any(not part or is_hidden(part) for part in doc_id.split("/")):
            return None
        try:
            path = (self.root / doc_id).resolve()
            inside = path.relative_to(self.root)
            steps = [self.root / step for step in (inside, *inside.parents[:-1])]
            hidden = any(is_hidden(step.name) or is_marked_hidden(step) for step in steps)
            return path if path.is_file() and not hidden else None
        except (OSError, ValueError, RuntimeError):
            return None

    def __contains__(self, doc_id: object) -> bool:
        return isinstance(doc_id, str) and self.locate(doc_id) is not None

    def __getitem__(self, doc_id: str) -> str:
        if doc_id in self.edits:
            return self.edits[doc_id]
        if (path := self.locate(doc_id)) is None:
            raise KeyError(doc_id)
        return read_text(path)

    def __setitem__(self, doc_id: str, text: str) -> None:
        self.edits[doc_id] = text

    def __delitem__(self, doc_id: str) -> None:
        raise TypeError("This server never deletes a file.")

    def __iter__(self) -> Iterator[str]:
        return self._ids_under("")

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def _ids_under(self, prefix: str) -> Iterator[str]:
        try:
            entries = sorted(os.scandir(self.root / prefix), key=lambda entry: entry.name)
        except OSError as error:
            print(f"Left out: {error}", file=sys.stderr)
            return
        for entry in entries:
            doc_id = prefix + entry.name
            if is_hidden(entry.name) or is_marked_hidden(entry):
                continue
            if any("\ud800" <= character <= "\udfff" for character in entry.name):
                print(f"Left out, because its name is not Unicode: {doc_id!a}", file=sys.stderr)
            elif entry.is_dir(follow_symlinks=False):
                yield from self._ids_under(f"{doc_id}/")
            elif os.path.splitext(entry.name)[1].lower() in READERS and (
                entry.is_file(follow_symlinks=False) or doc_id in self
            ):
                yield doc_id


def main() -> None:
    parser = argparse.ArgumentParser(description="Serve the documents in a folder over MCP.")
    parser.add_argument("folder", type=lambda name: Path(name).expanduser())
    root = parser.parse_args().folder
    if not root.is_dir():
        parser.error(f"there is no folder {root.resolve()}")
    documents.docs = Folder(root)
    documents.mcp.run()


if __name__ == "__main__":
    main()
