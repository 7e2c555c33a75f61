const KEYS = { s: "same", d: "different", u: "unsure", k: "skip", z: "undo" };
const GLANCE_MS = 300; // a key pressed sooner than this after a pair appears was meant for the one before
const HISTORY_PAGE = 20;

// Which pair is on screen, and what a key or a click does to it.
class Card {
  current = null;
  reason = null;
  mishap = "";
  #setAside = []; // pairs that an undo or a change of mind interrupted
  #shownAt = Infinity;
  #showing = 0;
  #request = { history: HISTORY_PAGE, revisit: "" };
  #life = new AbortController();

  constructor(root, data) {
    const { signal } = this.#life;
    this.data = { hand: [], history: [], ...data };
    this.outbox = new Outbox(data.annotator, signal, (letter) => this.#answeredElsewhere(letter));
    this.line = new Line(this, signal);
    this.view = new View(this, root);
    this.#listen(signal);
    this.#show(null);
    queueMicrotask(() => this.line.nudge());
  }

  /** This person's answers, newest first: the server's, with the unsent ones laid over them. */
  get answers() {
    let answers = this.data.history;
    for (const { event, item } of this.#unsent()) {
      answers = answers.filter((other) => other.key !== item.key);
      if (event.answer !== "undo")
        answers.unshift({ ...item, answer: event.answer, note: event.note, reason: event.reason });
    }
    return answers;
  }

  get undoable() {
    return this.view.parts.search.value || this.data.searched ? null : this.answers[0];
  }

  get expectsNews() {
    return !this.current || this.data.busy;
  }

  receive(data, setStateValue) {
    this.setStateValue = setStateValue;
    this.data = { ...this.data, ...data }; // a reply in trouble brings no pairs, so the old ones stay
    this.outbox.remove(data.settled);
    this.mishap = data.refused || this.mishap;
    const fresh = this.current && !this.current.answer && this.data.hand.find(({ key }) => key === this.current.key);
    if (fresh) Object.assign(this.current, { verdict: fresh.verdict ?? this.current.verdict, others: fresh.others });
    if (!this.current) this.#advance();
    this.line.heard(data);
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
    return this.outbox.letters.filter(({ event }) => event.project === this.data.project);
  }

  #listen(signal) {
    const { answers, reasons, history, search, more, revisit } = this.view.parts;
    const onButton = (part, act) => {
      const click = (event) => {
        const button = event.target.closest("button");
        if (button && event.detail <= 1) act(button, event); // detail counts the clicks of a double click
      };
      part.addEventListener("click", click, { signal });
    };
    const ask = (change) => {
      Object.assign(this.#request, change);
      this.line.nudge();
    };
    onButton(answers, (button, event) => this.#answer(button.dataset.answer, event.timeStamp));
    onButton(reasons, (button) => this.#toggle(button.value));
    onButton(history, (button) => this.#reopen(this.answers.find(({ key }) => key === button.value)));
    onButton(more, () => ask({ history: this.#request.history + 5 * HISTORY_PAGE }));
    onButton(revisit, () => ask({ revisit: Math.random().toString(36) }));
    search.addEventListener("input", () => ask({ history: HISTORY_PAGE }), { signal });
    document.addEventListener("keydown", (event) => this.#key(event), { signal });
    document.addEventListener("visibilitychange", () => this.#startClock(), { signal });
  }

  #key(event) {
    const { note, search, answers } = this.view.parts;
    const key = event.key?.toLowerCase();
    if (event.repeat && answers.contains(event.target) && key === "enter") event.preventDefault();
    if (event.repeat || event.isComposing || event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.target.closest("input, textarea, select, [contenteditable], [role=dialog], [role=listbox]")) {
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
    const item = answer === "undo" ? this.undoable : this.current;
    if (!item) return;
    if (pressedAt - this.#shownAt < GLANCE_MS) return this.view.tooQuick();
    const event = { project: this.data.project, pair_key: item.key, answer, chosen_by_model: item.chosen_by_model };
    if (answer !== "undo") {
      const note = this.view.parts.note.value.toWellFormed().replaceAll("\0", "").trim() || null;
      Object.assign(event, { note, reason: this.reason, seconds: (pressedAt - this.#shownAt) / 1000 });
      Object.assign(event, { model: item.verdict?.model, probability: item.verdict?.probability });
    }
    try {
      this.outbox.add(event, item);
      this.mishap = "";
    } catch {
      this.mishap = "That answer was not taken, because this browser's storage is full. Free some, then answer again.";
      return this.view.status();
    }
    if (answer === "undo") this.#reopen({ ...item, answer: null });
    else this.#advance();
    this.view.status();
    // The next pair is painted first.
    requestAnimationFrame(() =>
      setTimeout(() => {
        this.view.history();
        this.line.nudge();
      }),
    );
  }

  #answeredElsewhere({ event }) {
    if (event.project === this.data.project && event.answer !== "undo") {
      this.#setAside = this.#setAside.filter(({ key }) => key !== event.pair_key);
      if (event.pair_key === this.current?.key) this.#advance();
    }
    this.line.nudge();
    this.view.status();
    this.view.history();
  }

  #toggle(reason) {
    this.reason = reason === this.reason ? null : reason;
    this.view.reason();
  }

  #reopen(item) {
    if (this.current && !this.current.answer) {
      this.#setAside.push({ ...this.current, note: this.view.parts.note.value, reason: this.reason });
    }
    this.#show(item);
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
