"""The text that a person would see, from the ways in which exports write a note and its line breaks."""

import html
import html.entities
import re

from tr_engine.errors import InputError
from tr_engine.formats import rtf_text
from tr_engine.support import limits

_RTF = re.compile(r"\s*\{\\rtf")
_BLOCKS = "p|div|h[1-6]|li|ul|ol|dl|dt|dd|table|tr|pre|blockquote|section|article|header|footer|caption|hr"
_INLINE = "a|b|i|u|s|em|strong|span|font|sup|sub|small|big|center|label|code|tt|ins|del|strike|mark|nobr|img|input|o:p"
_OTHER = "html|head|body|meta|title|link|style|script|br|td|th|tbody|thead|tfoot|col|colgroup"
_TAG_NAME = rf"(?:{_OTHER}|{_BLOCKS}|{_INLINE})"
_PAGE = re.compile(r"\s*+(<\?xml[^<>]*+>\s*+|<!--[^<>]*+>\s*+)*+<(!doctype html|html|head|body)\b", re.I)
# Notes are full of "<5" and "<NAME>", so only a closing tag or a second paragraph shows a piece of HTML.
_FRAGMENT = re.compile(rf"</{_TAG_NAME}>|<p>[^<]*+<p>", re.I)
_ESCAPED_TAG = re.compile(rf"&lt;/{_TAG_NAME}&gt;", re.I)
_NO_TAG = re.compile(rf"<(?!/?{_TAG_NAME}(?:\s*+/?>|\s++(?:[\w:-]++\s*+=|nowrap|noshade|border)[^<>]*+>)|!--)", re.I)
_LAYOUT_TAG = re.compile(rf"<(?:br|{_BLOCKS})\b", re.I)
_BR = re.compile(r"</?br\s*+/?>(?:\r?\n)?|&lt;br\s*+/?&gt;", re.I)
_ENTITY = re.compile(r"&(?:[a-zA-Z]{2,8}|#\d{1,6}|#[xX][\da-fA-F]{1,5});")

# Excel's and HL7's ways to write a line end. Excel often leaves the line feed itself.
_CODED_BREAK = re.compile(r"_x000[Dd]_(?:_x000[Aa]_|\r?\n)?|_x000[AaBb]_|\\\.br\\|\\X0D(?:0A|\\\\X0A)?\\|\\X0A\\")
# A path, "yes\no" and "pos\neg" hold no line break. S:, O:, A: and P: are headings, and no drives.
_NO_ESCAPE = r"\b[C-NQRT-Z]:\\(?![rn](?![a-z]))\S+|(?<!\S)\\\\\w\w+\\\S+|\\n(?:o|eg|egative)\b(?! \w)"
_ESCAPE = re.compile(rf"({_NO_ESCAPE})|\\{{1,2}}(?:r\\{{1,2}}n|n|r(?![a-z])|(t))")
_SURE_ESCAPE = re.compile(r"\\n(?![a-z])")

# Queries put these in place of line ends, to keep each note on one line.
_BREAK_MARK = re.compile(r"<CR><LF>|<(?:CRLF|CR|LF)>|[¶\v]")
# Bytes in hexadecimal, in base64, as Python prints them or as UTF-16, and what tools print in place of a large value.
_UNDECODED = re.compile(
    r"(?:0x|\\x)?(?=\d*+[a-fA-F])(?=[a-fA-F]*+\d)[\da-fA-F]{40,}+"
    r"|(?=\D*+\d)(?=[^a-z]*+[a-z])(?=[^A-Z]*+[A-Z])[\dA-Za-z+/]{60}[\dA-Za-z+/\r\n]*+={0,2}"
    r"""|b'.*'|b".*"|(?:[^\0]\0){4}.*|[(<\[](?:HUGE)?N?[BC]LOB[)>\]]|System\.Byte\[\]""",
    re.S,
)
# UTF-8 punctuation and accents that were read as Windows-1252. Looking for them spares other notes a slow import.
_MOJIBAKE = re.compile("â[€\x80‰]|[ÂÃ][\x80-\xbf]")
_LOST_APOSTROPHE = re.compile(r"(?<=[a-z]n)[¿\ufffd\x92]{1,3}(?=t\b)", re.I)

_GAP = re.compile(r"(?<=\S)[ \xa0]{2,}+(?=\S)")
_HEADING = re.compile(r"[A-Z][A-Za-z/&'-]*+(?: [A-Za-z/&'-]++){0,5}:(?!\d)|\d\d?/\d\d?(?:/\d+)?:")
_ITEM = re.compile(r"[-*•] ?[A-Za-z]|\d\d?[.)] ")
_WIDEST_TABLE = 400


