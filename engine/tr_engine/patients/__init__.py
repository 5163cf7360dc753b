"""One timeline from the many notes of a patient. docs/patients.md describes it."""
