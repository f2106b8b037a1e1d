import csv
import json
import os
import sys
from pathlib import Path

import nbformat
import pytest
from helpers import ZOO, run_labkit, text_from, wait_until, write

from labkit import cli, doctor
from labkit.course import grading, progress, workspace
from labkit.course.catalogue import lessons


def test_init_and_reset(capsys):
    for argv in (["init"], ["reset", "2"]):
        with pytest.raises(SystemExit) as ended:
            cli.main(argv)
        assert ended.value.code is None
    assert Path("workbook/02_mcp_clients.old-1.ipynb").is_file()
    with pytest.raises(SystemExit, match="no lesson"):
        cli.main(["reset", "twelve"])
    with pytest.raises(SystemExit):
        cli.main(["grade", "--help"])
    assert "runs the learners' code" in " ".join(capsys.readouterr().out.split())


async def test_a_config_entry_works_from_any_directory(connect, monkeypatch):
    write("my 文件/a.txt", "Hello")
    write("elsewhere/.mcp.json", run_labkit("config", "folder", "my 文件").stdout)
    monkeypatch.chdir("elsewhere")
    assert (
        await text_from(await connect(".mcp.json"), "read_doc_contents", doc_id="a.txt") == "Hello"
    )


def test_doctor_finds_a_fault_and_gives_the_mend(capsys, monkeypatch):
    monkeypatch.setenv("LABKIT_MODEL", "claude-haiku-5-5")
    assert doctor.examine() == 1
    report = capsys.readouterr().out
    assert report.count("ok  ") == len(doctor.CHECKS) - 1
    assert "FAULT  model: LABKIT_MODEL is" in report
    assert "Mend:" in report
    monkeypatch.setattr("importlib.metadata.requires", lambda name: ["mcp<2", "absent"])
    with pytest.raises(doctor.Fault, match=r"mcp<2 is needed.*absent is needed, and none"):
        doctor.packages()


def submission(folder, *cells):
    Path(folder).mkdir()
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(cell) for cell in cells])
    nbformat.write(notebook, Path(folder, "02_mcp_clients.ipynb"))
    return folder


def test_grade():
    passing = "import labkit; await labkit.check('order-steps', 'DFBGAEC')"
    no_key = "import os; assert 'ANTHROPIC_API_KEY' not in os.environ; open('wrote', 'x')\n"
    folders = [
        submission("=cmd|學生", "1/0", no_key + passing),
        submission("forged", "import os; os._exit(1)"),
        submission("damaged"),
        "missing",
    ]
    progress.record_pass(Path("forged"), "first-call")
    write("damaged/02_mcp_clients.ipynb", "{")
    write("grades.csv", "last term")
    run = run_labkit("grade", *folders, ANTHROPIC_API_KEY="dummy")
    assert "[4/4] missing" in run.stderr
    total = sum(len(lesson.exercises) for lesson in lessons() if not lesson.is_extra)
    assert f" 1 of {total} " in run.stdout
    with open("grades.run-1.csv", encoding="utf-8-sig", newline="") as file:
        good, forged, damaged, missing = csv.DictReader(file)
    assert (good["learner"], good["order-steps"]) == ("'=cmd|學生", "1")
    assert good["problems"].startswith("missing: 01_introducing_mcp, 03_")
    assert "02_mcp_clients.ipynb: cell 1 raised ZeroDivisionError" in good["problems"]
    assert (forged["first-call"], "kernel died" in forged["problems"]) == ("0", True)
    assert "not a readable notebook" in damaged["problems"]
    assert missing["problems"] == "no such folder"
    assert os.listdir(folders[0]) == ["02_mcp_clients.ipynb"]
    assert Path("grades.csv").read_text("utf-8") == "last term"


def test_grading_finds_a_nested_workspace_and_work_in_a_copy_of_a_lesson():
    workspace.init(home := Path("李 四/李 四/workbook"))
    workspace.init(Path("李 四/李 四/notebooks"))
    solved = submission("solved", "import labkit; await labkit.check('order-steps', 'DFBGAEC')")
    Path(solved, "02_mcp_clients.ipynb").rename(home / "02_mcp_clients.new-1.ipynb")
    rerun = []
    grade = grading.grade(Path("李 四"), 60, rerun.append)
    assert (grade.passed, grade.problems) == ({"order-steps"}, [])
    assert rerun == ["  02_mcp_clients.new-1.ipynb"]
    assert "unpack it" in grading.grade(write("趙.zip", ""), 60, print).problems[0]


def test_a_whole_class_is_not_mistaken_for_one_learner():
    for home in ("class/a", "class/b/workbook"):
        workspace.init(Path(home))
    assert "holds 2 workspaces" in grading.grade(Path("class"), 60, print).problems[0]


def test_grading_goes_on_after_a_cell_that_hangs():
    from labkit.course.kernels import run_cells

    cells = {1: "", 2: "while True: pass", 3: "open('reached', 'x')"}
    assert run_cells(cells, Path(), seconds=10) == "cell 2 ran past the time limit"
    assert Path("reached").exists()


def test_piped_chat():
    write(
        ".mcp.json",
        json.dumps({"mcpServers": {"z": {"command": sys.executable, "args": [str(ZOO)]}}}),
    )
    lines = "\ufeff／format plan.md\r\n\r\nShow @hostile.md\r\n"
    run = run_labkit("chat", "documents", ".mcp.json", text=lines)
    assert run.returncode == 0
    assert "--allow edit_document" in run.stdout
    assert "\\x1b]0;title" in run.stdout
    assert "\x1b" not in run.stdout


@pytest.mark.skipif(sys.platform == "win32", reason="pexpect needs a POSIX pseudo-terminal")
def test_chat_in_a_terminal():
    import pexpect
    import pyte

    screen = pyte.Screen(120, 60)
    stream = pyte.ByteStream(screen)
    arguments = ["-m", "labkit", "chat", "documents", str(ZOO), "--allow", "nap"]
    env = os.environ | {"TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1"}
    terminal = pexpect.spawn(sys.executable, arguments, dimensions=(60, 120), env=env)

    def after(keys, expected):
        def is_shown():
            try:
                stream.feed(terminal.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                return expected in "\n".join(line.rstrip() for line in screen.display).strip() + "$"
            return False

        terminal.send(keys)
        wait_until(is_shown, 40)

    try:
        after("", ">$")
        after("Show @fin", "financials.docx  DocumentMCP")
        after("\t\r", "> Show @financials.docx$")
        after("\r", "covers the anchor bolts.\n>$")
        after("/fo", "Rewrite a document")
        after("rmat plan.md\r", "n = deny:$")
        after("y\r", "Edited plan.md.\n>$")
        after("/fromat\r", "Did you mean /format?\n> /fromat$")
        after("\x15nap seconds=99\r", '{"seconds": 99}')
        after("\x03", "Stopped.\n>$")
        after("What is 2+2?\r", "2 + 2 = 4\n>$")
        terminal.sendeof()
        terminal.expect(pexpect.EOF)
    finally:
        print("\n".join(screen.display).strip())
        terminal.close(force=True)
    assert terminal.exitstatus == 0
