// Answers that the server has not yet committed. They outlive a reload, and this person's other tabs see them.
class Outbox {
  #byToken = new Map();
  #prefix;
  #latest = 0;

  constructor(annotator, signal, onOtherTab) {
    this.#prefix = `paraphrase.outbox.${encodeURIComponent(annotator)}:`;
    for (const name of Object.keys(localStorage)) this.#adopt(name, localStorage.getItem(name));
    // An answer that another tab removes is kept here until our own reply shows it: only then is our queue up to date.
    const listen = ({ key, newValue }) => {
      const entry = this.#adopt(key, newValue);
      if (entry) onOtherTab(entry);
    };
    window.addEventListener("storage", listen, { signal });
  }

  /** Oldest first. Each is `{ at, event, item }`. */
  get pending() {
    return [...this.#byToken.values()].sort((one, other) => one.at - other.at);
  }

  add(event, item) {
    // Not randomUUID, which plain HTTP beyond loopback does not offer.
    const token = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    const entry = { at: this.#latest, event: { ...event, token }, item };
    // One key an answer, so that two tabs never overwrite each other. If storage is full this throws: no answer.
    localStorage.setItem(this.#prefix + token, JSON.stringify(entry));
    this.#byToken.set(token, entry);
    return token;
  }

  remove(tokens) {
    for (const token of tokens) {
      this.#byToken.delete(token);
      localStorage.removeItem(this.#prefix + token);
    }
  }

  #adopt(name, text) {
    if (!text || !name?.startsWith(this.#prefix)) return null;
    const entry = JSON.parse(text);
    this.#byToken.set(entry.event.token, entry);
    this.#latest = Math.max(this.#latest, entry.at);
    return entry;
  }
}
