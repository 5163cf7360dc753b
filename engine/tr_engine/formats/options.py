"""What a user can say about how input is read."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

INPUT_FORMATS = (
    *("text", "jsonl", "json", "csv", "parquet", "xlsx", "docx"),
    *("markup", "i2b2", "brat", "timeml", "xmi", "anafora"),
)


@dataclass(frozen=True, slots=True)
class ReadOptions:
    """Every field may be left out."""

    #: Columns of a table, or keys of JSON records. Left out, they are found by their usual names.
    text_column: str | None = None
    id_column: str | None = None
    date_column: str | None = None
    #: A `strptime` layout for the date column, such as %d/%m/%Y.
    date_format: str | None = None
    #: Read 03/04/2019 in that column as 3 April.
    day_first: bool = False
    #: A YAML file whose entries replace those of the shipped label mappings.
    mapping: Path | None = None
    #: One of INPUT_FORMATS. Left out, each file's name and first bytes tell.
    format: str | None = None
    #: The labels that links and events may have. None allows any.
    relations: Collection[str] | None = None
    event_types: Collection[str] | None = None
    #: The column or key that says whose note it is.
    patient_column: str | None = None
    #: Leave markup and coded line breaks in the text, so that offsets count in it as it was given.
    verbatim: bool = False

    @property
    def columns(self) -> dict[str, str | None]:
        """The name that was given for each role, if any."""
        return {
            "text": self.text_column,
            "id": self.id_column,
            "date": self.date_column,
            "patient": self.patient_column,
        }

    @property
    def date_order(self) -> str | None:
        """The order of an ambiguous date, as `parse_date` takes it."""
        return "day first" if self.day_first else None
