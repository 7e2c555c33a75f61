// Streamlit leaves the focus on a pop-up's button. Move it inside, and into the first field if that takes text.
if (!window.popUpWatch) {
  let entered = null;
  window.popUpWatch = new MutationObserver(() => {
    const popUp = document.querySelector("[data-testid=stPopoverBody]");
    if (!popUp) entered = null;
    if (!popUp || (popUp === entered && document.activeElement !== popUp)) return;
    const first = popUp.querySelector("input, textarea");
    if (first?.matches("textarea, input[type=text]:not([role=combobox])")) {
      first.focus({ preventScroll: true });
    } else {
      popUp.tabIndex = -1;
      popUp.focus({ preventScroll: true });
    }
    if (popUp.contains(document.activeElement)) entered = popUp;
  });
  window.popUpWatch.observe(document.body, { childList: true, subtree: true });
}
