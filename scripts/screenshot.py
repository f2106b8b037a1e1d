"""Takes the README's screenshot: uv run python scripts/screenshot.py"""

import tempfile
from pathlib import Path

from browser import open_lab

PICTURE = Path(__file__).parent.parent / "docs" / "chat.png"


def main() -> None:
    with tempfile.TemporaryDirectory() as home, open_lab(Path(home)) as lab:
        lab.page.set_viewport_size({"width": 1100, "height": 1200})
        lab.run('import labkit\n\nlabkit.Chat(await labkit.connect("documents"), allow="all")')
        box = lab.view().get_by_label("Message")
        box.fill('Replace "78 percent" with "81 percent" in @report.pdf ')
        box.press("Enter")
        lab.view().get_by_text("This turn as a diagram").wait_for()
        box.press_sequentially("Compare it with @p")
        lab.view().get_by_role("option").first.wait_for()
        lab.page.wait_for_timeout(500)
        lab.page.locator(".jp-Cell").first.screenshot(path=PICTURE)


if __name__ == "__main__":
    main()
