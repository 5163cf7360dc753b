"""The notes in FHIR DocumentReference resources, alone or in a bundle. No attachment's address is ever followed."""

import base64
import re
from collections.abc import Iterator
from email.message import Message
from io import BytesIO
from typing import Any

from tr_engine.errors import InputError
from tr_engine.formats.report import Report
from tr_engine.support.files import decode

_WORD = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"
#: A resource's attachments are one document in several formats. The first of these that it has is read.
_MEDIA_TYPES = ("text/plain", "text/html", "application/xhtml+xml", "text/rtf", "application/rtf", _WORD)


def is_resource(record: Any) -> bool:
    """Whether a JSON value is a FHIR resource, whose `text` is never a string."""
    return isinstance(record, dict) and "resourceType" in record and not isinstance(record.get("text"), str)


def records_in(
    resource: dict[str, Any], where: str, report: Report
) -> Iterator[tuple[dict[str, Any] | InputError, str]]:
    """Each note as a plain record, or an error in its place, with where it is."""
    kind = str(resource["resourceType"])
    if kind == "Bundle":
        entries = resource.get("entry")
        for number, entry in enumerate(entries if isinstance(entries, list) else [], 1):
            if is_resource(inner := _at(entry, "resource")):
                yield from records_in(inner, f"{where}: entry {number}", report)
    elif kind != "DocumentReference":
        report.routine("FHIR resources skipped, since they are no DocumentReference", kind[:40])
    elif "entered-in-error" in (resource.get("status"), resource.get("docStatus")):
        report.routine("FHIR documents skipped for their status", "entered-in-error")
    else:
        try:
            yield _record(resource, where), where
        except InputError as error:
            yield error, where


def _record(resource: dict[str, Any], where: str) -> dict[str, Any]:
    content = resource.get("content")
    attachments = [_at(item, "attachment") for item in content] if isinstance(content, list) else []
    if not (held := [it for it in attachments if _at(it, "data")]):
        raise InputError(f"{where}: the document holds no data, and its address is never followed; export it inline")
    if not (readable := [it for it in held if _media(it).get_content_type() in _MEDIA_TYPES]):
        raise InputError(f"{where}: the attachment is no plain text, HTML, RTF or docx; export it as one of those")
    kind = min((_media(it).get_content_type() for it in readable), key=_MEDIA_TYPES.index)
    chosen = [it for it in readable if _media(it).get_content_type() == kind]
    record = {
        "id": resource.get("id"),
        # Several attachments of one type are its pages.
        "text": "\n\n".join(dict.fromkeys(_text(it, where) for it in chosen)),
        # The resource's own date is that of the reference, which may have been made later.
        "date": chosen[0].get("creation") or resource.get("date") or resource.get("created"),
        "patient": _id_in(resource.get("subject")),
        "encounter": _id_in(_at(resource, "context", "encounter", 0) or _at(resource, "context", 0)),
        "note_type": _at(resource, "type", "text") or _at(resource, "type", "coding", 0, "display"),
        "note_status": resource.get("status"),
    }
    return {key: value for key, value in record.items() if value is not None}


def _media(attachment: dict[str, Any]) -> Message:
    media = Message()
    media["Content-Type"] = str(attachment.get("contentType"))
    return media


def _text(attachment: dict[str, Any], where: str) -> str:
    media = _media(attachment)
    try:
        data = base64.b64decode("".join(str(attachment["data"]).split()), validate=True)
        if media.get_content_type() == _WORD:
            from tr_engine.formats.office import word_text

            return word_text(BytesIO(data), where)
        charset = media.get_content_charset("utf-8")
        return decode(data, where) if charset == "utf-8" else data.decode(charset)
    except (ValueError, LookupError):
        raise InputError(f"{where}: the attachment is not base64, or not in the character set that it names") from None


def _id_in(reference: Any) -> Any:
    """The id in `Patient/7`, in a full address or in a bundle's `urn:uuid:`; or else the identifier."""
    if not isinstance(address := _at(reference, "reference"), str) or address.startswith("#"):
        return _at(reference, "identifier", "value")
    return re.sub(r"^urn:uuid:|^(?:[^?]*/)?(?:Patient|Encounter)/|/_history/.*", "", address)


def _at(value: Any, *path: str | int) -> Any:
    """What lies at a path of keys and places, if anything does."""
    try:
        for step in path:
            value = value[step]
    except (LookupError, TypeError):
        return None
    return value
