"""What the operator can set, through PARAPHRASE_* environment variables."""

from pathlib import Path
from typing import Any, Literal

import platformdirs
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, SettingsConfigDict

from paraphrase.errors import InputError


class Settings(BaseSettings):
    model_config = SettingsConfigDict(env_prefix="PARAPHRASE_", env_ignore_empty=True, frozen=True)

    home: Path = Field(default_factory=lambda: platformdirs.user_data_path("paraphrase", appauthor=False))
    mirror: Path | None = None
    database_url: str | None = None
    wiki_contact: str | None = None
    wiki_counts: bool = True  # off, names are matched by spelling alone
    wiki_api: str = "https://en.wikipedia.org/w/api.php"
    precision: Literal["int8", "fp32"] | None = None  # of the neural scorer; by default, what suits the processor
    public_url: str | None = None  # where people reach a shared app, if through a proxy or by another name

    def __init__(self, **values: Any) -> None:
        try:
            super().__init__(**values)
        except ValidationError as error:
            fault = error.errors()[0]
            variable = f"PARAPHRASE_{fault['loc'][0]}".upper()
            raise InputError(f"{variable} cannot be {fault['input']!r}. {fault['msg']}.") from None

    @field_validator("home", "mirror")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path and path.expanduser().absolute()

    @field_validator("public_url")
    @classmethod
    def _without_last_slash(cls, url: str | None) -> str | None:
        return url and url.lower().rstrip("/")


def app_root() -> Path:
    """The folder that holds app.py, pages/ and db/, in a wheel or in a checkout."""
    package = Path(__file__).parent.parent
    return package / "_app" if (package / "_app").is_dir() else package.parent
