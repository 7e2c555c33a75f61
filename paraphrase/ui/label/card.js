const KEYS = { s: "same", d: "different", u: "unsure", k: "skip", z: "undo" };
const GLANCE_MS = 300; // a key pressed sooner than this after a pair appears was meant for the one before
const HISTORY_PAGE = 20;

const PICKER = ".st-key-project-picker";

const sameWords = (one, other) => ["note", "reason"].every((part) => (one[part] ?? null) === (other[part] ?? null));
const ownAnswer = ({ answer, note, reason }) => (answer ? { answer, note, reason } : null);

// Once a project is chosen, the next key is an answer and not a search among the projects.
function leavePicker() {
  if (document.activeElement?.closest(PICKER)) document.activeElement.blur();
}

// Which pair is on screen, and what a key or a click does to it.
class Card {
  current = null;
  reason = null;
  failure = "";
  notice = "";
  #steps = []; // this tab's answers, each with the one that it replaced, for Undo
  #setAside = []; // pairs that an undo or a change of mind interrupted
  #shownAt = Infinity;
  #showing = 0;
  #request = { history: HISTORY_PAGE, revisit: "" };
  #life = new AbortController();

  constructor(root, data) {
    const { signal } = this.#life;
    this.data = { hand: [], history: [], ...data };
    this.outbox = new Outbox(data.annotator, signal, (pending) => this.#answeredElsewhere(pending));
    this.connection = new Connection(this, signal);
    this.view = new View(this, root, signal);
    this.#listen(signal);
    this.#show(null);
    leavePicker();
    queueMicrotask(() => this.connection.sendSoon());
  }

  /** This person's answers, newest first: the server's, with the unsent ones laid over them. */
  get answers() {
    let answers = this.data.history;
    for (const { event, item } of this.#unsent()) {
      answers = answers.filter((other) => other.key !== item.key);
      if (event.answer !== "undo") answers.unshift({ ...item, ...ownAnswer(event), former: ownAnswer(item) });
    }
    return answers;
  }

  /** The answers beside the card: all, or those that the search found. */
  get listed() {
    if (!this.data.found) return this.answers;
    const unsent = new Map(this.#unsent().map(({ event }) => [event.pair_key, ownAnswer(event)]));
    return this.data.found.map((item) => ({ ...item, ...unsent.get(item.key) })).filter(({ answer }) => answer !== "undo");
  }

  /** What Undo takes back: this tab's latest step, or else the latest answer from before it. */
  get undoable() {
    return this.#steps.at(-1) ?? this.answers.find(({ restoring }) => !restoring);
  }

  get expectsNews() {
    return !this.current || this.data.busy;
  }

  receive(data, setStateValue) {
    this.setStateValue = setStateValue;
    if (data.guideline !== this.data.guideline) this.notice = "The guideline has changed. Please read it again.";
    if (data.question !== this.data.question) this.notice = "The project asks another question now. See the guideline.";
    this.data = { ...this.data, ...data }; // a reply in trouble brings no pairs, so the old ones stay
    this.outbox.remove(data.settled);
    this.failure = data.refused || this.failure;
    if (data.refused) this.#steps = []; // they may lead back through an answer that was never saved
    const fresh = this.current && this.#known(this.current.key);
    if (fresh) {
      const { verdict, others, ruling } = fresh;
      Object.assign(this.current, { verdict: verdict ?? this.current.verdict, others, ruling });
    }
    const changed = this.#steps.at(-1);
    if (changed?.former && data.settled.includes(changed.token)) {
      const ruling = this.#known(changed.key)?.ruling;
      if (ruling) this.notice = `Your answer is saved, but it does not change the label. ${ruled(ruling)}.`;
    }
    if (!this.current) this.#advance();
    this.connection.received(data);
    this.view.hints();
    this.view.status();
    this.view.history();
  }

  post(message) {
    const { annotator, project } = this.data;
    const search = this.view.parts.search.value.toWellFormed();
    this.setStateValue("message", { ...message, ...this.#request, annotator, project, search });
  }

  close() {
    this.#life.abort();
  }

  #unsent() {
    return this.outbox.pending.filter(({ event }) => event.project === this.data.project);
  }

  #known(key) {
    const { hand, history, found } = this.data;
    return [...hand, ...history, ...(found ?? [])].find((item) => item.key === key);
  }

  #listen(signal) {
    const { answers, reasons, note, history, search, more, revisit } = this.view.parts;
    const onButton = (part, act) => {
      const click = (event) => {
        const button = event.target.closest("button");
        if (button && event.detail <= 1) act(button, event); // detail counts the clicks of a double click
      };
      part.addEventListener("click", click, { signal });
    };
    const ask = (change) => {
      Object.assign(this.#request, change);
      this.connection.sendSoon();
    };
    onButton(answers, (button, event) => this.#answer(button.dataset.answer, event.timeStamp));
    onButton(reasons, (button) => this.#toggle(button.value));
    onButton(history, (button) => this.#reopen(this.listed.find(({ key }) => key === button.value)));
    onButton(more, () => ask({ history: this.#request.history + 5 * HISTORY_PAGE }));
    onButton(revisit, () => ask({ revisit: Math.random().toString(36) }));
    note.addEventListener("change", () => this.#amend(), { signal });
    search.addEventListener("input", () => ask({ history: HISTORY_PAGE }), { signal });
    // The picker keeps the focus when its list closes, also if the same project was chosen again.
    const picker = new MutationObserver(([{ target }]) => target.ariaExpanded === "false" && setTimeout(leavePicker));
    for (const box of document.querySelectorAll(PICKER)) {
      picker.observe(box, { subtree: true, attributeFilter: ["aria-expanded"] });
    }
    signal.addEventListener("abort", () => picker.disconnect());
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    document.addEventListener("visibilitychange", () => this.#startClock(), { signal });
  }

  #key(event) {
    const { note, search, answers } = this.view.parts;
    const key = shortcut(event);
    if (event.repeat && answers.contains(event.target) && key === "enter") event.preventDefault();
    if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isPopUpOpen()) return;
    if (event.target.closest("input, textarea, select, [contenteditable]")) {
      if ([note, search].includes(event.target) && ["enter", "escape"].includes(key)) event.target.blur();
    } else if (Object.hasOwn(KEYS, key)) {
      this.#answer(KEYS[key], event.timeStamp);
    } else if (/^[1-9]$/.test(key) && key <= this.data.reasons.length) {
      this.#toggle(this.data.reasons[key - 1]);
    } else if (key === "n") {
      event.preventDefault();
      note.focus();
    } else if (key === "escape" && this.current?.answer) {
      this.#advance();
    }
  }

  #answer(answer, pressedAt) {
    if (!this.current && answer !== "undo") return;
    if (pressedAt - this.#shownAt < GLANCE_MS) return this.view.tooQuick();
    if (answer === "undo") this.#undo();
    else if (this.#step({ answer, ...this.#words(), seconds: (pressedAt - this.#shownAt) / 1000 })) this.#advance();
    this.#refresh();
  }

  // A note or a reason on an earlier answer is saved at once: that answer need not be given again.
  #amend() {
    if (!this.current?.answer || sameWords(this.current, this.#words())) return;
    const amended = { answer: this.current.answer, ...this.#words() };
    if (this.#step(amended)) Object.assign(this.current, amended);
    this.#refresh();
  }

  #undo() {
    const item = this.undoable;
    if (!item) {
      this.notice = "There is nothing to undo.";
    } else if (this.#send({ ...item, restoring: true }, item.former ?? { answer: "undo" })) {
      this.#steps.pop();
      if (item.former) this.notice = `Your earlier answer is back: ${WORDS[item.former.answer]}.`;
      this.#reopen({ ...item, answer: null, ...item.former });
    }
  }

  #words() {
    return { note: this.view.parts.note.value.toWellFormed().replaceAll("\0", "").trim() || null, reason: this.reason };
  }

  #step(given) {
    const token = this.#send(this.current, given);
    if (token) this.#steps.push({ ...this.current, ...ownAnswer(given), former: ownAnswer(this.current), token });
    return token;
  }

  // An answer names all that was on screen, and the server refuses it if that has changed.
  #send(item, given) {
    const { project, question } = this.data;
    const { key, answer, chosen_by_model, verdict } = item;
    const seen = { project, question, pair_key: key, replacing: answer ?? null, chosen_by_model };
    this.failure = this.notice = "";
    try {
      return this.outbox.add({ ...seen, model: verdict?.model, probability: verdict?.probability, ...given }, { ...item });
    } catch {
      this.failure = "That answer was not taken, because this browser's storage is full. Free some, then answer again.";
      return null;
    }
  }

  #refresh() {
    this.view.status();
    // The next pair is painted first.
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.view.history();
        this.connection.sendSoon();
      }),
    );
  }

  #answeredElsewhere({ event }) {
    if (event.project === this.data.project && event.answer !== "undo") {
      this.#setAside = this.#setAside.filter(({ key }) => key !== event.pair_key);
      if (event.pair_key === this.current?.key) this.#advance();
    }
    this.#steps = this.#steps.filter(({ key }) => key !== event.pair_key);
    this.connection.sendSoon();
    this.view.status();
    this.view.history();
  }

  #toggle(reason) {
    this.reason = reason === this.reason ? null : reason;
    this.view.reason();
    this.#amend();
  }

  #reopen(item) {
    if (this.current && !this.current.answer && this.current.key !== item.key) {
      this.#setAside.push({ ...this.current, note: this.view.parts.note.value, reason: this.reason });
    }
    this.#setAside = this.#setAside.filter(({ key }) => key !== item.key);
    this.#show({ ...item });
  }

  #advance() {
    const latest = new Map(this.#unsent().map(({ event }) => [event.pair_key, event.answer]));
    const next = this.#setAside.pop() ?? this.data.hand.find(({ key }) => (latest.get(key) ?? "undo") === "undo");
    if (next || this.current) this.#show(next ?? null);
  }

  #show(item) {
    this.current = item;
    this.reason = item?.reason ?? null;
    this.view.pair();
    this.#startClock();
  }

  // A pair counts as shown from the frame that paints it, which a hidden tab never reaches.
  #startClock() {
    const showing = ++this.#showing;
    const { card } = this.view.parts;
    this.#shownAt = Infinity;
    card.dataset.ready = false;
    requestAnimationFrame(() => {
      if (showing !== this.#showing) return;
      this.#shownAt = performance.now();
      setTimeout(() => {
        if (showing === this.#showing) card.dataset.ready = true;
      }, GLANCE_MS + 1);
    });
  }
}

let open = null;

// Streamlit calls this again with every reply, and calls what it returns only when the card leaves the page.
export default function ({ parentElement, data, setStateValue }) {
  const root = parentElement.querySelector(".labelling");
  if (open?.root !== root || open.card.data.project !== data.project || open.card.data.annotator !== data.annotator) {
    open?.card.close();
    open = { root, card: new Card(root, data) };
  }
  open.card.receive(data, setStateValue);
  return () => {
    if (open?.root !== root) return;
    open.card.close();
    open = null;
  };
}
