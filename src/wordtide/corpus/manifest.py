"""The one file that says what a study holds. Replacing it is what commits a change."""

import json
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

import polars as pl

from wordtide.errors import StudyError
from wordtide.files import atomic
from wordtide.settings import Intake, Plan, Training, Wording

FORMAT = 2
MANIFEST = "wordtide.json"


@dataclass(frozen=True, kw_only=True)
class Manifest:
    format: int = FORMAT
    revision: str | None = None
    """Names the current folder under catalogues/. None until something is added."""
    outdated: int = 0
    """How many documents are still as format 1 read them."""
    intake: Intake = field(default_factory=Intake)
    date_column: str | None = None
    tables: dict[str, dict[str, str]] = field(default_factory=dict)
    """Metadata tables by origin, oldest first: the name to show, and the key of the copy under tables/."""
    overruled: dict[str, str] = field(default_factory=dict)
    """The status that the user chose for a document, by id."""
    redated: dict[str, str] = field(default_factory=dict)
    """The date that the user gave a document, by id."""
    text_column: str | None = None
    """The one last named with --text-column, for the report. It does not apply to later inputs."""
    outside: dict[str, str] = field(default_factory=dict)
    """Vectors made elsewhere: the key of the copy under models/, by the name that the user gave."""
    encoder: str | None = None
    """The model that was last named with --model."""
    plan: Plan = field(default_factory=Plan)

    @property
    def notes(self) -> list[str]:
        if not self.outdated:
            return []
        return [
            f"{self.outdated:,} documents were read by an earlier Wordtide, which could drop passages, alter old "
            "letters and cut dates to years. Adding the same inputs again, with the same options, restores "
            "them and keeps ids and overrules."
        ]

    def following(self, ids: pl.DataFrame) -> "Manifest":
        """What the user stated about documents goes with them: `ids` holds each one's former and present id."""

        def carried(stated: dict[str, str]) -> dict[str, str]:
            rows = ids.filter(pl.col("former").is_in(list(stated))).rows()
            return {present: stated[former] for former, present in rows}

        return replace(self, overruled=carried(self.overruled), redated=carried(self.redated))

    def save(self, folder: Path) -> None:
        with atomic(folder / MANIFEST) as temporary:
            temporary.write_text(json.dumps(asdict(self), indent=1, ensure_ascii=False), encoding="utf-8")


def load_manifest(folder: Path) -> Manifest:
    try:
        content = json.loads((folder / MANIFEST).read_text(encoding="utf-8"))
        if (found := content["format"]) > FORMAT:
            raise StudyError(
                f'"{folder}" was saved in format {found} by a newer Wordtide; this one reads format {FORMAT}. '
                "Upgrade Wordtide to open it."
            )
        return Manifest(**content | {"intake": Intake(**content["intake"]), "plan": _plan(content["plan"])})
    except (FileNotFoundError, NotADirectoryError):
        if (folder / "catalogues").exists():
            raise damaged(folder, f"{MANIFEST} is missing") from None
        return Manifest()
    except (ValueError, KeyError, TypeError, AttributeError) as error:
        raise damaged(folder, f"{MANIFEST} cannot be understood ({error})") from error


def _plan(content: dict[str, Any]) -> Plan:
    wording = content["wording"]
    lists = {"phrases": tuple(wording["phrases"]), "merges": tuple(map(tuple, wording["merges"]))}
    content["wording"], content["training"] = Wording(**wording | lists), Training(**content["training"])
    content["periods"] = tuple(content["periods"])
    return Plan(**content)


def damaged(folder: Path, cause: str) -> StudyError:
    return StudyError(
        f'The study "{folder}" is damaged: {cause}. Restore it from a copy, or add the texts to a new study.'
    )
