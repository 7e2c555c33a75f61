const RESEND_MS = 2000;
const REFRESH_MS = 4000;
const ABSENT_MS = 60000;
const EVENTS_A_MESSAGE = 100;

// Talks to the server: one message at a time, sent again until its reply comes.
class Connection {
  #awaited = null;
  #sentAt = 0;
  #askedAt = 0;
  #activeAt = performance.now();
  #wanted = false;

  constructor(card, signal) {
    this.card = card;
    const timer = setInterval(() => this.#tick(), 500);
    signal.addEventListener("abort", () => clearInterval(timer));
    for (const kind of ["keydown", "pointermove"]) {
      document.addEventListener(kind, () => (this.#activeAt = performance.now()), { signal, passive: true });
    }
  }

  get isDown() {
    return this.#awaited !== null && performance.now() - this.#askedAt > 2 * RESEND_MS;
  }

  /** Send as soon as no reply is awaited. */
  sendSoon() {
    this.#wanted = true;
    if (this.#awaited === null) this.#send();
  }

  received({ reply_to, trouble }) {
    if (reply_to !== this.#awaited || trouble) return;
    this.#awaited = null;
    if (this.#wanted || this.card.outbox.pending.length) this.#send();
  }

  #tick() {
    const quiet = performance.now() - this.#sentAt;
    // Every message renews the leases, so an absent person's tab falls silent and their pairs go to others.
    const present = !document.hidden && performance.now() - this.#activeAt < ABSENT_MS;
    if (this.#awaited !== null && quiet > RESEND_MS) {
      this.#send();
      this.card.view.status();
    } else if (present && quiet > REFRESH_MS * (this.card.expectsNews ? 1 : 8)) {
      this.sendSoon();
    }
  }

  #send() {
    this.#sentAt = performance.now();
    if (this.#awaited === null) {
      this.#askedAt = this.#sentAt;
      this.#awaited = Math.random().toString(36);
    }
    this.#wanted = false;
    const events = this.card.outbox.pending.slice(0, EVENTS_A_MESSAGE).map(({ event }) => event);
    // `attempt` makes a repeated message differ, or the reply would be dropped as unchanged.
    this.card.post({ id: this.#awaited, attempt: this.#sentAt, events });
  }
}
