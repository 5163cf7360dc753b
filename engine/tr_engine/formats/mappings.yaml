# How the labels of other formats become ours. Capitals do not matter, and a label of our own needs no entry.
# A file given as a mapping has the same shape; its entries replace those here and leave the rest.
#
#   times, events, relations, polarity, modality, mods   their label: ours. `null` under events is an event with no type.
#   ignored   span and relation types that are left out, and only counted
#   write     ours: their label, for output

i2b2:
  modality: {ACTUAL: FACTUAL, HEDGED: POSSIBLE, CONDITIONAL: HYPOTHETICAL, PROPOSED: PLANNED}
  mods: {MIDDLE: MID}
  # The official scorer takes only BEFORE, AFTER and OVERLAP, so each relation is written as its `merge` label.
  merge_labels: true
  write:
    modality: {HYPOTHETICAL: CONDITIONAL, PLANNED: PROPOSED, FAMILY: FACTUAL}
    mods: {MID: MIDDLE, EQUAL_OR_MORE: MORE, EQUAL_OR_LESS: LESS}

timeml:
  times: {SET: FREQUENCY}
  events: &timeml_classes
    REPORTING: EVIDENTIAL
    PERCEPTION: EVIDENTIAL
    ASPECTUAL: OCCURRENCE
    I_ACTION: OCCURRENCE
    I_STATE: OCCURRENCE
    STATE: OCCURRENCE
  relations: &timeml_relations
    IBEFORE: BEFORE
    IAFTER: AFTER
    IDENTITY: SIMULTANEOUS
    IS_INCLUDED: DURING
    INCLUDES: DURING_INV
  modality: &modal_verbs
    {NONE: FACTUAL, may: POSSIBLE, might: POSSIBLE, can: POSSIBLE, could: POSSIBLE, would: HYPOTHETICAL,
     should: PLANNED, must: PLANNED, will: PLANNED}
  mods: &timeml_mods {MORE_THAN: MORE, LESS_THAN: LESS}
  ignored: [SLINK, ALINK, SIGNAL]
  write:
    mods: {MORE: MORE_THAN, LESS: LESS_THAN}
    times: {FREQUENCY: SET}
    events: {PROBLEM: STATE, TEST: OCCURRENCE, TREATMENT: OCCURRENCE, CLINICAL_DEPT: OCCURRENCE, EVIDENTIAL: REPORTING}
    relations:
      {DURING: IS_INCLUDED, DURING_INV: INCLUDES, OVERLAP: SIMULTANEOUS, BEFORE_OVERLAP: BEFORE, OVERLAP_AFTER: AFTER}

# XMI from WebAnno or INCEpTION. E3C follows THYME's scheme.
xmi:
  times: &thyme_times {SET: FREQUENCY, QUANTIFIER: FREQUENCY, PREPOSTEXP: DATE}
  events: &thyme_events {N/A: null, ASPECTUAL: null}
  relations: &thyme_relations {<<: *timeml_relations, CONTAINS: DURING_INV, BEGINS-ON: BEGUN_BY, ENDS-ON: ENDED_BY}
  modality: &thyme_modality
    {ACTUAL: FACTUAL, HEDGED: POSSIBLE, GENERIC: HYPOTHETICAL, HYPOTHETICAL-IF: HYPOTHETICAL,
     HYPOTHETICAL-OTHER: HYPOTHETICAL}
  ignored: [ACTOR, BODYPART, CLINENTITY, RML, ALINK]
  # Classes of time that a tagger may mark or leave alone ("postoperative").
  optional: [PREPOSTEXP]
  # E3C's time values are too noisy to train or score on, so they are kept aside as `annotated_value`.
  trust_values: false

# Anafora with THYME's scheme, or with TimeML's.
anafora:
  times: {<<: *thyme_times, DOCTIME: DATE, SECTIONTIME: DATE}
  events: {<<: [*thyme_events, *timeml_classes]}
  relations: {<<: *thyme_relations, CONTAINS-SUBEVENT: DURING_INV, NOTED-ON: OVERLAP}
  modality: {<<: [*thyme_modality, *modal_verbs]}
  mods: *timeml_mods
  # The last two are UMLS entities whose concept is never an event's.
  ignored: [ALINK, SLINK, SIGNAL, Anatomical_site, Person]
  optional: [PREPOSTEXP]

# brat with MACCROBAT's scheme.
brat:
  times: {Date: DATE, Time: TIME, Duration: DURATION, Frequency: FREQUENCY}
  events:
    Sign_symptom: PROBLEM
    Disease_disorder: PROBLEM
    Diagnostic_procedure: TEST
    Medication: TREATMENT
    Therapeutic_procedure: TREATMENT
    Nonbiological_location: CLINICAL_DEPT
    Clinical_event: OCCURRENCE
    Activity: OCCURRENCE
    Outcome: OCCURRENCE
    Other_event: OCCURRENCE
    Coreference: null
    Event: null
  relations: {IDENTICAL: OVERLAP, CO-OCCURRENCE: OVERLAP}
  # An event with no type takes that of the event to which one of these relations ties it.
  same_event: [IDENTICAL]
  attributes:
    POLARITY MAYBE_NEG: {polarity: NEG, modality: POSSIBLE}
    POLARITY MAYBE_POS: {modality: POSSIBLE}
    POLARITY UNCERTAIN: {modality: POSSIBLE}
    Negation: {polarity: NEG}
    Speculation: {modality: POSSIBLE}
  ignored:
    [Administration, Age, Area, Biological_attribute, Biological_structure, Color, Detailed_description, Distance,
     Dosage, Family_history, Height, History, Lab_value, Mass, Occupation, Other_entity, Personal_background,
     Qualitative_concept, Quantitative_concept, Severity, Sex, Shape, Subject, Texture, Volume, Weight,
     MODIFY, CAUSE, SUB_PROCEDURE, TREND]
  # These hold for a file that uses any of the span types above, rather than only our own.
  coarse: true
  links_complete: false
  event_defaults: {polarity: POS, modality: FACTUAL}
