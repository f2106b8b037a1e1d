import contextlib
import os
import sys
from pathlib import Path
from typing import Any

from labkit import paths
from labkit.course.trial import Trial, brief, expect, text_of, word


async def safe_path(trial: Trial, locate: Any) -> None:
    """Nothing outside the folder, and nothing hidden inside it, gets past your function."""
    base, file = trial.folder(), f"{word()}.md"
    root, secret = base / "docs", base / "docs-private" / file
    for path in (root / file, root / "sub" / file, root / ".env", root / ".git" / file, secret):
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch()
    for name in (file, f"sub/{file}"):
        trial.tried = f"Asked for `{name}`, which is in the folder."
        got = await trial.call(locate, root, name)
        expect(got and Path(got) == root / name, f"It returned {brief(got)}, not the file's path.")
    refused = {
        f"../docs-private/{file}": "is outside the folder",
        str(secret): "is an absolute path outside the folder",
        ".env": "is hidden",
        f".git/{file}": "is in a hidden folder",
    }
    with contextlib.suppress(OSError):  # Windows lets few users make links
        (root / "link.md").symlink_to(secret)
        refused["link.md"] = "is a link to a file outside the folder"
    for name, reason in refused.items():
        trial.tried = f"Asked for `{name}`, which {reason}."
        expect(await trial.call(locate, root, name) is None, "It returned a path, not None.")


async def config_entry(trial: Trial, make_entry: Any) -> None:
    """Your entry starts the server, and nothing in it depends on the directory."""
    folder, name = trial.folder(inside="."), f"{word()}.txt"
    (folder / name).touch()
    trial.tried = "Asked for an entry for the folder server, giving the folder as a relative path."
    entry = await trial.call(make_entry, str(paths.server_path("folder")), os.path.relpath(folder))
    has_keys = (
        isinstance(entry, dict) and isinstance(entry.get("args"), list) and "command" in entry
    )
    expect(has_keys, f"It returned {brief(entry)}. It needs `command`, and a list of `args`.")
    words = [entry["command"], *entry["args"]]
    expect(all(isinstance(each, str) for each in words), "JSON has no `Path`. Use `str(...)`.")
    expect(os.path.isabs(words[0]), f"On the host's PATH, `{words[0]}` may be another program.")
    is_resolved = words[0] != sys.executable and words[0] == os.path.realpath(sys.executable)
    expect(not is_resolved, "Leave `sys.executable` as it is: resolved, it leaves its environment.")
    for each in words[1:]:
        is_relative = os.path.exists(each) and not os.path.isabs(each)
        expect(not is_relative, f"`{each}` is relative, and the host starts in another directory.")
    trial.tried = "Started the server from your entry, and listed its documents."
    listed = text_of(await (await trial.start(words)).read_resource("docs://documents"))
    expect(name in listed, f"It serves {brief(listed)}, which is not the folder that was given.")
