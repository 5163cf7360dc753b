"""One FHIR R4 bundle of patients, their stays and their entries. It holds only the dates that the notes fix."""

import json
import uuid
from collections.abc import Iterator
from typing import Any
from urllib.parse import quote

from tr_engine.formats.writing import Shape, StreamWriter
from tr_engine.patients.history import CANCELLED, HAPPENED, NEGATED, PLANNED, Entry, PatientTimeline, Stay
from tr_engine.support.display import one_line
from tr_engine.views import wording

Resource = dict[str, Any]

_TERMINOLOGY = "http://terminology.hl7.org/CodeSystem"
_ASSERTED_DATE = "http://hl7.org/fhir/StructureDefinition/condition-assertedDate"
#: By OMOP's `vocabulary_id`.
_SYSTEMS = {
    "SNOMED": "http://snomed.info/sct",
    "RxNorm": "http://www.nlm.nih.gov/research/umls/rxnorm",
    "LOINC": "http://loinc.org",
    "ICD10": "http://hl7.org/fhir/sid/icd-10",
    "ICD10CM": "http://hl7.org/fhir/sid/icd-10-cm",
    "ICD9CM": "http://hl7.org/fhir/sid/icd-9-cm",
    "CPT4": "http://www.ama-assn.org/go/cpt",
    "CVX": "http://hl7.org/fhir/sid/cvx",
    "NDC": "http://hl7.org/fhir/sid/ndc",
    "ATC": "http://www.whocc.no/atc",
}
#: How each resource says an entry's status. An entry with any other status is left out.
_STATUSES = {
    "Condition": {HAPPENED: "", "possible": "unconfirmed", NEGATED: "refuted"},
    "MedicationStatement": {HAPPENED: "unknown", PLANNED: "intended", NEGATED: "not-taken", CANCELLED: "not-taken"},
    "Procedure": {HAPPENED: "completed", NEGATED: "not-done", CANCELLED: "not-done"},
    "Observation": {HAPPENED: "preliminary"},
}
_RESOURCES = {"PROBLEM": "Condition", "TREATMENT": "Procedure", "TEST": "Procedure"}
_MOST_SENTENCES = 3


def writer(_: Shape) -> StreamWriter:
    """The writer of a bundle of type `collection`. Its first entry is the program, so that it is never empty."""
    device = {"resourceType": "Device", "deviceName": [{"name": "tr-engine", "type": "model-name"}]}
    header = '{"resourceType": "Bundle", "type": "collection", "entry": [\n' + _bundled(_address(), device)
    return StreamWriter(_render, header, "\n]}\n")


def _render(timeline: PatientTimeline) -> str:
    return "".join(f",\n{_bundled(address, resource)}" for address, resource in _resources(timeline))


def _address(*names: object) -> str:
    """A name within the bundle, which is the same in every run."""
    return uuid.uuid5(uuid.NAMESPACE_URL, f"urn:tr-engine:{names!r}").urn


def _bundled(address: str, resource: Resource) -> str:
    return json.dumps({"fullUrl": address, "resource": _filled(resource)})


def _filled(value: Any) -> Any:
    """A value without its empty parts, which FHIR forbids."""
    if isinstance(value, dict):
        return {key: filled for key, it in value.items() if (filled := _filled(it))}
    return [filled for it in value if (filled := _filled(it))] if isinstance(value, list) else value


def _resources(timeline: PatientTimeline) -> Iterator[tuple[str, Resource]]:
    patient = timeline.patient
    subject = {"subject": {"reference": _address(patient)}}
    yield _address(patient), {"resourceType": "Patient", "identifier": [{"value": patient}]}
    for number, stay in enumerate(timeline.stays):
        yield _address(patient, "stay", number), _encounter(stay) | subject
    for number, entry in enumerate(timeline.entries):
        if resource := _resource(entry):
            yield _address(patient, entry.key, number), resource | subject


def _encounter(stay: Stay) -> Resource:
    return {
        "resourceType": "Encounter",
        "status": "finished" if stay.discharge else "unknown",
        "class": {"system": f"{_TERMINOLOGY}/v3-ActCode", "code": "IMP"},
        "period": {"start": _with_year(stay.admission), "end": _with_year(stay.discharge)},
    }


def _resource(entry: Entry) -> Resource | None:
    kind = "MedicationStatement" if entry.kind == "drug" else _RESOURCES.get(entry.type or "", "Observation")
    if (status := _STATUSES[kind].get(entry.status)) is None:
        return None
    start = end = None
    if entry.happened:
        bounded = entry.earliest if entry.earliest == entry.latest else None
        start = _with_year(entry.date or bounded or wording.whole_period(entry.earliest, entry.latest))
        end = _with_year(entry.end_date)
    codings = [{"system": _system(name), "code": code} for name, code in (entry.codes or {}).items()]
    code = {"coding": codings, "text": one_line(entry.concept)}
    resource: Resource = {"resourceType": kind, "note": [{"text": one_line(it)} for it in _notes(entry)]}
    match kind:
        case "Condition":
            status = status or ("confirmed" if entry.reviewed else "")
            resource |= {"code": code, "verificationStatus": _coded("condition-ver-status", status)}
            resource |= {"abatementDateTime": end, "clinicalStatus": _coded("condition-clinical", end and "resolved")}
            if start and entry.date_kind == "found":
                found = {"url": _ASSERTED_DATE, "valueDateTime": start}
                return resource | {"onsetPeriod": {"end": start}, "extension": [found]}
            return resource | {"onsetDateTime": start}
        case "MedicationStatement":
            resource |= {"status": "completed" if end else status, "medicationCodeableConcept": code}
            return resource | {"effectivePeriod": {"start": start, "end": end}}
        case "Procedure":
            return resource | {"status": status, "code": code} | _timing("performed", start, end)
    return resource | {"status": status, "code": code, "valueBoolean": True} | _timing("effective", start, end)


def _timing(name: str, start: str | None, end: str | None) -> Resource:
    return {f"{name}Period": {"start": start, "end": end}} if end else {f"{name}DateTime": start}


def _with_year(date: str | None) -> str | None:
    return None if not date or date.startswith("X") else date


def _system(vocabulary: str) -> str:
    return _SYSTEMS.get(vocabulary, f"urn:tr-engine:vocabulary:{quote(vocabulary)}")


def _coded(system: str, code: str | None) -> Resource:
    return {"coding": [{"system": f"{_TERMINOLOGY}/{system}", "code": code}]} if code else {}


def _notes(entry: Entry) -> Iterator[str]:
    yield f"Read from notes by tr-engine, and {'' if entry.reviewed else 'not '}reviewed."
    yield from (f"Note {it.note}: {it.sentence}" for it in entry.mentions[:_MOST_SENTENCES])
    yield from map(wording.disagreement, entry.conflicts)
