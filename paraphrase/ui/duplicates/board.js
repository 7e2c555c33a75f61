const UNDO = "z";
const MOVES = { arrowdown: [1, 0], arrowup: [-1, 0], arrowright: [0, 1], arrowleft: [0, -1] }; // rows, cards
const GLANCE_MS = 300; // a key pressed sooner than this after a card has changed was meant for what stood there before
const RESEND_MS = 3000;
const TYPING = "textarea, input:not([type=range], [type=file])";
const USES_ARROWS = "[data-testid=stSlider], [data-testid=stButtonGroup]";
const DOWNLOAD = "[data-testid=stDownloadButton] button";

const notSaved = (count) => `${count} ${count === 1 ? "decision is" : "decisions are"} not saved`;

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

// After a click on the view or the threshold, an arrow key is meant for the cards and must not change either.
function takeArrowsBack() {
  if (document.activeElement.closest(USES_ARROWS)) document.activeElement.blur();
}

// The cards, a cursor on one row of them, and the key presses that the server has not yet stored.
class Board {
  #pending = [];
  #heardAt = 0; // when the server last replied, or was first waited for
  #cursor = { card: null, line: null, place: 0 }; // it stays in its place when its card leaves
  #glance = null;
  #download = null; // a button that was pressed while a decision was on its way
  #life = new AbortController();

