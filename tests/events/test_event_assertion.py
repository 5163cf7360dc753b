import datetime
import json
import re

import pytest

from tr_engine import Engine
from tr_engine.document import Document, Event


def standing(engine, text, word, date=None):
    (event,) = [it for it in engine.annotate(text, date).events if word in it.text]
    return "NEG" if event.polarity == "NEG" else event.modality


@pytest.mark.parametrize(
    ("text", "word", "expected"),
    [
        ("Pt denies chest pain, palpitations, or syncope but endorses fatigue.", "syncope", "NEG"),
        ("CONSTITUTIONAL: No history of sweats, rigors, or fatigue.", "rigors", "NEG"),
        ("Negative for fever, chills, night sweats.", "sweats", "NEG"),
        ("Pulmonary embolism was ruled out.", "embolism", "NEG"),
        ("He remains free of angina.", "angina", "NEG"),
        ("The patient is not on anticoagulation.", "anticoagulation", "NEG"),
        ("He doesn't have fever.", "fever", "NEG"),
        ("She hasn\u2019t had chest pain or dyspnea.", "dyspnea", "NEG"),
        ("The MRI wasn't done.", "MRI", "NEG"),
        ("He was not given heparin.", "heparin", "NEG"),
        ("We can't exclude pneumonia.", "pneumonia", "POSSIBLE"),
        ("Pneumonia couldn't be ruled out.", "Pneumonia", "POSSIBLE"),
        ("Cholecystectomy will be done as an outpatient.", "Cholecystectomy", "PLANNED"),
        ("Monitor closely for bleeding.", "bleeding", "HYPOTHETICAL"),
        ("Cannot entirely exclude osteomyelitis.", "osteomyelitis", "POSSIBLE"),
        ("Pulmonary: Denies cough, dyspnea.", "cough", "NEG"),
        ("Warfarin was not restarted.", "Warfarin", "NEG"),
        ("She refused dialysis and died.", "dialysis", "NEG"),
        ("She was admitted to rule out myocardial infarction.", "infarction", "POSSIBLE"),
        ("Assessment: sepsis vs pneumonia.", "sepsis", "POSSIBLE"),
        ("Assessment: sepsis vs. pneumonia.", "pneumonia", "POSSIBLE"),
        ("Appendicitis cannot be ruled out.", "Appendicitis", "POSSIBLE"),
        ("If she develops fever, she should call us.", "fever", "HYPOTHETICAL"),
        ("Return to the ED for chest pain or dizziness.", "dizziness", "HYPOTHETICAL"),
        ("The risks of bleeding, infection, and stroke were discussed.", "stroke", "HYPOTHETICAL"),
        ("Allergies: penicillin.", "penicillin", "HYPOTHETICAL"),
        ("He was scheduled on 5/2/2018 for cholecystectomy.", "cholecystectomy", "PLANNED"),
        ("She is being evaluated for a mastectomy on 5/2/2018.", "mastectomy", "PLANNED"),
        ("Dialysis was considered, but her kidneys recovered.", "Dialysis", "HYPOTHETICAL"),
        ("She has one brother. He has epilepsy.", "epilepsy", "FAMILY"),
        ("Her mother died at 61. She had breast cancer.", "cancer", "FAMILY"),
        ("She farms with her husband. She has asthma.", "asthma", "FACTUAL"),
        ("Her mother had gout. She has asthma.", "asthma", "FACTUAL"),
        ("The surgeons recommended a colectomy.", "colectomy", "PLANNED"),
        ("Options such as observation or lithotripsy were discussed.", "lithotripsy", "HYPOTHETICAL"),
        ("She did not meet criteria for thrombolysis.", "thrombolysis", "NEG"),
        ("He was never referred to cardiology.", "cardiology", "NEG"),
        ("We will obtain an echocardiogram.", "echocardiogram", "PLANNED"),
        ("Her mother and sister both had breast cancer.", "cancer", "FAMILY"),
        ("FAMILY HISTORY: Diabetes and stroke.", "stroke", "FAMILY"),
        ("We do not believe that the scan shows an abscess.", "abscess", "NEG"),
        ("Craniotomy was thought to be too hazardous.", "Craniotomy", "NEG"),
        ("It may be prudent to add an antibiotic.", "antibiotic", "HYPOTHETICAL"),
        ("A requisition was written for a mammogram.", "mammogram", "PLANNED"),
        ("Phone us if you notice:\n- a rash\n- vomiting", "vomiting", "HYPOTHETICAL"),
        ("The donor had hepatitis.", "hepatitis", "FAMILY"),
        ("Endocarditis remains the chief concern.", "Endocarditis", "POSSIBLE"),
        ("Vomiting has not been an issue.", "Vomiting", "NEG"),
        ("Radiotherapy is still on the table.", "Radiotherapy", "HYPOTHETICAL"),
        ("The differential is wide and includes gout, cellulitis and thrombosis.", "thrombosis", "POSSIBLE"),
        ("Her choices are lumpectomy or mastectomy.", "mastectomy", "HYPOTHETICAL"),
        ("Differential diagnosis:\n- gout\n- cellulitis", "cellulitis", "POSSIBLE"),
        ("Send blood cultures and give vancomycin and cefepime.", "cefepime", "PLANNED"),
        ("PLAN: Doxycycline 100 mg twice a day.", "Doxycycline", "PLANNED"),
        ("Is this pancreatitis?", "pancreatitis", "POSSIBLE"),
        ("She took a pass on chemotherapy.", "chemotherapy", "NEG"),
        ("We did not tunnel a catheter.", "catheter", "NEG"),
        ("He has two sisters, one of whom has epilepsy.", "epilepsy", "FAMILY"),
        ("His son called. He has influenza and cannot visit.", "influenza", "FAMILY"),
    ],
)
def test_what_did_not_happen_to_the_patient_is_marked(events_engine, text, word, expected):
    assert standing(events_engine, text, word) == expected


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("Pt denies chest pain but endorses fatigue.", "fatigue"),
        ("There was no change in her headache.", "headache"),
        ("She had not only fever but also a rash.", "fever"),
        ("No further bleeding occurred after the embolization.", "embolization"),
        ("No complications were encountered and the chest tube was removed.", "tube"),
        ("CT without contrast showed a subdural hematoma.", "hematoma"),
        ("The rash did not improve with hydrocortisone.", "hydrocortisone"),
        ("The fever has not resolved.", "fever"),
        ("He couldn't tolerate metformin.", "metformin"),
        ("Diabetes without complications, hypertension, hyperlipidemia.", "hypertension"),
        ("Blood cultures were negative.", "cultures"),
        ("Cardiology recommended continuing aspirin.", "aspirin"),
        ("We recommended dialysis, which began on 3/4/2019.", "dialysis"),
        ("Cultures scheduled for 3/4/2019 were drawn.", "Cultures"),
        ("Mother reports the child has had fever for two days.", "fever"),
        ("Brother died of colon cancer, so she had a colonoscopy.", "colonoscopy"),
        ("We will start metoprolol for her atrial fibrillation.", "fibrillation"),
        ("She will continue lisinopril.", "lisinopril"),
        ("There is no doubt that she has pneumonia.", "pneumonia"),
        ("He was able to undergo dialysis.", "dialysis"),
        ("I do not think her anemia is new.", "anemia"),
        ("She has donor site pain.", "pain"),
        ("Her main concern is insomnia.", "insomnia"),
        ("Anemia is likely multifactorial.", "Anemia"),
        ("Switch heparin to apixaban.", "heparin"),
        ("Start senna, continue morphine.", "morphine"),
        ("Call if the swelling persists.", "swelling"),
        ("She cannot walk without pain.", "pain"),
        ("He did not receive antibiotics until noon.", "antibiotics"),
        ("His son called. He has had more diarrhea.", "diarrhea"),
    ],
)
def test_what_happened_is_not_lost_to_a_nearby_cue(events_engine, text, word):
    assert standing(events_engine, text, word) == "FACTUAL"


