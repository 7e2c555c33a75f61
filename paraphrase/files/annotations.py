"""Labelling tools nest their exports. Here a task becomes flat rows, one for each person who answered it."""

from collections.abc import Iterator
from typing import Any

from paraphrase.files import names

Fields = dict[str, Any]

WRAPPERS = ("data", "fields", "inputs")
ANSWER_LISTS = ("annotations", "completions", "responses", "answers", "judgments", "judgements", "votes")
MAX_DEPTH = 3


def unnest(task: Fields) -> list[Fields]:
    if not any(isinstance(value, dict | list) for value in task.values()):
        return [task]
    match task:
        case {"result": list(), "task": dict(inner)}:  # Label Studio's storage holds each answer with its task
            task = inner | {"annotations": [{key: value for key, value in task.items() if key != "task"}]}
        case {"options": list(options), "accept": list(ids)}:  # a number among Prodigy's ids says nothing by itself
            texts = {str(option.get("id")): option.get("text") for option in options if isinstance(option, dict)}
            task = task | {"accept": [(texts.get(str(id)) or id) if str(id).isdigit() else id for id in ids]}
    row, answers = {}, dict[str, Fields]()
    for name, value in _fields(task):
        given = _answers(name, value, task)
        if not given or name in ANSWER_LISTS:
            row[name] = value
        for place, answer in enumerate(given, 1):
            if not _is_withdrawn(answer):
                who = next((who for key, who in answer.items() if names.plain(key) in names.PEOPLE), None) or place
                who = who.get("email") or who.get("id") if isinstance(who, dict) else who
                answers.setdefault(str(who), {}).update(_values(name, answer))
    return [row | {"annotator": who} | values for who, values in answers.items()] or [row]


def _fields(task: Fields, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object is opened where it may hold the sentences or a label. Any other stays one cell."""
    texts = _count_texts(task)
    for key, value in task.items():
        opens = isinstance(value, dict) and prefix.count(".") < MAX_DEPTH
        has_sentence = opens and (texts == 0 or (texts == 1 and _count_texts(value) > 0))
        if opens and not prefix and key in WRAPPERS:
            yield from value.items()
        elif has_sentence or (opens and (key in ANSWER_LISTS or names.TELLING & set(map(names.plain, value)))):
            yield from _fields(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def _count_texts(fields: Fields) -> int:
    return sum(isinstance(value, str) and " " in value for value in fields.values())


def _answers(name: str, value: Any, task: Fields) -> list[Fields]:
    if not isinstance(value, list):
        return []
    if isinstance(users := task.get(f"{name}.users"), list):  # Argilla, flattened
        statuses = task.get(f"{name}.status") or [None] * len(users)
        return [{"value": v, "user": u, "status": s} for v, u, s in zip(value, users, statuses, strict=False)]
    return [one for one in value if isinstance(one, dict) and (name in ANSWER_LISTS or _is_answer(one))]


def _is_answer(fields: Fields) -> bool:
    has_person = any(names.plain(key) in names.PEOPLE and not key.startswith("_") for key in fields)
    return has_person and any(key == "value" or names.is_likely_label(key) for key in fields)


def _is_withdrawn(answer: Fields) -> bool:
    match answer:
        case {"was_cancelled": True} | {"last_action": "rejected"} | {"reviews": [*_, {"accepted": False}]}:
            return True  # Label Studio
    return answer.get("status") in ("discarded", "draft", "rejected")


def _values(name: str, answer: Fields) -> Fields:
    """What one person said, by question, named as Mechanical Turk names it."""
    match answer:
        case {"result": list(results)}:  # Label Studio
            parts = [part for part in results if isinstance(part, dict) and isinstance(part.get("value"), dict)]
            keys = [str(part.get("type")).replace("pairwise", "selected") for part in parts]
            said = {part.get("from_name"): part["value"].get(key) for part, key in zip(parts, keys, strict=True)}
        case {"values": dict(values)}:  # Argilla
            said = {question: one.get("value") for question, one in values.items() if isinstance(one, dict)}
        case {"value": value}:
            said = {name.removeprefix("responses.").removesuffix(".responses"): value}
        case _:
            said = {key: value for key, value in answer.items() if not names.is_bookkeeping(key)}
    return {f"answer.{question}": value for question, value in said.items() if value is not None}
