"""A model as a folder that transformers and sentence-transformers load, with its card."""

import shutil
import tempfile
from pathlib import Path

from safetensors import SafetensorError

from paraphrase.errors import InputError, UnavailableError
from paraphrase.scorers.models import Version
from paraphrase.scorers.transformer.network import load_network

CARD = Path(__file__).with_name("card.md")


def export_model(version: Version, folder: Path) -> None:
    """The folder appears whole or not at all. It holds none of the labelled text."""
    record = version.verified().record
    if record.kind != "transformer":
        raise InputError(f"{version.name} is one of paper 2's networks, which transformers cannot load.")
    if folder.exists() and (folder.is_file() or any(folder.iterdir())):
        raise InputError(f"{folder} is already there. Name a new or empty folder.")
    encoder = load_network(record, version.adapter)

    folder.absolute().parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.absolute().parent) as scratch:
        draft = Path(scratch, "model")
        try:
            encoder.model.save_pretrained(draft)
        except SafetensorError as error:
            raise UnavailableError(f"{folder} could not be written. Check the free disk space.") from error
        for name in ("tokenizer.json", "tokenizer_config.json"):
            shutil.copyfile(encoder.folder / name, draft / name)
        (draft / "README.md").write_text(_card(version, encoder.classes), encoding="utf-8")
        draft.replace(folder)


def _card(version: Version, classes: list[str]) -> str:
    record, report = version.record, version.report()
    after = report["after"] if report else None
    return CARD.read_text(encoding="utf-8").format(
        **vars(record),
        name=version.name,
        source=f"its `{record.recipe}` recipe" if record.recipe else "a project's labels",
        licence="MSRPC went into it, so it is for non-commercial use only."
        if record.non_commercial
        else "No public corpus went into the adapter.",
        figures=f"Accuracy on {after['pairs']:,} held-out pairs: {after['accuracy']:.3f}." if after else "",
        entailment=classes.index("entailment"),
        others=[classes.index("contradiction"), classes.index("neutral")],
    )
