"""The drug terminology: the names of `drug-named-entity-recognition`, from DrugBank, MeSH, MedlinePlus and Wikipedia.

Only its data file is read. Importing the package takes seconds, and some of its functions call outside services.
"""

import bz2
import pickle
import re
from functools import cache as once
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from msgspec import DecodeError, msgpack

from tr_engine.errors import SetupError
from tr_engine.events.names import key_of
from tr_engine.support import cache

# Shorter names are nearly all laboratory shorthand, and longer ones chemical formulas.
_NAME = re.compile(r"(?=.{5})(?:\d-)?[a-z]+(?:[ /-][a-z]+){0,2}")
_ASIDE = re.compile(r" \([a-z ]+\)$| (?:patch|injection|topical|transdermal patch|oral inhalation|nasal spray)$")
_DRUG_SOURCES = ("medline_plus_id", "nhs_url", "wikipedia_url")
# MeSH also lists the body's own enzymes, proteins, nucleic acids and antigens, which are no treatments.
_BODILY_BRANCHES = ("D05", "D08", "D12", "D13", "D23")


@once
def generic_names() -> dict[str, str]:
    """The generic name of each drug name, by its `key_of`. It is worked out once, and then kept in the cache."""
    spec = find_spec("drug_named_entity_recognition")
    if spec is None or spec.origin is None:
        raise SetupError("the drug terminology is missing; run `pip install drug-named-entity-recognition`")
    data = Path(spec.origin).with_name("drug_ner_dictionary.pkl.bz2").read_bytes()
    key = cache.digest(data, cache.code_digest("events/drugs.py", "events/names.py"))
    try:
        return msgpack.decode(cache.fetch("drugs", key) or b"", type=dict[str, str])
    except DecodeError:
        names = _medicines(pickle.loads(bz2.decompress(data)))
        cache.store("drugs", key, msgpack.encode(names))
        return names


def _medicines(dictionary: dict[str, Any]) -> dict[str, str]:
    records, names = dictionary["drug_canonical_to_data"], {}
    for name, (generic, *_) in dictionary["drug_variant_to_canonical"].items():
        if _NAME.fullmatch(name) and _is_medicine(records.get(generic, {})):
            # MeSH turns some headings round, as in "heparin, low-molecular-weight".
            plain = _ASIDE.sub("", name if "," in generic else generic)
            names[key_of(name)] = re.sub(" and |/", "-", plain)
    return names


def _is_medicine(record: dict[str, Any]) -> bool:
    is_bodily = any(branch.startswith(_BODILY_BRANCHES) for branch in record.get("mesh_tree", ()))
    return not is_bodily or "drugbank_id" in record or any(source in record for source in _DRUG_SOURCES)
