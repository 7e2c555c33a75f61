"""The Label and Review pages, driven as people drive them."""

import csv
import json
import re

import pytest
from playwright.sync_api import expect

from paraphrase.core.pair import Pair
from paraphrase.store.imports import NewPair
from tests.store.projects import answer, key, numbered, pair
from tests.support import CASES

pytestmark = pytest.mark.slow

ANSWERS = {"s": "same", "d": "different", "u": "unsure", "k": "skip"}

# From the page's side: which pair was on screen at each key press, and for how long it had been.
WATCH = """() => {
    const card = document.querySelector("[data-part=card]");
    let since = 0;
    window.presses = [];
    new MutationObserver(() => (since = performance.now())).observe(card, { attributeFilter: ["data-key"] });
    addEventListener("keydown", ({ key }) => presses.push([card.dataset.key, key, performance.now() - since]), true);
}"""


class Annotator:
    def __init__(self, page):
        self.page = page
        self.card = page.locator("[data-part=card]")

    def shown(self):
        """The pair on screen, once it has been there long enough to answer."""
        self.page.wait_for_selector("[data-part=card][data-ready=true]")
        return Pair(*self.card.locator(".sentences p").all_text_contents())

    def press(self, letter):
        shown = self.shown()
        self.page.keyboard.press(letter)
        notice = self.page.get_by_role("dialog").filter(has_text="Connection error")
        if self.card.get_attribute("data-key") == shown.key() and notice.is_visible():
            # Streamlit's notice covers the card, so the key rightly did nothing.
            self.page.keyboard.press("Escape")
            expect(notice).to_be_hidden()
            return self.press(letter)
        return shown

    def saved(self):
        expect(self.page.locator("[data-part=saved]")).to_have_text("Saved")

    def call_me(self, name):
        self.page.locator("[data-testid=stPopoverButton]").last.click()
        expect(self.page.get_by_role("textbox", name="Label as")).to_be_focused()
        self.page.keyboard.type(name)
        self.page.get_by_role("button", name="Use this name").click()
        expect(self.page.locator("[data-testid=stPopoverButton]").last).to_contain_text(name)
        expect(self.page.get_by_role("textbox", name="Label as")).to_be_hidden()


def with_verdicts(workspace, pairs):
    """Cached scores, so that the server has no reason to load a model."""
    scores = {each.key(): 0.95 for each in pairs}
    for name in ("neural", "intent"):
        workspace.predictions.keep(workspace.scorers.get(name).signature, scores)


def upload(page, path):
    page.get_by_role("link", name="Projects").click()
    page.get_by_role("tabpanel", name="Upload pairs").locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Import and label").click()


