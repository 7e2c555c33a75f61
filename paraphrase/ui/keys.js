// Shared by everything that is driven from the keyboard.

/** A key press as a shortcut: "s", "1", "escape". On a layout with other letters, the key in that place counts. */
function shortcut(event) {
  const key = event.key?.toLowerCase() ?? "";
  const place = /^(?:Key|Digit)(.)$/.exec(event.code)?.[1].toLowerCase();
  const isOtherScript = /^[^\x00-\x7f]+$/.test(key);
  return isOtherScript && place ? place : key;
}

/** While one is open, no key is meant for the page behind it, wherever the focus is. */
function isPopUpOpen() {
  const popUps = document.querySelectorAll("[role=dialog], [role=listbox], [role=menu]");
  return [...popUps].some((popUp) => popUp.getClientRects().length);
}
