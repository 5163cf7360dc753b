"""The pack's lists of synonyms, which give each term its plain name."""

from tr_engine.language.words import engine_words

DRUG_SYNONYMS = engine_words("DrugSynonym", "Names of drugs and regimens, under the plain name of each.")
#: Each list, under the class of term that its spellings have.
SYNONYM_LISTS = {
    "TREATMENT.drug": DRUG_SYNONYMS,
    "TREATMENT.drug_class": engine_words("DrugClassSynonym", "Names of classes of drug, under the plain name of each."),
    "TREATMENT.procedure": engine_words("TreatmentSynonym", "Names of other treatments, under the plain name of each."),
    "TEST.panel": engine_words("TestSynonym", "Names of tests, under the plain name of each."),
    "PROBLEM.disease": engine_words("ProblemSynonym", "Names of problems, under the plain name of each."),
    "CLINICAL_DEPT.site": engine_words("PlaceSynonym", "Names of wards and services, under the plain name of each."),
    "OCCURRENCE.milestone": engine_words("HappeningSynonym", "Words for occurrences, under the plain name of each."),
    "other.site": engine_words("SiteSynonym", "Shorthand for sides and sites, which any concept spells out."),
}
HOMOGRAPH = engine_words("Homograph", "Synonyms and drug names that are terms only in `capitals`, or `never`.")
