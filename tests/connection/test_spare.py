"""A server in the spare interpreter must not be able to tell."""

import asyncio
import subprocess

import psutil
from helpers import eventually, is_running, small_server, text_from, write

from labkit.connection import launcher
from labkit.connection.targets import resolve

PROBE = """\
import os, sys, __main__, beside
sys.stderr.reconfigure(encoding="utf-8", errors="backslashreplace")
print(sys.argv, os.getcwd(), sorted(os.environ.items()), sys.path, file=sys.stderr)
print(__name__, __file__, __spec__, __main__.__dict__ is globals(), beside.X, file=sys.stderr)
print("labkit" in sys.modules, file=sys.stderr)
def fail():
    raise KeyError("x")
fail()
"""


async def spare_pid():
    program = resolve(write("empty.py", ""))
    launcher.launch(program).stop()
    await eventually(lambda: launcher._spare)
    return launcher._spare[0].pid


async def test_it_acts_like_python_itself():
    write("my 伺服器/beside.py", "X = 1")
    program = resolve([write("my 伺服器/probe.py", PROBE), "two words", "--flag"])
    pid = await spare_pid()
    process = launcher.launch(program)
    assert process.pid == pid
    assert process.wait(30)
    plain = subprocess.run(program.argv, capture_output=True, env=launcher.server_environment())
    assert process.stderr.text() == plain.stderr.decode("utf-8").replace("\r\n", "\n")
    assert process.exit_code == plain.returncode == 1
    process.stop()


async def test_a_file_beside_the_server_wins_over_a_module_that_is_already_loaded():
    write("pydantic.py", "print('mine', file=__import__('sys').stderr)")
    await spare_pid()
    process = launcher.launch(resolve(write("user.py", "import pydantic")))
    assert process.wait(30)
    assert process.stderr.text().strip() == "mine"
    process.stop()


async def test_a_quick_edit_to_a_module_beside_the_server_is_seen(connect):
    write("beside.py", "X = 'a'")
    client = await connect(small_server("import beside", "return beside.X"))
    assert await text_from(client) == "a"
    write("beside.py", "X = 'b'")
    await client.restart()
    assert await text_from(client) == "b"


async def test_there_is_one_spare_at_most():
    def running():
        return {child.pid for child in psutil.Process().children() if is_running(child.pid)}

    spare = await spare_pid()
    others = running() - {spare}
    for _ in range(3):
        launcher.launch(resolve("empty.py")).stop()
    await asyncio.sleep(0.5)
    await eventually(lambda: launcher._spare and running() - others == {launcher._spare[0].pid})
