// A double click's second half would land on the button that took the place of the one that was pressed.
window.ignoreSecondClick ??= (event) => {
  if (event.detail > 1 && event.target.closest('[class*="st-key-switch-"]')) event.stopPropagation();
};
document.addEventListener("click", window.ignoreSecondClick, { capture: true });

// The button that was pressed is gone, so focus goes to what came of it.
document.getElementById("train-notice")?.focus();