def is_marked_up(text: str) -> bool:
    """Whether the text starts an RTF or HTML document, of which no piece can be read by itself."""
    return bool(_RTF.match(text) or _PAGE.match(text))


def check_decoded(text: str, where: str) -> None:
    """Refuse a cell that holds a note's bytes, in which nothing would be found."""
    if _UNDECODED.fullmatch(text):
        raise InputError(f"{where}: the note is encoded bytes or a placeholder for them; export it unpacked, as text")


def visible_text(text: str, where: str) -> str:
    """The note without its markup, and with real line breaks. Plain text comes back as it is."""
    if len(text) > limits.SOURCE_CHARACTERS:
        raise InputError(f"{where}: the note is longer than {limits.SOURCE_CHARACTERS:,} characters; split it")
    if not text.isascii():
        text = _repaired(text)
    if "_x00" in text or "\\" in text:
        text = _CODED_BREAK.sub("\n", text).replace("_x0009_", "\t")
    if text.startswith("{\\\\rtf"):  # PostgreSQL and MySQL double each backslash
        text = re.sub(r"\\([\\nrt])", lambda found: "\\" if found[1] == "\\" else "", text)
    if (start := text.find("{\\rtf")) >= 0:
        return text[:start].lstrip() + rtf_text.text_of(text[start:], where)
    if "\n" not in text.strip():
        text = _BREAK_MARK.sub("\n", text)
    if _ESCAPED_TAG.search(text):
        text = html.unescape(text)
    if "\\" in text:
        text = _unescaped(text)
    if _PAGE.match(text) or _FRAGMENT.search(text):
        from tr_engine.formats.html_text import text_of

        if _PAGE.match(text):
            return text_of(text, where)
        source = _NO_TAG.sub("&lt;", text)
        return text_of(source if _LAYOUT_TAG.search(source) else f"<pre>{source}</pre>", where)
    text = _ENTITY.sub(_character, _BR.sub("\n", text))
    # A note that has its own line breaks keeps its spaces, and so its aligned tables.
    longest = max(lines := text.split("\n"), key=len)
    if "\r" not in longest.strip() and (
        longest.strip() == text.strip() or len(longest) > max(len(text) / 2, _WIDEST_TABLE)
    ):
        lines[lines.index(longest)] = _unflattened(longest)
    return "\n".join(lines)


def _repaired(text: str) -> str:
    """The text as it was before a database mixed up its character set, which can hide the denial in "doesn't"."""
    if _MOJIBAKE.search(text):
        from ftfy import fix_encoding

        text = fix_encoding(text)
    return _LOST_APOSTROPHE.sub("'", text)


def _character(entity: re.Match[str]) -> str:
    known = entity[0][1] == "#" or entity[0][1:] in html.entities.html5
    return html.unescape(entity[0]).replace("\xa0", " ") if known else entity[0]


def _unescaped(text: str) -> str:
    r"""The text with a line break for each \n. Where it has real ones too, a backslash is likelier to be a slash."""
    if not (_SURE_ESCAPE.search(text) or ("\\n" in text and "\n" not in text.strip())):
        return text
    return _ESCAPE.sub(lambda found: found[1] or ("\t" if found[2] else "\n"), text)


def _unflattened(line: str) -> str:
    """A line in which runs of spaces stand for line breaks, as Epic writes them, with the breaks. Its length stays."""
    if "  " not in line:
        return line
    breaks, signs, sure = set(), 0, set()
    for gap in _GAP.finditer(line):
        before, after = line[gap.start() - 1], line[gap.end()]
        heading = _HEADING.match(line, gap.end())
        if heading or after.isupper() or _ITEM.match(line, gap.end()) or (before in ".?!" and after.isdigit()):
            breaks.add(gap.start())
            # Typists put two spaces after punctuation, so only other gaps show that lines were run together.
            if before.isalnum() or (before in ".?!" and len(gap[0]) >= 4):
                signs += 2 if heading else 1
                sure |= {gap.start()} if heading else set()
    # One may be a slip of the thumb, and so may a few in a long note.
    if signs < max(2, len(breaks) / 10):
        breaks = sure

    def restored(gap: re.Match[str]) -> str:
        ends = "\n\n" if len(gap[0]) >= 4 else "\n"
        return ends.rjust(len(gap[0])) if gap.start() in breaks else gap[0]

    return _GAP.sub(restored, line)
