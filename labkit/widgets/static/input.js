// The chat's text box. Python decides what to offer; this only handles the keys.
function render({ model, el, signal }) {
  const id = `lk-${Math.random().toString(36).slice(2)}`;
  el.innerHTML = `
    <div class="lk-compose">
      <textarea rows="1" role="combobox" aria-label="Message" aria-autocomplete="list"
        aria-controls="${id}" placeholder="Type a message, @ for a document or / for a prompt"></textarea>
      <button class="lk-button lk-primary">Send</button>
    </div>
    <ul class="lk-choices" id="${id}" role="listbox" aria-label="Completions"></ul>
    <div class="lk-muted">Enter sends · Shift+Enter adds a line · Tab completes · Escape stops</div>`;
  const [input, button, list] = ["textarea", "button", "ul"].map((tag) => el.querySelector(tag));

  let offer = { items: [] };
  let selected = 0;
  let asked = null; // the text whose choices are on their way
  let heldKey = null; // a Tab or Enter that came before them
  let busy = false;

  const beforeCursor = () => input.value.slice(0, input.selectionStart);

  function showChoices(next) {
    offer = next;
    list.replaceChildren(...offer.items.map(choiceElement));
    list.hidden = offer.items.length === 0;
    input.setAttribute("aria-expanded", !list.hidden);
    input.removeAttribute("aria-activedescendant");
    if (!list.hidden) select(0);
  }

  function choiceElement({ label, detail }, index) {
    const item = Object.assign(document.createElement("li"), { id: `${id}-${index}`, role: "option" });
    item.append(
      Object.assign(document.createElement("span"), { textContent: label }),
      Object.assign(document.createElement("span"), { textContent: detail, className: "lk-muted" }),
    );
    item.addEventListener("mousedown", (event) => {
      event.preventDefault(); // keep the focus in the text box
      accept(index);
    });
    return item;
  }

  function select(index) {
    selected = (index + offer.items.length) % offer.items.length;
    [...list.children].forEach((item, at) => item.setAttribute("aria-selected", at === selected));
    input.setAttribute("aria-activedescendant", `${id}-${selected}`);
    list.children[selected].scrollIntoView({ block: "nearest" });
  }

  function closeChoices() {
    asked = heldKey = null;
    showChoices({ items: [] });
  }

  function askForChoices() {
    if (!/[@＠]|^\s*[/／]/.test(beforeCursor())) return closeChoices();
    asked = beforeCursor();
    model.send({ complete: asked });
  }

  function accept(index) {
    if (offer.typed !== beforeCursor()) return;
    const end = input.selectionStart;
    input.setRangeText(offer.items[index].insert, end - offer.replaces.length, end, "end");
    closeChoices();
    askForChoices();
  }

  function setBusy(value) {
    busy = value;
    button.textContent = busy ? "Stop" : "Send";
  }

  function send() {
    if (busy || !input.value.trim()) return;
    closeChoices();
    setBusy(true);
    model.send({ send: input.value });
  }

  function confirm(key) {
    if (!list.hidden) accept(selected);
    else if (key === "Enter") send();
  }

  // A server that is slow to complete must not keep a message from being sent.
  function hold(key) {
    const typed = asked;
    heldKey = key;
    setTimeout(() => heldKey && receive({ typed, items: [] }), 3000);
  }

  function onKey(event) {
    // During composition these keys belong to the input method. Safari reports only the 229.
    if (event.isComposing || event.keyCode === 229) return;
    const { key, shiftKey } = event;
    const offering = !list.hidden || asked !== null;
    if (shiftKey && key === "Enter") {
      // JupyterLab cancels the browser's own line break. This way keeps it in the undo history.
      document.execCommand("insertLineBreak");
    } else if (!shiftKey && (key === "Enter" || (key === "Tab" && offering))) {
      if (asked === null) confirm(key);
      else hold(key);
    } else if (!list.hidden && (key === "ArrowDown" || key === "ArrowUp")) {
      select(selected + (key === "ArrowDown" ? 1 : -1));
    } else if (key === "Escape" && offering) {
      closeChoices();
    } else {
      if (["ArrowLeft", "ArrowRight", "Home", "End"].includes(key)) closeChoices();
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  }

  function receive(message) {
    if (message.items && message.typed === asked) {
      const key = heldKey;
      asked = heldKey = null;
      showChoices(message);
      if (key) confirm(key);
    } else if (message.taken && busy && input.value.startsWith(message.taken)) {
      // Cleared only now that the kernel has it, so that a dead kernel loses no text.
      input.value = input.value.slice(message.taken.length);
    } else if (message.ended && busy) {
      setBusy(false);
      if (message.draft) input.value = [message.draft, input.value].filter(Boolean).join("\n");
    }
  }

  input.addEventListener("keydown", onKey);
  input.addEventListener("input", (event) => event.isComposing || askForChoices());
  input.addEventListener("compositionend", askForChoices);
  input.addEventListener("blur", closeChoices);
  input.addEventListener("click", closeChoices);
  button.addEventListener("click", () => {
    if (busy) model.send({ stop: true });
    else send();
    input.focus();
  });
  // Escape stops a turn from anywhere in the chat, such as from an approval.
  const stopOnEscape = ({ key, target, isComposing }) => {
    const isOurs = el.closest(".lk-view")?.contains(target);
    if (key === "Escape" && busy && isOurs && !isComposing) model.send({ stop: true });
  };
  document.addEventListener("keydown", stopOnEscape, { signal });

  closeChoices();
  model.on("msg:custom", receive);
  signal.addEventListener("abort", () => model.off("msg:custom", receive));
}

export default { render };
