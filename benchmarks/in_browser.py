"""The rows that are measured in JupyterLab, from an event in the page to the page's change."""

from collections.abc import Iterator
from pathlib import Path

from browser import Lab, open_lab
from rows import Row

_HELPERS = """() => {
    window.pause = (ms) => new Promise((done) => setTimeout(done, ms));
    // Seconds from the action until the test holds and the page has been laid out.
    window.timed = (root, action, test) => new Promise((done) => {
        const start = performance.now();
        const observer = new MutationObserver(() => {
            if (!test()) return;
            observer.disconnect();
            root.offsetHeight;
            done((performance.now() - start) / 1000);
        });
        observer.observe(root, { childList: true, subtree: true });
        action();
    });
}"""
_KEYSTROKES = """async (view, name) => {
    const [box, list, times] = [view.querySelector("textarea"), view.querySelector("ul"), []];
    for (let key = 0; key < 60; key++) {
        box.value = "@" + name.slice(0, key % 6);
        times.push(await timed(list, () => box.dispatchEvent(new Event("input")), () => true));
        await pause(60);
    }
    return times;
}"""
_MESSAGES = """async (view, count) => {
    const [box, send] = ["textarea", ".lk-compose button"].map((s) => view.querySelector(s));
    const last = () => view.querySelector(".lk-page:last-child > :last-child")?.textContent ?? "";
    const [shown, whole] = [[], []];
    for (let turn = 0; turn < count; turn++) {
        const before = view.querySelector(".lk-page:last-child > :last-child");
        box.value = `What is ${turn}+1?`;
        const ended = timed(view, () => {}, () => send.textContent === "Send" && box.value === "");
        const isNew = () => view.querySelector(".lk-page:last-child > :last-child") !== before;
        shown.push(await timed(view, () => send.click(), isNew));
        whole.push(await ended);
        while (!last().includes("diagram")) await pause(5);
        await pause(20);
    }
    return [shown, whole];
}"""
_WIRE_ROWS = """async (view) => {
    const run = [...view.querySelectorAll("button")].find((b) => b.textContent === "Run");
    const [wire, times] = [view.querySelector(".lk-wire"), []];
    for (let call = 0; call < 11; call++) {
        await pause(300);
        times.push(await timed(wire, () => run.click(), () => true));
    }
    return times;
}"""
_EXECUTE = """async (code) => {
    await jupyterapp.shell.currentWidget.sessionContext.session.kernel.requestExecute({code}).done;
}"""


def rows(home: Path) -> Iterator[Row]:
    with open_lab(home) as lab:
        (lab.workspace / "many").mkdir()
        for number in range(10_000):
            (lab.workspace / "many" / f"report {number * 7919 % 10_007}.txt").touch()
        lab.run(
            "import labkit\nfew = await labkit.connect('documents')",
            "labkit.Chat(few)",
            "labkit.Chat(await labkit.connect(['folder', 'many']))",
            "notes = await labkit.connect('notes')\nlabkit.Inspector(notes)",
        )
        lab.view(2).get_by_label("Tool").select_option("list_notes")
        lab.page.evaluate(_HELPERS)
        lab.page.wait_for_timeout(3000)

        few, many = (lab.view(index).evaluate(_KEYSTROKES, "report") for index in (0, 1))
        yield Row("A keystroke in `@`, 10,000 documents", "6 documents", many, few, at_most=2)
        yield Row("The first `@`, which lists them", "6 documents", many[:1], few[:1])

        # A turn is two messages, so turns 5 and 250 hold messages 10 and 500.
        shown, whole = lab.view(0).evaluate(_MESSAGES, 255)
        early, late = slice(1, 10), slice(-9, None)
        yield Row(
            "Showing message 500 of a chat", "message 10", shown[late], shown[early], at_most=1.5
        )
        yield Row("That whole turn, which sends all 500", "message 10", whole[late], whole[early])
        yield wire_row(lab)


def wire_row(lab: Lab) -> Row:
    lab.view(2).get_by_role("button", name="Wire").click()
    early = lab.view(2).evaluate(_WIRE_ROWS)
    lab.page.evaluate(_EXECUTE, "for _ in range(5000): await notes.call_tool('list_notes')")
    late = lab.view(2).evaluate(_WIRE_ROWS)
    return Row("Showing message 10,000 on the wire", "the first 30", late, early, at_most=1.5)