def test_two_annotators_label_through_a_crash_and_the_export_holds_exactly_their_answers(
    workspace, serve, new_page, tmp_path, cli
):
    pairs = [pair(n) for n in range(40)]
    with (tmp_path / "tickets.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("a", "b"), *pairs])
    with_verdicts(workspace, pairs)
    server = serve()
    ann, bob = Annotator(new_page()), Annotator(new_page())

    ann.page.goto(f"{server.url}/projects")
    upload(ann.page, CASES / "excel-semicolon-cp1252.csv")
    expect(ann.page.get_by_text("Every pair is labelled")).to_be_visible()
    upload(ann.page, tmp_path / "tickets.csv")
    expect(ann.page.get_by_text("0 of 40 pairs finished")).to_be_visible()
    ann.page.get_by_role("button", name="Settings").click()
    ann.page.get_by_role("spinbutton", name="Labels a pair").fill("2")
    ann.page.get_by_role("button", name="Save settings").click()
    expect(ann.page.get_by_text("2 labels a pair")).to_be_visible()
    ann.page.keyboard.press("Escape")
    ann.call_me("ann")
    bob.page.goto(f"{server.url}/label?project=tickets")
    expect(bob.page.get_by_text("Who is labelling?")).to_be_visible()
    expect(bob.card).to_have_count(0)
    bob.page.get_by_role("textbox", name="Label as").fill("bob")
    bob.page.keyboard.press("Enter")

    given = []

    def label(anns, bobs):
        for letters in zip(anns, bobs, strict=True):
            for name, person, letter in zip(("ann", "bob"), (ann, bob), letters, strict=True):
                given.append((name, person.press(letter), ANSWERS[letter]))
                assert person.card.get_attribute("data-key") != given[-1][1].key(), "the key was not taken"

    label("sdss", "sdds")
    server.kill()
    label("dsd", "dsd")
    expect(bob.page.locator("[data-part=saved]")).to_contain_text("kept in this browser")
    bob.page.goto("about:blank")
    server.start()
    bob.page.goto(f"{server.url}/label?project=tickets")
    ann.saved()
    expect(ann.page.get_by_role("dialog")).to_be_hidden()
    label("sd", "sd")
    ann.saved()
    bob.saved()
    bob.page.close()

    ann.page.get_by_role("link", name="Review").click()
    disputed = given[4][1]
    expect(ann.page.locator(".reviewed")).to_have_count(1)
    expect(ann.page.locator(".reviewed p")).to_have_text(list(disputed))
    ann.page.get_by_role("button", name="Different meaning").click()
    expect(ann.page.get_by_text("Adjudicated by ann")).to_be_visible()

    logged = [(event.annotator, shown, event.answer) for shown, event in workspace.store.labels.events("tickets")]
    assert sorted(logged) == sorted([*given, ("ann", disputed, "different")])
    labels = {shown: int(said == "same") for _, shown, said in given} | {disputed: 0}

    def exported(project):
        rows = map(json.loads, cli("export", "--project", project, "--format", "jsonl").out.splitlines())
        return [{name: row[name] for name in ("a", "b", "label")} for row in rows]

    assert exported("tickets") == [{**each._asdict(), "label": labels.get(each)} for each in pairs]
    expected = json.loads((CASES / "expected.json").read_text(encoding="utf-8"))
    assert exported("excel-semicolon-cp1252") == expected["excel-semicolon-cp1252.csv"]["pairs"]


def test_no_label_lands_on_a_pair_that_was_not_shown(workspace, serve, page):
    store, me = workspace.store, Annotator(page)
    tricky = Pair("😀😀 <img src=x> $1 and $2 for **Anna**", "😀😀 <img src=x> $1 and $3 for **Anna**")
    store.imports.add("p", [NewPair(tricky), *numbered(99)], source="file", annotator="file")
    store.projects.change("p", queue_order="file", labels_per_pair=2, guideline="<b>Be strict</b>")
    with_verdicts(workspace, [tricky, *map(pair, range(99))])
    answer(store, 0, "different", "bob")
    page.goto(f"{serve().url}/label")
    read = 1

    def news(who=me):
        nonlocal read
        who.saved()
        events = list(store.labels.events("p"))[read:]
        read += len(events)
        return [event for _, event in events]

    def said(who=me):
        return [(event.pair_key, event.answer) for event in news(who)]

    # Text stays text, and a highlight after an emoji covers the right characters.
    assert me.shown() == tricky
    assert [text.lstrip("$") for text in me.card.locator(".sentences mark").all_text_contents()] == ["2", "3"]
    expect(page.get_by_text("<b>Be strict</b>")).to_be_visible()

    # Typing in the note answers nothing.
    page.keyboard.type("nsad dusk z1\n1d")
    [event] = news()
    assert (event.pair_key, event.answer, event.note, event.reason) == (
        tricky.key(),
        "different",
        "sad dusk z1",
        "number",
    )

    # The verdict and other people's answers appear only afterwards. A double click is one answer.
    assert me.shown() == pair(0)
    expect(page.locator("[data-part=hints]")).to_be_empty()
    page.locator("[data-answer=same]").dblclick(delay=350)
    [event] = news()
    assert (event.pair_key, event.answer, event.note, event.model) == (key(0), "same", None, None)
    expect(page.locator(".entry").first).to_contain_text("Model: same (95% likely the same) · bob: different")

    # A held key is one answer, whether a letter or Enter on the focused button.
    for n, held in enumerate(["u", "Enter"], 1):
        for _ in range(3):
            me.shown()
            page.keyboard.down(held)
        page.keyboard.up(held)
        assert said() == [(key(n), ANSWERS.get(held, "same"))]

    # Undo brings the pair back, and then the queue goes on where it was.
    assert [me.press(letter) for letter in "zk"] == [pair(3), pair(2)]
    assert said() == [(key(2), "undo"), (key(2), "skip")]

    # Any answer can be found and changed, and the verdict that was then on screen is recorded.
    page.get_by_role("searchbox").fill("ticket 0")
    expect(page.locator(".entry")).to_have_count(1)
    page.locator(".entry").click()
    assert me.press("d") == pair(0)
    [event] = news()
    assert (event.pair_key, event.answer, event.probability, me.shown()) == (key(0), "different", 0.95, pair(3))

    # Undo restores the answer that was changed, with text in the search box too.
    me.press("z")
    expect(page.locator("[data-part=notice]")).to_have_text("Your earlier answer is back: Same meaning.")
    assert (said(), me.shown()) == ([(key(0), "same")], pair(0))

    # A note on an earlier answer is saved without answering again, and Undo takes back that note alone.
    page.keyboard.type("nlate note\n")
    page.keyboard.press("Escape")
    [event] = news()
    assert (event.pair_key, event.answer, event.note, me.shown()) == (key(0), "same", "late note", pair(3))
    me.press("z")
    assert [(event.answer, event.note) for event in news()] == [("same", None)]
    page.keyboard.press("Escape")

    # Undo goes on to the step before, after a reload too, and though the search does not show it.
    page.reload()
    page.get_by_role("searchbox").fill("ticket 0")
    expect(page.locator(".entry")).to_have_count(1)
    page.keyboard.press("Enter")
    assert [me.press(letter) for letter in "zk"] == [pair(3), pair(2)]
    assert said() == [(key(2), "undo"), (key(2), "skip")]
    page.get_by_role("searchbox").fill("")
    page.keyboard.press("Enter")

    # A click in the history counts although it also ends a note, which redraws the history.
    page.locator(".entry").filter(has_text=pair(1).a).click()
    assert me.shown() == pair(1)
    page.keyboard.type("nunfinished")
    page.locator(".entry").filter(has_text=pair(0).a).click(delay=400)
    assert me.shown() == pair(0)
    assert [(event.pair_key, event.note) for event in news()] == [(key(1), "unfinished")]

    # No key reaches the pair behind a pop-up, wherever the focus is.
    page.get_by_role("button", name="Settings").click()
    expect(page.get_by_test_id("stPopoverBody")).to_be_focused()
    page.evaluate("document.activeElement.blur()")
    page.keyboard.type("Dud")
    page.keyboard.press("Escape")
    expect(page.get_by_test_id("stPopoverBody")).to_be_hidden()
    assert said() == []

    # On a Cyrillic layout, the key in the place of D answers.
    page.locator(".entry").filter(has_text=pair(0).a).click()
    me.shown()
    page.locator("body").dispatch_event("keydown", {"key": "в", "code": "KeyD"})
    assert said() == [(key(0), "different")]
    me.shown()

    # Fast typing.
    page.evaluate(WATCH)
    page.keyboard.type("sd" * 15, delay=40)
    seen = {(shown, ANSWERS[letter]) for shown, letter, age in page.evaluate("presses") if age >= 300}
    answers = said()
    assert answers and set(answers) <= seen
    assert [pair_key for pair_key, _ in answers] == [key(3 + n) for n in range(len(answers))]

    # A reload straight after an answer neither loses nor doubles it.
    last = me.press("s")
    page.reload()
    assert me.shown() != last
    assert said() == [(last.key(), "same")]

    # A second tab moves on when the first answers.
    other = Annotator(page.context.new_page())
    other.page.goto(page.url)
    assert other.shown() == me.shown()
    first = other.press("d")
    expect(me.card).not_to_have_attribute("data-key", first.key())
    second = me.press("s")
    assert said() == [(first.key(), "different"), (second.key(), "same")]
    other.page.close()

    # A project may show the verdict beforehand.
    store.projects.change("p", blind=False)
    me.press("s")
    expect(page.locator("[data-part=hints]")).to_contain_text("Model: same")

    # While the database fails, answers wait in the browser and the page says why.
    assert len(news()) == 1
    with store.database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE events RENAME TO away")
    last = me.press("d")
    expect(page.locator("[data-part=trouble]")).to_contain_text("cannot be used")
    expect(page.locator("[data-part=saved]")).to_contain_text("1 answer kept in this browser")
    with store.database.write() as connection:
        connection.exec_driver_sql("ALTER TABLE away RENAME TO events")
    assert said() == [(last.key(), "different")]


def test_a_tab_left_open_overwrites_nothing_and_stops_when_its_project_goes(workspace, serve, page):
    store, me = workspace.store, Annotator(page)
    for name in ("p", "newest"):
        store.imports.add(name, numbered(9), source="file", annotator="file")
    with_verdicts(workspace, map(pair, range(9)))
    page.goto(f"{serve().url}/label")

    def choose(name):
        page.get_by_role("combobox", name="Project").click()
        page.get_by_role("option", name=name, exact=True).click()
        expect(page).to_have_url(re.compile(f"project={name}$"))
        expect(page.get_by_role("combobox", name="Project")).not_to_be_focused()

    def answers(project):
        return [(shown, event.answer) for shown, event in store.labels.events(project)]

    # After choosing a project, a key is an answer.
    store.projects.change("p", question="request")
    me.shown()
    choose("p")
    expect(page.get_by_text("one answer or action would serve both")).to_be_visible()
    given = [(me.press("s"), "same")]
    me.saved()
    assert answers("p") == given

    # Settings that were saved elsewhere are not overwritten, and the text typed here is not lost.
    page.get_by_role("button", name="Settings").click()
    page.get_by_role("textbox", name="Guideline").fill("Mind the dates")
    store.projects.change("p", labels_per_pair=3)
    page.get_by_role("button", name="Save settings").click()
    expect(page.get_by_text("Not saved: the settings were changed elsewhere")).to_be_visible()
    expect(page.get_by_role("textbox", name="Guideline")).to_have_value("Mind the dates")
    expect(page.get_by_role("spinbutton", name="Labels a pair")).to_have_value("3")
    assert store.projects.get("p").guideline == ""
    page.get_by_role("button", name="Save settings").click()
    expect(page.locator("[data-part=guideline]")).to_have_text("Mind the dates")
    assert store.projects.get("p").labels_per_pair == 3
    page.keyboard.press("Escape")
    expect(page.get_by_role("textbox", name="Guideline")).to_be_hidden()

    # The answer that discovers a rename goes to the renamed project, and the tab follows it.
    store.projects.rename("p", "q")
    given.append((me.press("d"), "different"))
    expect(page.get_by_text(re.compile("has been renamed to “q”"))).to_be_visible()
    expect(page).to_have_url(re.compile("project=q$"))

    # A new project of the same name, with the same pairs, is not the one that was on screen.
    me.shown()
    me.saved()
    assert answers("q") == given
    store.projects.delete("q")
    store.imports.add("q", numbered(9), source="file", annotator="file")
    me.press("s")
    expect(page.get_by_text(re.compile("The project 'q' has been deleted"))).to_be_visible()
    choose("newest")
    expect(page.locator("[data-part=trouble]")).to_have_text("An answer was not saved. Its project has been deleted.")
    assert answers("q") == answers("newest") == []
