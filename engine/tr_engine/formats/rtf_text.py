"""The text of RTF, as a word processor would show it."""

import re

from tr_engine.errors import InputError

_UNSEEN = re.compile(r"\\(v|deleted|strike|striked)(\d*)(?![a-z]) ?")
_TOKEN = re.compile(r"\\[a-zA-Z]+-?\d* ?|\\'..|\\.|[{}]|[^\\{}]+", re.S)
_CHARACTER = re.compile(r"\\(?:[^a-zA-Z*\r\n]|u-?\d|(?:[lr]d?(?:bl)?quote|e[mn]dash|bullet)\b)|[^\\{}]")


def text_of(source: str, where: str) -> str:
    """The text, without what is hidden, deleted or struck out."""
    from striprtf.striprtf import rtf_to_text

    # The library stops at the end of the first document, and an addendum is often a second one.
    documents = re.split(r"(?<=\})[\s\0]*+(?=\{\\rtf)", source)
    try:
        text = "\n".join(rtf_to_text(_shown(document), errors="replace") for document in documents)
    except (ValueError, LookupError, TypeError, OverflowError):
        raise InputError(f"{where}: the RTF is damaged; save it as plain text") from None
    # Plain text can follow the last brace too. Cerner's end mark is none.
    braces = re.sub(r"\\.|[^{}\\]+", "", source, flags=re.S)
    if braces.count("{") == braces.count("}") and (
        tail := source.rpartition("}")[2].replace("ocf_blob", "").strip("\0 \r\n")
    ):
        text += f"\n{tail}"
    # RTF writes a character past U+FFFF as two halves.
    return text.encode("utf-16", "surrogatepass").decode("utf-16", "replace").replace("\xa0", " ").replace("\xad", "")


def _shown(source: str) -> str:
    """The source without the characters that such formatting covers, which the library would keep."""
    if not _UNSEEN.search(source):
        return source
    kept: list[str] = []
    groups: list[set[str]] = [set()]
    for token in _TOKEN.findall(source):
        if token == "{":
            groups.append(set(groups[-1]))
        elif token == "}" and len(groups) > 1:
            groups.pop()
        elif token.rstrip() == "\\plain":
            groups[-1].clear()
        elif found := _UNSEEN.fullmatch(token):
            (groups[-1].discard if found[2] == "0" else groups[-1].add)(found[1])
        elif groups[-1] and _CHARACTER.match(token):
            token = "{}"  # it ends the control word before it, as the characters did
        kept.append(token)
    return "".join(kept)
