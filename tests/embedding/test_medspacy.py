"""These need an environment with medspaCy and scispaCy, which `make test-neighbours` makes."""

import pytest

medspacy = pytest.importorskip("medspacy", reason="medspaCy needs an environment of its own")


def test_what_context_found_is_kept():
    from medspacy.ner import TargetRule

    nlp = medspacy.load()
    nlp.get_pipe("medspacy_target_matcher").add(
        [TargetRule(it, "PROBLEM") for it in ("pneumonia", "stroke", "rash", "fall")]
    )
    nlp.add_pipe("tr_engine", config={"events": "ents"})
    doc = nlp(
        "No evidence of pneumonia. Her mother had a stroke. Return if rash develops. She had a fall on 3/14/2019."
    )
    pneumonia, stroke, rash, fall = (span._.tr_engine for span in doc.spans["events"])
    assert (pneumonia["polarity"], pneumonia["polarity_source"]) == ("NEG", "spaCy entity (is_negated)")
    assert (stroke["modality"], stroke["modality_source"]) == ("FAMILY", "spaCy entity (is_family)")
    assert (rash["modality"], rash["modality_source"]) == ("HYPOTHETICAL", "spaCy entity (is_hypothetical)")
    assert (fall["polarity"], fall["modality"], fall["date"]) == ("POS", "FACTUAL", "2019-03-14")


def test_the_best_concept_of_the_scispacy_linker_is_the_code():
    import spacy
    from scispacy.linking import EntityLinker

    # Its knowledge base is a download, so the linker is built around none and its answer is filled in.
    class NoCandidates:
        kb = None

    EntityLinker(candidate_generator=NoCandidates())
    nlp = spacy.blank("en")
    nlp.add_pipe("tr_engine", config={"events": "ents"})
    doc = nlp.make_doc("She has pneumonia.")
    doc.ents = [spacy.tokens.Span(doc, 2, 3, "ENTITY")]
    doc.ents[0]._.kb_ents = [("C0032285", 0.99), ("C0032310", 0.81)]
    (event,) = nlp(doc).spans["events"]
    assert (event._.tr_engine["codes"]["UMLS"], event.kb_id_) == ("C0032285", "UMLS:C0032285")
