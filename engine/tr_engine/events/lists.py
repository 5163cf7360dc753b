"""The word lists that the event stage cannot do without."""

from functools import cache

from tr_engine.language.words import WordList
from tr_engine.pack import Pack

shipped_pack = cache(Pack.load)


def own_or_shipped(pack: Pack, name: str) -> WordList:
    """A pack's list, or the shipped one if the pack does not define it."""
    return (pack if pack.defines(name) else shipped_pack()).words(name)
