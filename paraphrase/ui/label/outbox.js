// Answers that the server has not yet committed. They outlive a reload, and this person's other tabs see them.
class Outbox {
  #letters = new Map();
  #prefix;
  #latest = 0;

  constructor(annotator, signal, onOtherTab) {
    this.#prefix = `paraphrase.outbox.${encodeURIComponent(annotator)}:`;
    for (const name of Object.keys(localStorage)) this.#adopt(name, localStorage.getItem(name));
    // A letter that another tab removes is kept here until our own reply shows it: only then is our queue up to date.
    const listen = ({ key, newValue }) => {
      const letter = this.#adopt(key, newValue);
      if (letter) onOtherTab(letter);
    };
    window.addEventListener("storage", listen, { signal });
  }

  /** Oldest first. Each letter is `{ at, event, item }`. */
  get letters() {
    return [...this.#letters.values()].sort((one, other) => one.at - other.at);
  }

  add(event, item) {
    // Not randomUUID, which plain HTTP beyond loopback does not offer.
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    const letter = { at: this.#latest, event: { ...event, token }, item };
    // One entry a letter, so that two tabs never overwrite each other. If storage is full this throws: no answer.
    localStorage.setItem(this.#prefix + token, JSON.stringify(letter));
    this.#letters.set(token, letter);
  }

  remove(tokens) {
    for (const token of tokens) {
      this.#letters.delete(token);
      localStorage.removeItem(this.#prefix + token);
    }
  }

  #adopt(name, text) {
    if (!text || !name?.startsWith(this.#prefix)) return null;
    const letter = JSON.parse(text);
    this.#letters.set(letter.event.token, letter);
    this.#latest = Math.max(this.#latest, letter.at);
    return letter;
  }
}
