import sys
import time

import psutil
import pytest
from helpers import ZOO, is_running, wait_until, write
from jupyter_client.kernelspec import KernelSpecManager
from jupyter_client.manager import KernelManager


class Kernel:
    def __init__(self, folder):
        self.manager = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
        self.manager.start_kernel(cwd=str(folder))
        self.client = self.manager.blocking_client()
        self.client.start_channels()
        self.client.wait_for_ready(60)
        self.run(f"import labkit; ZOO = {str(ZOO)!r}")

    def run(self, code):
        """The content of the cell's last output."""
        outputs = [{}]

        def keep(message):
            if message["msg_type"] in ("execute_result", "display_data", "error", "stream"):
                outputs.append(message["content"])

        self.client.execute_interactive(code, output_hook=keep, timeout=60, stop_on_error=False)
        return outputs[-1]

    def interrupt(self, code, started):
        request = self.client.execute(code, stop_on_error=False)
        wait_until(started)
        time.sleep(0.2)
        self.manager.interrupt_kernel()
        reply = self.client.get_shell_msg(timeout=10)
        assert (reply["parent_header"]["msg_id"], reply["content"]["status"]) == (request, "error")

    def children(self):
        return psutil.Process(self.manager.provisioner.pid).children(recursive=True)


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    return tmp_path_factory.mktemp("kernel")


@pytest.fixture(scope="module")
def kernel(folder):
    kernel = Kernel(folder)
    yield kernel
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)


def test_running_the_cell_twenty_times_leaves_one_server(kernel, folder):
    # Without the SDK, so that twenty starts are quick.
    write(folder / "tiny.py", TINY)
    kernel.run("import sys")
    for _ in range(20):
        assert not kernel.run("tiny = await labkit.connect([sys.executable, '-S', 'tiny.py'])")
    assert sum("tiny.py" in child.cmdline() for child in kernel.children()) == 1


TINY = """\
import json, sys
for line in sys.stdin:
    result = {"supportedVersions": ["2026-07-28"], "capabilities": {}}
    reply = {"jsonrpc": "2.0", "id": json.loads(line)["id"], "result": result}
    print(json.dumps(reply), flush=True)
"""


def test_results_show_as_cards_and_errors_as_a_few_lines(kernel):
    kernel.run("client = await labkit.connect(ZOO)")
    card = kernel.run("await client.call_tool('echo', {'text': 'hi'})")["data"]
    assert card["text/plain"] == "tools/call echo text='hi'\nhi"
    assert "JSON-RPC messages" in card["text/html"]
    refusal = kernel.run("await client.call_tool('refuse')")
    assert refusal["traceback"] == ["MCPError -32602: it was refused"]
    assert len(kernel.run("await labkit.connect('nowhere.py')")["traceback"]) == 1


def test_stop_interrupts_a_slow_call_and_a_slow_start(kernel, folder):
    kernel.run("client = await labkit.connect(ZOO)")
    slow_call = "open('called', 'w').close(); await client.call_tool('nap', {'seconds': 99})"
    kernel.interrupt(slow_call, (folder / "called").exists)
    assert (
        "next"
        in kernel.run("await client.call_tool('echo', {'text': 'next'})")["data"]["text/plain"]
    )

    write(folder / "stuck.py", "import os\nopen(f'pid-{os.getpid()}', 'w')\nwhile True: pass")
    kernel.interrupt("await labkit.connect('stuck.py')", lambda: any(folder.glob("pid-*")))
    wait_until(lambda: not is_running(next(folder.glob("pid-*")).name[4:]))


def test_exit_in_an_exercise_does_not_end_the_kernel(kernel):
    verdict = kernel.run("await labkit.check('find-reply', lambda messages, request_id: exit())")
    assert "crashed" in verdict["data"]["text/plain"]
    assert kernel.run("1 + 1")["data"]["text/plain"] == "2"


def test_nothing_outlives_a_killed_kernel(tmp_path):
    write("deaf.py", TINY + "while True: pass")
    kernel = Kernel(tmp_path)
    kernel.run(f"deaf = await labkit.connect([{sys.executable!r}, 'deaf.py'])")
    kernel.run("client = await labkit.connect(ZOO)")
    kernel.run("await client.call_tool('block', read_timeout_seconds=0.3)")
    wait_until(lambda: len(kernel.children()) >= 4)  # two servers, the spare and the reaper
    pids = [child.pid for child in kernel.children()]
    psutil.Process(kernel.manager.provisioner.pid).kill()
    wait_until(lambda: not any(map(is_running, pids)))
    kernel.client.stop_channels()
    kernel.manager.shutdown_kernel(now=True)
