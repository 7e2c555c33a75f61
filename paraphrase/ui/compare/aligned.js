const SETTLE_MS = 120; // a held arrow key passes over many rows, and only the last is worth a comparison

// Streamlit calls this again with every reply. `data` is the table, which the server has escaped.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".aligned");
  if (!root.firstChild) {
    root.innerHTML = data;
    const rows = root.querySelector(".rows");
    const chosen = rows.querySelector(":checked").parentElement;
    requestAnimationFrame(() => {
      rows.scrollTop = chosen.offsetTop - (rows.clientHeight - chosen.offsetHeight) / 2;
    });
  }
  let timer;
  root.onchange = ({ target }) => {
    if (target.type !== "radio") return;
    clearTimeout(timer);
    timer = setTimeout(() => setStateValue("row", Number(target.value)), SETTLE_MS);
  };
}
