import asyncio
import sys
import threading
import time

import pytest
from helpers import small_server, wait_until

import labkit
from labkit.course import checking
from labkit.course.catalogue import CourseError


def spins(messages, request_id):
    while True:
        try:  # noqa: SIM105
            len(messages)
        except Exception:
            pass


async def waits(messages, request_id):
    await asyncio.Event().wait()


def sleeps(messages, request_id):
    time.sleep(2.5)


@pytest.mark.parametrize("work", [spins, waits, sleeps])
async def test_code_that_hangs_gets_a_verdict_and_ends(work, monkeypatch):
    monkeypatch.setattr(checking, "TIME_LIMIT", 0.3)
    before = set(threading.enumerate())
    verdict = await labkit.check("find-reply", work)
    assert verdict.status == "crashed"
    assert "still running" in verdict.message
    assert f"in {work.__name__}" in verdict.message
    wait_until(lambda: set(threading.enumerate()) <= before)
    assert labkit.progress().passed == set()


async def test_code_that_exits_gets_a_verdict():
    verdict = await labkit.check("find-reply", lambda *_: sys.exit(1))
    assert (verdict.status, "tried to exit" in verdict.message) == ("crashed", True)


async def test_a_broken_server_gets_its_diagnosis():
    verdict = await labkit.check("edit-document", small_server("def oops()"))
    assert (verdict.status, "small.py, line 4" in verdict.message) == ("crashed", True)


async def test_using_the_notebooks_client_is_explained(documents):
    async def read_document(client, doc_id):
        return await documents.call_tool("read_doc_contents", {"doc_id": doc_id})

    assert "function is given" in (await labkit.check("first-call", read_document)).message


async def test_the_wrong_kind_of_work():
    assert "no parentheses" in (await labkit.check("first-call", "text")).message
    assert "There is no file" in (await labkit.check("edit-document", "missing.py")).message
    with pytest.raises(CourseError, match='Did you mean "edit-document"'):
        await labkit.check("edit_document", "x.py")


def test_hints_come_one_at_a_time():
    shown = [labkit.hint("tool-loop").text for _ in range(4)]
    assert [text.count("**Hint") for text in shown] == [1, 2, 3, 3]
    assert "async def run_loop" in labkit.solution("tool-loop").text
