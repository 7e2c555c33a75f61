const WORDS = { same: "Same meaning", different: "Different meaning", unsure: "Unsure", skip: "Skipped" };

function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children); // strings become text, never markup
  return made;
}

const count = (number, noun) => `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
const marked = (pieces) => pieces.map(([text, kind]) => (kind ? element("mark", `differs ${kind}`, text) : text));
const plain = (pieces) => pieces.map(([text]) => text).join("");

const ruled = ({ annotator, answer }) =>
  `The ruling of ${annotator} stands: ${answer === "unsure" ? "left out" : WORDS[answer].toLowerCase()}`;

// What the model and other people said. The server leaves these out for as long as the project hides them.
function opinions({ verdict, others, ruling }) {
  const said = others.map(({ annotator, answer }) => `${annotator}:\u00a0${answer}`);
  if (verdict) {
    const share = Math.round(100 * verdict.probability);
    const side = verdict.same ? "same" : "different";
    said.unshift(`Model: ${verdict.sure ? side : "unsure"} (${share}% likely the same)`);
  }
  return ruling ? [ruled(ruling), ...said] : said;
}

// Draws the card's state, and decides nothing.
class View {
  #historyDrawn = "";
  #isHistoryPressed = false;

  constructor(card, root, signal) {
    this.card = card;
    this.parts = Object.fromEntries([...root.querySelectorAll("[data-part]")].map((part) => [part.dataset.part, part]));
    const { reasons, legend, note_limit } = card.data;
    this.reasons = reasons.map((reason, place) => {
      const key = Object.assign(element("kbd", "", `${place + 1}`), { ariaHidden: "true" });
      return Object.assign(element("button", "", key, ` ${reason}`), { type: "button", value: reason });
    });
    this.parts.reasons.replaceChildren(this.parts.reasons.firstElementChild, ...this.reasons);
    const kinds = legend.flatMap((kind) => [" ", element("mark", `differs ${kind}`, kind)]);
    this.parts.legend.replaceChildren("Differences:", ...kinds);
    this.parts.note.maxLength = note_limit;

    // An entry that is replaced between the press and the release gets no click, so the list waits for both.
    const release = () => {
      this.#isHistoryPressed = false;
      this.history();
    };
    this.parts.history.addEventListener("pointerdown", () => (this.#isHistoryPressed = true), { signal });
    for (const kind of ["pointerup", "pointercancel"]) {
      window.addEventListener(kind, () => this.#isHistoryPressed && setTimeout(release), { signal });
    }
  }

  pair() {
    const { current } = this.card;
    const { card, details, empty, a, b, note, answers } = this.parts;
    card.hidden = details.hidden = !current;
    empty.hidden = Boolean(current);
    card.dataset.key = current?.key ?? "";
    a.replaceChildren(...marked(current?.a ?? []));
    b.replaceChildren(...marked(current?.b ?? []));
    note.value = current?.note ?? "";
    note.placeholder = `A note on this pair. ${current?.answer ? "Enter saves it." : "Press Enter, then answer."}`;
    for (const button of answers.querySelectorAll("button:not([data-answer=undo])")) button.disabled = !current;
    this.reason();
    this.hints();
  }

  reason() {
    for (const button of this.reasons) button.ariaPressed = button.value === this.card.reason;
  }

  hints() {
    const { current } = this.card;
    const earlier = current?.answer ? [`You answered: ${WORDS[current.answer]}. Answer again, or Esc to keep it`] : [];
    this.parts.hints.textContent = current ? [...earlier, ...opinions(current)].join(" · ") : "";
  }

  status() {
    const { data, outbox, connection, failure } = this.card;
    const { saved, notice, trouble, progress, bar, scoring, guideline } = this.parts;
    const unsent = outbox.pending.length;
    const stuck = connection.isDown || Boolean(data.trouble);
    const waiting = stuck ? `${count(unsent, "answer")} kept in this browser until the server is back` : "Saving…";
    const words = unsent ? waiting : stuck ? "Waiting for the server" : "Saved";
    if (saved.textContent !== words) saved.textContent = words;
    saved.className = stuck ? "stuck" : "muted";
    trouble.textContent = data.trouble || failure;
    trouble.hidden = !trouble.textContent;
    if (notice.textContent !== this.card.notice) notice.textContent = this.card.notice;
    scoring.textContent = data.scoring ?? "";
    guideline.textContent = data.guideline;
    if (!data.counts) return;
    const { pairs, finished, answered } = data.counts;
    const figures = [`${finished.toLocaleString("en")} of ${count(pairs, "pair")} finished`];
    figures.push(`${count(answered, "answer")} from you`, ...(data.pace ? [`${data.pace} a minute`] : []));
    progress.textContent = figures.join(" · ");
    bar.value = finished / (pairs || 1);
    this.#ending(unsent);
  }

  history() {
    const { history, nothing, more, answers, search } = this.parts;
    const entries = this.card.listed;
    answers.querySelector("[data-answer=undo]").disabled = !this.card.undoable;
    more.hidden = !this.card.data.has_earlier;
    const blank = search.value
      ? "None of your answers holds that text."
      : "Your answers appear here. Click one to change it.";
    nothing.textContent = entries.length ? "" : blank;
    const drawn = JSON.stringify(entries);
    if (drawn === this.#historyDrawn || this.#isHistoryPressed) return;
    this.#historyDrawn = drawn;
    history.replaceChildren(...entries.map((item) => element("li", "", this.#entry(item))));
  }

  tooQuick() {
    this.parts.card.animate({ opacity: [0.55, 1] }, 200);
  }

  #entry(item) {
    const asides = [item.reason, item.note, ...opinions(item)].filter(Boolean).join(" · ");
    const texts = [item.a, item.b].map((pieces) =>
      Object.assign(element("span", "line", plain(pieces)), { dir: "auto" }),
    );
    const parts = [element("strong", "", WORDS[item.answer]), ...texts, element("span", "muted users-text", asides)];
    const entry = element("button", `entry ${item.answer}`, ...parts);
    return Object.assign(entry, { type: "button", title: "Change this answer", value: item.key });
  }

  #ending(unsent) {
    const { pairs, finished, skipped } = this.card.data.counts;
    const left = count(pairs - finished, "pair");
    let words = [
      "Nothing more for you now",
      `${left} still to finish: skipped by you, or waiting for other annotators.`,
    ];
    if (finished === pairs) words = ["Every pair is labelled", this.card.data.afterwards];
    if (unsent) words = ["One moment", "More pairs come once your answers are saved."];
    [this.parts.headline.textContent, this.parts.advice.textContent] = words;
    this.parts.revisit.hidden = !skipped || finished === pairs;
  }
}