def test_a_date_after_the_day_of_writing_makes_a_plan(events_engine):
    text = "Plan: MRI on 3/9/2020."
    assert standing(events_engine, text, "MRI", datetime.date(2020, 3, 1)) == "PLANNED"


def test_every_event_of_a_long_note_is_judged(events_engine):
    events = events_engine.annotate("No fever. Has asthma.\n" * 300).events
    assert [event.polarity for event in events] == ["NEG", "POS"] * 300


def test_negated_events_of_e3c_are_found(events_engine, shared_data):
    right = total = 0
    for line in (shared_data / "e3c-train.jsonl").read_text(encoding="utf-8").splitlines()[:15]:
        gold = json.loads(line)
        spans = [Event(it["id"], it["start"], it["end"], it["text"]) for it in gold["events"]]
        events = events_engine.annotate(Document("n", gold["text"], events=spans, layers={"times"})).events
        for wanted, event in zip(gold["events"], events, strict=True):
            right += wanted["polarity"] == event.polarity == "NEG"
            total += (wanted["polarity"] == "NEG") + (event.polarity == "NEG")
    assert 2 * right / total >= 0.8


# In each text, what is in {braces} happened to the patient, and what is in <angle brackets> did not.
CHARTS = [
    "She chose <mastectomy> over <radiation>, tentatively in June. A {biopsy} was done.",
    "{Type 2 diabetes} (CMS-<HCC>)",
    "{FOLFOX} {C1D1} 3/2/2021, {C2D1} 3/16/2021.",
    "Stage II {NSCLC}, dx 3/2/21",
    "The isolate is sensitive to <vancomycin> but resistant to <oxacillin>. He was given {linezolid}.",
    "<Ampicillin>   ≥32   Resistant\n<Cefazolin>   ≤4   Susceptible",
    "CT showed {wall thickening} without <abscess>, supporting a diagnosis of {diverticulitis}.",
    "She was given {edrophonium}.",
    "A subxiphoid {fenestration} was performed. No <sternotomy> was needed.",
    "<Rubella> immune. Titers show immunity to <measles>.",
    "His predicted risk of <mortality> is 3%. He has {angina}.",
    "She has had {headaches} since the <death> of her son.",
    "We will proceed with <radiation>. <Tamoxifen> after that.",
    "{Colectomy} on 3/4/2021.\n{Extubated} the next morning.",
    "<Echocardiogram> is still pending. {Blood cultures} pending.",
    "Hopefully a <transplant> next year.",
    "He was {pronounced} at 0412.",
    "She {passed} peacefully.",
    "He got his {booster}, and his arm swelled at the {injection} site.",
    "With that result, <meningitis> is off the table.",
    "<Stents>: No\n{Defibrillator}: Yes",
    "☐ <Chest pain>\n☒ {Dyspnea}",
    "Are you on {insulin}? Yes\nDo you take <aspirin>? No",
    "No <fracture> on {CT} or {MRI}.",
    "He has had no problems with his {pacemaker}.",
    "The {MRI} ruled a <stroke> out. She turned the <surgery> down.",
    "Agent      Reaction\n<Lisinopril>    cough\n<Codeine>     nausea\n\nShe takes {losartan}.",
    "Problem | Relation\n<Stroke> | Mother\n<Gout> | Father",
    "Order | Status\n<MRI> | Cancelled\n{CT} | Completed\n<EEG> | Scheduled",
    "To do:\n[ ] <Colonoscopy>\n[x] {Chest x-ray}",
]


@pytest.mark.parametrize("marked", CHARTS)
def test_a_chart_shows_what_happened_and_nothing_else(events_engine, marked):
    text = re.sub("[{}<>]", "", marked)
    happened = [it for it in events_engine.annotate(text).events if it.happened]
    for number, mark in enumerate(re.finditer("[{<](.*?)[}>]", marked)):
        start = mark.start() - 2 * number
        assert any(it.start < start + len(mark[1]) and start < it.end for it in happened) == (mark[0][0] == "{"), mark[
            1
        ]


@pytest.mark.parametrize(
    ("rules", "polarities"),
    [
        ('words CueReach +=\n  3 = "denies"', ["NEG", "NEG", "POS", "NEG", "NEG"]),
        ('words ScopeEnd +=\n  denies = "chills"', ["NEG", "POS", "POS", "NEG", "NEG"]),
    ],
)
def test_a_pack_sets_the_reach_and_the_terminators_of_one_cue(write_pack, rules, polarities):
    engine = Engine.load(write_pack(rules, "extends: shipped"), only="events", measure=False)
    events = engine.annotate("Denies fever, chills, cough. No rash, chills.").events
    assert [it.polarity for it in events if it.type == "PROBLEM"] == polarities
