// The page's half of feed.py. Python escapes all the HTML that arrives here.
const BLOCKS_PER_PAGE = 40;

function render({ model, el, signal }) {
  const feed = el.appendChild(document.createElement("div"));
  feed.className = "lk-feed";
  feed.setAttribute("role", "log");
  const blocks = new Map();

  // Blocks are grouped, so that the browser can skip a whole group that is out of sight.
  function newBlock(key) {
    if (!feed.lastChild || feed.lastChild.childElementCount >= BLOCKS_PER_PAGE) {
      feed.appendChild(document.createElement("div")).className = "lk-page";
    }
    blocks.set(key, feed.lastChild.appendChild(document.createElement("div")));
    return blocks.get(key);
  }

  function put(key, html) {
    const block = blocks.get(key) ?? newBlock(key);
    const view = el.closest(".lk-view");
    const input = view?.querySelector(".lk-compose textarea");
    const hadFocus = block.contains(document.activeElement);
    const wasOpen = block.querySelector("details[data-load]")?.open;
    block.innerHTML = html;
    if (wasOpen) block.querySelector("details[data-load]")?.setAttribute("open", "");
    // Take the focus only from ourselves, and never from someone who is typing.
    const mayTakeFocus = hadFocus || (document.activeElement === input && !input.value);
    if (mayTakeFocus) (block.querySelector("[data-focus]") ?? input)?.focus();
  }

  function show({ blocks: changed, replaceAll, keep }) {
    const wasAtEnd = feed.scrollHeight - feed.scrollTop - feed.clientHeight < 60;
    if (replaceAll) {
      blocks.clear();
      feed.replaceChildren();
    }
    for (const [key, html] of changed) put(key, html);
    for (const [key, block] of blocks) {
      if (!keep || blocks.size <= keep) break;
      (block.parentNode.childElementCount === 1 ? block.parentNode : block).remove();
      blocks.delete(key);
    }
    const userSpoke = changed.some(([, html]) => html.startsWith('<div class="lk-said"'));
    if (wasAtEnd || userSpoke) feed.scrollTop = feed.scrollHeight;
  }

  function receive(message) {
    if (message.blocks) return show(message);
    const fold = feed.querySelector(`[data-load="${CSS.escape(message.loaded)}"]`);
    if (!fold) return;
    fold.lastChild.innerHTML = message.html;
    if (fold.contains(document.activeElement)) fold.scrollIntoView({ block: "nearest" });
  }

  feed.addEventListener("click", ({ target }) => {
    if (target.matches("a[data-notebook]")) {
      // JupyterLab sees these two attributes as the click bubbles, and opens the file in a tab.
      const path = decodeURIComponent(target.pathname.replace(/^.*?\/tree\//, ""));
      target.dataset.commandlinkerCommand = "docmanager:open";
      target.dataset.commandlinkerArgs = JSON.stringify({ path });
    }
    const button = target.closest("button");
    if (button?.dataset.action) model.send({ action: button.dataset.action });
    if (button?.matches("[data-copy]")) {
      const code = button.closest("details").querySelector(".lk-python").textContent;
      navigator.clipboard.writeText(code).then(() => (button.textContent = "Copied"));
    }
  });
  const loadFold = ({ target }) => {
    if (target.open && target.dataset.load) model.send({ action: target.dataset.load });
  };
  feed.addEventListener("toggle", loadFold, { capture: true });

  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => model.off("msg:custom", receive));
  model.send({});
}

export default { render };
