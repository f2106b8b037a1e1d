"""Real JupyterLab in Chromium, started by `labkit start`."""

import json
import sys
import urllib.error
import urllib.request

import pytest
from browser import CHROMIUM, open_lab
from fake_api import FakeApi, text
from helpers import ZOO, write
from playwright.sync_api import expect

from labkit.course.quiz import questions

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="no chromium on PATH, and CHROMIUM is not set")
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def api():
    with FakeApi() as api:
        yield api


@pytest.fixture(scope="module")
def lab(tmp_path_factory, api):
    """One notebook for all the tests, on a machine with unhelpful Jupyter settings."""
    home = tmp_path_factory.mktemp("lab")
    other_kernel = {"argv": ["no-such-python"], "display_name": "Other", "language": "python"}
    write(home / "data/kernels/python3/kernel.json", json.dumps(other_kernel))
    careless = {"IdentityProvider": {"token": ""}, "ServerApp": {"ip": "127.0.0.2"}}
    write(home / "config/jupyter_server_config.json", json.dumps(careless))
    with open_lab(home) as lab:
        expect(lab.page.locator("h1")).to_contain_text("1. Introducing MCP")
        local = {"LABKIT_MODEL": "scripted", "LABKIT_BASE_URL": api.url}
        lab.run(
            "import os, sys, labkit\nprint(sys.executable)",
            f"docs, zoo = await labkit.connect('documents'), await labkit.connect({str(ZOO)!r})",
            "labkit.Chat(docs, zoo, allow=['nap', 'hostile'])",
            "labkit.Inspector(zoo)",
            "labkit.Quiz()",
            f"os.environ.update({local})\nlabkit.Chat()",
            "await zoo.call_tool('hostile')",
        )
        yield lab


@pytest.fixture
def chat(lab):
    view = lab.view(0)
    expect(view.get_by_role("button", name="Send")).to_be_visible()
    view.get_by_label("Message").fill("")
    return view


def say(lab, view, words):
    view.get_by_label("Message").fill(words)
    lab.page.keyboard.press("Enter")


def test_start_uses_loopback_a_token_and_this_python(lab):
    assert lab.url.startswith("http://127.0.0.1:")
    with pytest.raises(urllib.error.HTTPError, match="403"):
        urllib.request.urlopen(lab.url.partition("/lab")[0] + "/api/contents")
    expect(lab.page.locator(".jp-OutputArea-output").first).to_have_text(sys.executable)


def test_mention_completion_by_keyboard(lab, chat):
    keys, box, options = lab.page.keyboard, chat.get_by_label("Message"), chat.get_by_role("option")
    keys.type("😀 Show @pdf")
    expect(options).to_have_text(["report.pdfDocumentMCP", "outlook.pdfDocumentMCP"])
    keys.press("Escape")
    expect(options).to_have_count(0)
    keys.press("Backspace")
    expect(options).to_have_count(2)
    keys.press("ArrowDown")
    keys.press("Tab")
    expect(box).to_have_value("😀 Show @outlook.pdf ")
    keys.press("Shift+Enter")
    keys.type("please")
    expect(box).to_have_value("😀 Show @outlook.pdf \nplease")
    keys.press("Enter")
    expect(chat.locator(".lk-reply").last).to_contain_text("96 percent")
    expect(chat.locator(".lk-step").last).to_contain_text("chosen by the application")
    chat.get_by_text("The request that the model was sent").last.press("Enter")
    expect(chat.locator(".lk-reply pre").first).to_contain_text('<document id=\\"outlook.pdf\\">')


def test_a_command_with_approval_by_keyboard(lab, chat):
    keys = lab.page.keyboard
    for tabs, expected in [(3, "The user denied"), (1, "Edited financials.docx")]:
        keys.type("/fo")
        keys.press("Enter")
        expect(chat.get_by_role("option").first).to_contain_text("deposition.md")
        keys.type("fin")
        keys.press("Tab")
        expect(chat.get_by_label("Message")).to_have_value("/format financials.docx ")
        keys.press("Enter")
        expect(chat.get_by_role("group", name="Run this tool?")).to_be_focused()
        for key in ["Enter", *["Tab"] * tabs, "Enter"]:  # the first Enter must approve nothing
            keys.press(key)
        expect(chat.locator(".lk-reply").last).to_contain_text(expected)
        expect(chat.get_by_role("button", name="Send")).to_be_visible()
        expect(chat.get_by_label("Message")).to_be_focused()
    expect(chat.locator(".lk-added").first).to_have_text("+# Financials")
    chat.get_by_text("This turn as a diagram").last.click()
    expect(chat.locator(".lk-diagram")).to_contain_text("prompts/get")


