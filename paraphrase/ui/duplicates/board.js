const ACTIONS = { a: "accept", x: "take out", k: "keep", z: "undo" };
const MOVES = { arrowdown: [1, 0], arrowup: [-1, 0], arrowright: [0, 1], arrowleft: [0, -1] }; // rows, groups
const GLANCE_MS = 300; // a key pressed sooner than this after a decision was meant for what stood there before
const RESEND_MS = 3000;
const TYPING = "textarea, input:not([type=range], [type=file])";

const linesOf = (group) => group.rows.map((row) => row.line);
const counted = (count, thing) => `${count.toLocaleString("en")} ${thing}${count === 1 ? "" : "s"}`;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// The groups, a cursor on one row of them, and the decisions that the server has not yet stored.
class Board {
  #pending = [];
  #line = null;
  #place = 0; // of the cursor's group, where the cursor stays when its row leaves
  #glance = null;
  #life = new AbortController();

  constructor(root) {
    this.root = root;
    const { signal } = this.#life;
    document.addEventListener("keydown", (event) => this.#pressed(event), { signal });
    root.addEventListener("click", (event) => this.#clicked(event), { signal });
    window.addEventListener("beforeunload", (event) => this.#pending.length && event.preventDefault(), { signal });
    const resend = setInterval(() => this.#pending.length && this.#send(), RESEND_MS);
    signal.addEventListener("abort", () => clearInterval(resend));
  }

  close() {
    this.#life.abort();
  }

  receive(data, setStateValue) {
    const wasUndone = this.#pending.some(({ id, action }) => action === "undo" && data.done.includes(id));
    this.#pending = this.#pending.filter(({ id }) => !data.done.includes(id));
    Object.assign(this, { data, setStateValue });
    if (wasUndone) this.#line = data.undone_at;
    this.#draw(wasUndone);
  }

  /** The server's groups, with the pending decisions laid over them. */
  get #groups() {
    let groups = this.data.groups;
    for (const { action, line, lines } of this.#pending) {
      if (action === "take out") {
        const without = (group) => ({ ...group, rows: group.rows.filter((row, n) => !n || row.line !== line) });
        groups = groups.map((group) => (group.rows[0].line === lines[0] ? without(group) : group));
        groups = groups.filter((group) => group.rows.length > 1 || group.rows[0].line !== lines[0]);
      } else if (action !== "undo" && !this.data.settled) {
        groups = groups.filter((group) => group.rows[0].line !== lines[0]);
      }
    }
    return groups;
  }

  #allows(action) {
    if (action === "undo") return this.data.steps + this.#pending.reduce((n, one) => n + (one.action === "undo" ? -1 : 1), 0) > 0;
    const rows = this.#groups[this.#place]?.rows ?? [];
    if (rows.length < 2 || this.#pending.some((one) => one.action === "undo")) return false;
    return action === "take out" ? this.#line !== rows[0].line : action === "keep" || !this.data.settled;
  }

  #decide(action) {
    if (!this.#allows(action) || (this.#glance && action !== "undo")) return;
    const id = crypto.getRandomValues(new Uint32Array(2)).join("-");
    const what = action === "undo" ? {} : { line: this.#line, lines: linesOf(this.#groups[this.#place]) };
    this.#pending.push({ id, action, ...what });
    this.#send();
    clearTimeout(this.#glance);
    this.#glance = setTimeout(() => {
      this.#glance = null;
      this.#draw(false);
    }, GLANCE_MS);
    this.#draw(true);
  }

  #send() {
    // Stamped, since Streamlit does not send a value that is unchanged.
    this.setStateValue(
      "pending",
      this.#pending.map((decision) => ({ ...decision, sent: Date.now() })),
    );
  }

  #move(byRows, byGroups) {
    if (byRows) {
      const lines = this.#groups.flatMap(linesOf);
      this.#line = lines[lines.indexOf(this.#line) + byRows] ?? this.#line;
    } else {
      this.#place = Math.max(this.#place + byGroups, 0);
      this.#line = null;
    }
    this.#draw(true);
  }

  #pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.(TYPING)) return;
    const key = event.key.toLowerCase();
    const isOnSlider = event.target.closest?.("[data-testid=stSlider]");
    if (key in MOVES && !isOnSlider) this.#move(...MOVES[key]);
    else if (key in ACTIONS && !event.repeat) this.#decide(ACTIONS[key]);
    else return;
    event.preventDefault();
  }

  #clicked({ target }) {
    const { action, line } = target.closest("[data-action], [data-line]")?.dataset ?? {};
    if (action) this.#decide(action);
    // Drawing again would drop the text that is being selected.
    if (line && getSelection().isCollapsed) {
      this.#line = Number(line);
      this.#draw(false);
    }
  }

  /** Keep the cursor on its row or, if that has left, put it on the least sure row of the group in its place. */
  #settleCursor(groups) {
    const found = groups.findIndex((group) => linesOf(group).includes(this.#line));
    this.#place = found >= 0 ? found : Math.max(Math.min(this.#place, groups.length - 1), 0);
    if (found < 0) this.#line = groups[this.#place]?.rows.slice(0, 2).at(-1).line ?? null;
  }

  #draw(scroll) {
    const groups = this.#groups;
    const part = (name) => this.root.querySelector(`[data-part=${name}]`);
    this.#settleCursor(groups);
    part("groups").replaceChildren(...groups.map((group, n) => this.#drawnGroup(group, n === this.#place)));
    part("note").textContent = this.#pending.length ? "Saving…" : this.data.note;
    part("trouble").textContent = this.data.trouble;
    for (const button of this.root.querySelectorAll("[data-action]")) button.disabled = !this.#allows(button.dataset.action);
    this.root.dataset.ready = !this.#glance && !this.#pending.length;
    if (!scroll) return;
    for (const shown of [".current", "[aria-current]"]) this.root.querySelector(shown)?.scrollIntoView({ block: "nearest" });
  }

  #drawnGroup({ rows, size, more }, isCurrent) {
    const rest = more ? `, and ${counted(more, "more text")} to see after these` : "";
    const heading = element("header", "muted", counted(size, "row") + rest);
    return element("section", isCurrent ? "current" : "", heading, ...rows.map((row, n) => this.#drawnRow(row, !n)));
  }

  #drawnRow({ line, pieces, copies, score }, isKeeper) {
    const marked = pieces.map(([piece, kind]) => (kind ? element("mark", `differs ${kind}`, piece) : piece));
    const text = Object.assign(element("span", "users-text", ...marked), { dir: "auto" });
    const place = element("span", "muted", `line ${line}${copies > 1 ? ` and ${counted(copies - 1, "repeat")}` : ""}`);
    const standing = element("span", "standing", isKeeper ? "Keep" : (score?.toFixed(2) ?? "Same"));
    const row = element("div", isKeeper ? "row keeper" : "row", standing, text, place);
    row.dataset.line = line;
    if (line === this.#line) row.setAttribute("aria-current", "true");
    return row;
  }
}

let open = null;

// Streamlit calls this again with every reply, and calls what it returns only when the board leaves the page.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".group-board");
  if (open?.root !== root || open.data.run !== data.run) {
    open?.close();
    open = new Board(root);
  }
  open.receive(data, setStateValue);
  return () => {
    if (open?.root !== root) return;
    open.close();
    open = null;
  };
}
