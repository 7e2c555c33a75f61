// Keep the reader's place in the list: a new page starts at its top, and Back returns to the pair that was opened.
if (!window.listWatch) {
  const ROW = "[class*=st-key-pair-row-]";
  let shownPage = null;
  let opened = null;

  const openedRow = () => opened && document.querySelector(`.${opened.name}`);

  function remember({ target }) {
    const row = target.closest("a")?.closest(ROW);
    if (!row) return;
    const name = [...row.classList].find((each) => each.startsWith("st-key-pair-row-"));
    opened = { name, top: row.getBoundingClientRect().top, hasLeft: false };
  }

  function follow() {
    const page = document.querySelector(".pager-range")?.dataset.page ?? null;
    if (page && shownPage && page !== shownPage) {
      document.querySelector(".st-key-view-actions")?.scrollIntoView({ block: "nearest" });
    }
    shownPage = page;

    const row = openedRow();
    if (opened && !row) opened.hasLeft = true;
    if (row && opened.hasLeft) {
      row.closest("[data-testid=stMain]").scrollTop += row.getBoundingClientRect().top - opened.top;
    }
  }

  // The page arrives in parts, so the row is held in place until the reader moves.
  for (const kind of ["wheel", "pointerdown", "keydown"]) {
    document.addEventListener(kind, () => openedRow() && (opened = null), { capture: true, passive: true });
  }
  document.addEventListener("click", remember, true);
  window.listWatch = new MutationObserver(follow);
  window.listWatch.observe(document.body, { childList: true, subtree: true });
}