  constructor(root) {
    this.root = root;
    const { signal } = this.#life;
    document.querySelector(".lost-decisions")?.remove();
    document.addEventListener("keydown", (event) => this.#pressed(event), { signal });
    document.addEventListener("click", (event) => this.#holdDownload(event), { signal, capture: true });
    document.addEventListener("pointerup", () => setTimeout(takeArrowsBack), { signal, capture: true });
    root.addEventListener("click", (event) => this.#clicked(event), { signal });
    window.addEventListener("beforeunload", (event) => this.#pending.length && event.preventDefault(), { signal });
    const resend = setInterval(() => this.#pending.length && (this.#send(), this.#draw()), RESEND_MS);
    signal.addEventListener("abort", () => clearInterval(resend));
  }

  /** The notice stands outside the page, since it must outlast the board. */
  close() {
    this.#life.abort();
    if (!this.#pending.length) return;
    const words = `The server did not confirm your last keys, so assume that ${notSaved(this.#pending.length)}.`;
    const notice = element("button", "lost-decisions", words);
    notice.addEventListener("click", () => notice.remove());
    document.body.append(notice);
  }

  receive(data, setStateValue) {
    const wasUndone = this.#pending.some(({ id, key }) => key === UNDO && data.done.includes(id));
    const before = this.data && this.#shown;
    if (data.drawing !== this.data?.drawing) this.#heardAt = performance.now();
    this.#pending = this.#pending.filter(({ id }) => !data.done.includes(id));
    Object.assign(this, { data, setStateValue });
    if (wasUndone && data.undone) Object.assign(this.#cursor, { card: data.undone.card, line: data.undone.line });
    this.#settleCursor();
    if (before && before !== this.#shown) this.#startGlance();
    this.#draw(wasUndone);
    if (this.#pending.length || !this.#download) return;
    const title = this.#download;
    this.#download = null;
    // After the rest of the reply, which draws the buttons again.
    const button = () => [...document.querySelectorAll(DOWNLOAD)].find((one) => one.textContent === title);
    if (!data.trouble) setTimeout(() => button()?.click(), GLANCE_MS);
  }

  /** The server's cards, less those that a pending decision has ended. */
  get #cards() {
    return this.data.cards.filter((card) => !this.#pending.some((press) => press.endsCard && press.card === card.key));
  }

  get #card() {
    return this.#cards[this.#cursor.place];
  }

  get #row() {
    return this.#card?.rows.find((row) => row.line === this.#cursor.line);
  }

  /** What a key would act on. */
  get #shown() {
    return JSON.stringify([this.#cursor.line, this.#card?.rows.map((row) => [row.line, row.standing])]);
  }

  get #isDown() {
    return this.#pending.length > 0 && performance.now() - this.#heardAt >= RESEND_MS;
  }

  /** A card waits while a decision on any of its rows is on its way, since the reply may change it. */
  #waits(card) {
    return this.#pending.some(({ key, lines }) => key === UNDO || card.lines.some((line) => lines.includes(line)));
  }

  #allows(key) {
    if (this.#isDown) return false;
    if (key === UNDO) return this.#pending.reduce((n, press) => n + (press.key === UNDO ? -1 : 1), this.data.steps) > 0;
    return Boolean(this.#row) && key in this.#row.endsCard && !this.#waits(this.#card);
  }

  #decide(key) {
    if (!this.#allows(key) || (this.#glance && key !== UNDO)) return;
    const press = { id: crypto.getRandomValues(new Uint32Array(2)).join("-"), key, drawing: this.data.drawing };
    if (key !== UNDO) {
      const { key: card, lines } = this.#card;
      Object.assign(press, { card, lines, line: this.#cursor.line, endsCard: this.#row.endsCard[key] });
    }
    if (!this.#pending.length) this.#heardAt = performance.now();
    this.#pending.push(press);
    this.#send();
    this.#startGlance();
    this.#draw(true);
  }

  #startGlance() {
    clearTimeout(this.#glance);
    this.#glance = setTimeout(() => {
      this.#glance = null;
      this.#drawReadiness();
    }, GLANCE_MS);
  }

  #send() {
    // Stamped, since Streamlit does not send a value that is unchanged.
    this.setStateValue(
      "pending",
      this.#pending.map((press) => ({ ...press, sent: Date.now() })),
    );
  }

  #move(byRows, byCards) {
    if (byRows) {
      const places = this.#cards.flatMap((card) => card.rows.map(({ line }) => ({ card: card.key, line })));
      const here = places.findIndex(({ card, line }) => card === this.#cursor.card && line === this.#cursor.line);
      Object.assign(this.#cursor, places[here + byRows]);
    } else {
      this.#cursor = { card: null, line: null, place: Math.max(this.#cursor.place + byCards, 0) };
    }
    this.#draw(true);
  }

  #pressed(event) {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target.closest?.(TYPING)) return;
    if (isPopUpOpen()) return;
    const key = shortcut(event);
    if (key in MOVES && !event.target.closest?.(USES_ARROWS)) this.#move(...MOVES[key]);
    else if (this.data.keys.some(([one]) => one === key) && !event.repeat) this.#decide(key);
    else return;
    event.preventDefault();
  }

  #clicked({ target }) {
    const { key, card, line } = target.closest("[data-key], [data-line]")?.dataset ?? {};
    if (key) this.#decide(key);
    // Drawing again would drop the text that is being selected.
    if (line && getSelection().isCollapsed) {
      Object.assign(this.#cursor, { card, line: Number(line) });
      this.#draw();
    }
  }

  #holdDownload(event) {
    const button = event.target.closest?.(DOWNLOAD);
    if (!button || !this.#pending.length) return;
    event.stopPropagation();
    this.#download = button.textContent;
  }

  /** Keep the cursor on its row or, if that has left, put it on the card in its place. */
  #settleCursor() {
    const cards = this.#cards;
    const found = cards.findIndex((card) => card.key === this.#cursor.card);
    const place = found >= 0 ? found : Math.max(Math.min(this.#cursor.place, cards.length - 1), 0);
    const stays = found >= 0 && cards[place].rows.some((row) => row.line === this.#cursor.line);
    this.#cursor = { card: cards[place]?.key, line: stays ? this.#cursor.line : cards[place]?.cursor, place };
  }

  #draw(scroll = false) {
    const part = (name) => this.root.querySelector(`[data-part=${name}]`);
    this.#settleCursor();
    part("keys").replaceChildren(...this.data.keys.map(([key, title]) => this.#drawnKey(key, title)));
    part("cards").replaceChildren(...this.#cards.map((card) => this.#drawnCard(card)));
    part("note").textContent = this.#pending.length ? "Saving…" : this.data.note;
    const silence = `The server has not answered, so ${notSaved(this.#pending.length)} yet. Keep this page open.`;
    part("trouble").textContent = this.#isDown ? silence : this.data.trouble;
    this.#drawReadiness();
    if (!scroll) return;
    for (const shown of [".current", "[aria-current]"]) this.root.querySelector(shown)?.scrollIntoView({ block: "nearest" });
  }

  #drawReadiness() {
    this.root.dataset.ready = !this.#glance && !this.#pending.length;
  }

  #drawnKey(key, title) {
    const button = element("button", "", element("kbd", "", key.toUpperCase()), ` ${title}`);
    button.dataset.key = key;
    button.disabled = !this.#allows(key);
    return button;
  }

  #drawnCard(card) {
    const isCurrent = card.key === this.#cursor.card;
    const rows = card.rows.map((row) => {
      const drawn = this.#drawnRow(row);
      Object.assign(drawn.dataset, { card: card.key, line: row.line });
      if (isCurrent && row.line === this.#cursor.line) drawn.setAttribute("aria-current", "true");
      return drawn;
    });
    const subject = card.subject ? [this.#drawnRow(card.subject, "subject")] : [];
    const drawn = element("section", isCurrent ? "current" : "", element("header", "muted", card.heading), ...subject, ...rows);
    drawn.setAttribute("aria-busy", this.#waits(card));
    return drawn;
  }

  #drawnRow({ line, standing, score, isKept, isNew, pieces, cells }, kind = isKept ? "kept" : "") {
    const marked = pieces.map(([piece, mark]) => (mark ? element("mark", `differs ${mark}`, piece) : piece));
    const text = Object.assign(element("span", "users-text", ...marked), { dir: "auto" });
    const others = cells.map(([name, value]) => element("span", "", element("i", "", name), " ", element("bdi", "", value)));
    const body = element("div", "", text, ...(isNew ? [element("b", "new", "New")] : []), element("div", "cells muted", ...others));
    const place = element("span", "muted", `${score === null ? "" : `${score.toFixed(2)} · `}line ${line}`);
    return element("div", `row ${kind}`, element("span", "standing", standing), body, place);
  }
}

let open = null;

// Streamlit calls this again with every reply, and calls what it returns only when the board leaves the page.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".card-board");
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
