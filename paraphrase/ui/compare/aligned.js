const CHOICE_MS = 120; // a held arrow key passes over many rows, and only the last is worth a comparison
const READING_MS = 300; // a key that comes sooner after an answer was not meant for the next row

// Streamlit calls this again with every reply. `data` is the table, which the server has escaped.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".aligned");
  const memory = (root.memory ??= { answers: [], answeredAt: 0 });
  if (memory.html !== data) draw(root, data);
  memory.html = data;

  function choose(row) {
    const radio = row.querySelector("input");
    radio.checked = true;
    radio.focus({ preventScroll: true });
    reveal(root, row);
    sendChoice();
  }

  function sendChoice() {
    showWhatCanBeAnswered(root);
    clearTimeout(memory.timer);
    memory.timer = setTimeout(() => setStateValue("row", placeOf(chosenRow(root))), CHOICE_MS);
  }

  function answer(key) {
    const row = key === "u" ? rowToUndo(root) : chosenRow(root);
    if (!row || row.matches(".identical")) return;
    if (key !== "u" && performance.now() - memory.answeredAt < READING_MS) return;
    memory.answeredAt = performance.now();
    memory.answers = [...memory.answers, { id: `${Math.random()}`, row: placeOf(row), key }];
    setStateValue("answers", memory.answers);
    choose(key === "u" ? row : (nextOpenRow(root, row) ?? row));
  }

  function onKey(event) {
    const isTyping = event.target.matches("textarea, input:not([type=radio], [type=checkbox])");
    if (isTyping || event.repeat || event.ctrlKey || event.metaKey || event.altKey || !root.isConnected) return;
    const key = shortcut(event);
    if (["s", "d", "u"].includes(key) && !isPopUpOpen()) answer(key);
  }

  root.onchange = ({ target }) => target.type === "radio" && sendChoice();
  root.onclick = ({ target }) => target.closest("button") && answer(target.closest("button").value);
  document.removeEventListener("keydown", memory.onKey);
  document.addEventListener("keydown", (memory.onKey = onKey));
  showWhatCanBeAnswered(root);
  return () => document.removeEventListener("keydown", onKey);
}

// A new table keeps the chosen row, the filter, the focus and the scroll of the one that it replaces.
function draw(root, html) {
  const before = root.firstChild && {
    place: placeOf(chosenRow(root)),
    only: root.querySelector(".only :checked"),
    focused: root.contains(document.activeElement),
    scroll: root.querySelector(".rows").scrollTop,
  };
  root.innerHTML = html;
  if (!before) return requestAnimationFrame(() => reveal(root, chosenRow(root)));
  const radio = rowAt(root, before.place).querySelector("input");
  radio.checked = true;
  if (before.only) root.querySelector(".only input")?.click();
  if (before.focused) radio.focus({ preventScroll: true });
  root.querySelector(".rows").scrollTop = before.scroll;
}

function reveal(root, row) {
  const rows = root.querySelector(".rows");
  rows.scrollTop = row.offsetTop - Math.max(rows.clientHeight - row.offsetHeight, 0) / 2;
}

function showWhatCanBeAnswered(root) {
  for (const button of root.querySelectorAll("button")) {
    button.disabled = button.value === "u" ? !rowToUndo(root) : chosenRow(root).matches(".identical");
  }
}

// The chosen row if it has a label, and otherwise the last one that was answered here.
function rowToUndo(root) {
  if (chosenRow(root).matches(".settled")) return chosenRow(root);
  const last = root.memory.answers.at(-1);
  return last && last.key !== "u" ? rowAt(root, last.row) : null;
}

function nextOpenRow(root, row) {
  const answered = new Map(root.memory.answers.map((each) => [each.row, each.key !== "u"]));
  const open = [...root.querySelectorAll(".row:not(.is-same, .settled)")].filter((each) => !answered.get(placeOf(each)));
  return open.find((each) => placeOf(each) > placeOf(row)) ?? open[0];
}

function chosenRow(root) {
  return root.querySelector(".rows :checked").parentElement;
}

function rowAt(root, place) {
  return root.querySelector(`.rows input[value="${place}"]`).parentElement;
}

function placeOf(row) {
  return Number(row.querySelector("input").value);
}
