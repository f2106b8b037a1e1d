// Keeps JupyterLab's own shortcuts out of a labkit widget. Otherwise Enter on a button would
// start editing the cell, and Shift+Enter in a text box would run it.
function render({ el, signal }) {
  const claim = ({ target }) => {
    const view = el.closest(".lk-view");
    if (view?.contains(target)) view.dataset.lmSuppressShortcuts = "true";
  };
  document.addEventListener("focusin", claim, { capture: true, signal });
}

export default { render };
