import re
import subprocess
import sys

from helpers import ROOT, write

import labkit


def page(name):
    return (ROOT / name).read_text(encoding="utf-8")


def test_no_link_is_dead():
    for file in [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]:
        for link, anchor in re.findall(r'(?:\]\(|src=")(?!https:)([^)#"]*)#?([\w-]*)', page(file)):
            target = file.parent / link if link else file
            assert target.exists(), (file, link)
            assert not anchor or f"# {anchor}\n" in re.sub(r"(?<=\w) ", "-", page(target).lower())


def test_the_reference_has_every_public_name():
    assert [name for name in labkit.__all__ if f"labkit.{name}" not in page("docs/labkit.md")] == []


def test_the_examples_for_mcp_1_users_run():
    server, client = re.findall(r"```python\n(.*?)```", page("docs/mcp-1.md"), re.DOTALL)
    write("server.py", server)
    said = subprocess.check_output([sys.executable, write("client.py", client)], encoding="utf-8")
    assert said.startswith("True ")
    assert "There is no part 'nuts'." in said
