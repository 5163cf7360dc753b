import pytest
from hypothesis import given
from hypothesis import strategies as st

from tr_engine.errors import InputError
from tr_engine.support.files import decode

TYPED = "ab 1/\r\n½é–“µ°\xa0"


@given(st.text(TYPED + "αβ≥\u2009😀"), st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]))
def test_unicode_is_never_taken_for_another_encoding(text, encoding):
    assert decode(text.encode(encoding), "note.txt") == text


@given(st.text(TYPED))
def test_windows_1252_is_read(text):
    assert decode(f"½ tab {text}".encode("cp1252"), "note.txt") == f"½ tab {text}"


@pytest.mark.parametrize("data", [b"\x81\x8d\xff", "no mark".encode("utf-16-le"), "cut".encode("utf-16")[:-1]])
def test_other_bytes_are_refused_by_name(data):
    with pytest.raises(InputError, match=r"note\.txt: not text"):
        decode(data, "note.txt")