def test_enter_during_composition_sends_nothing(lab, chat):
    sent = chat.locator(".lk-said").count()
    session = lab.page.context.new_cdp_session(lab.page)
    session.send("Input.imeSetComposition", {"text": "ni", "selectionStart": 2, "selectionEnd": 2})
    enter = {"type": "rawKeyDown", "key": "Enter", "windowsVirtualKeyCode": 229}
    session.send("Input.dispatchKeyEvent", enter)
    session.send("Input.insertText", {"text": "你好＠"})
    expect(chat.get_by_role("option").first).to_contain_text("deposition.md")
    expect(chat.get_by_label("Message")).to_have_value("你好＠")
    assert chat.locator(".lk-said").count() == sent


def test_stop_and_a_kept_draft(lab, chat):
    say(lab, chat, "nap seconds=99")
    expect(chat.locator(".lk-step").last).to_contain_text("running")
    chat.get_by_role("button", name="Stop").click()
    expect(chat.locator(".lk-step").last).to_contain_text("stopped")
    expect(chat.get_by_role("button", name="Send")).to_be_visible()
    say(lab, chat, "/fromat plan.md")
    expect(chat.locator(".lk-error").last).to_contain_text("Did you mean /format?")
    expect(chat.get_by_label("Message")).to_have_value("/fromat plan.md")


def test_a_reply_streams_and_escape_stops_it(lab, api):
    api.script = [([text("So **far**")], "hold")]
    say(lab, view := lab.view(3), "Go on")
    expect(view.locator(".lk-reply strong")).to_have_text("far")
    lab.page.keyboard.press("Escape")
    expect(view.get_by_label("Message")).to_have_value("Go on")


def test_a_tool_form_and_the_wire(lab):
    view = lab.view(1)
    view.get_by_label("Tool").select_option("book")
    view.get_by_label("name", exact=True).fill("美")
    view.get_by_label("floor").fill("-1")
    view.get_by_role("button", name="Run").press("Enter")
    expect(view.locator(".lk-error")).to_contain_text("less than the minimum")
    view.get_by_label("floor").fill("2")
    view.get_by_role("button", name="Run").click()
    expect(view.locator(".lk-card")).to_contain_text("name='美', place={'city': '', 'floor': 2}")
    view.get_by_role("button", name="Wire").click()
    view.get_by_label("Filter").fill("美")
    expect(view.locator(".lk-wire summary")).to_have_count(1)
    view.locator(".lk-wire summary").click()
    lab.page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    view.get_by_role("button", name="Copy as Python").click()
    assert lab.page.evaluate("navigator.clipboard.readText()").startswith("await client.call_tool(")
    view.get_by_role("button", name="Tools", exact=True).click()


def test_untrusted_text_does_nothing(lab, chat):
    requests = []
    lab.page.on("request", lambda request: requests.append(request.url))
    say(lab, chat, "Run hostile, on @hostile.md")
    expect(chat.locator(".lk-reply").last).to_contain_text("<script>")
    chat.locator(".lk-step summary").last.click()
    expect(chat.locator(".lk-card").last).to_contain_text("<script>")
    lab.view(1).get_by_label("Tool").select_option("hostile")
    expect(lab.view(1)).to_contain_text("<script>")
    expect(lab.page.locator(".jp-RenderedHTML .lk-card")).to_contain_text("<script>")
    assert lab.page.locator(".lk :is(img, script, mjx-container, a[href^=javascript])").count() == 0
    assert lab.page.evaluate("window.hacked") is None
    assert [url for url in requests if "leak" in url] == []


def test_the_quiz(lab):
    view, question = lab.view(2), questions()[0]
    expect(view.locator(".lk-option")).to_have_count(4)
    assert not any(option.why[:30] in lab.page.content() for option in question.options.values())
    wrong = next(letter for letter, option in question.options.items() if not option.is_right)
    view.locator(f"[data-action='choose:{wrong}']").press("Enter")
    expect(view).to_contain_text("Not right")
    expect(view).to_contain_text("0 right of 1 answered")
    view.get_by_role("link", name="Defining tools").click()
    expect(lab.page.get_by_role("heading", name="4. Defining tools")).to_be_visible()
