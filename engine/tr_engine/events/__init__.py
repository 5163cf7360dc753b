"""Events: their spans and types, and whether they happened to the patient."""
