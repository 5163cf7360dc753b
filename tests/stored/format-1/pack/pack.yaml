format: 1
gate:
  accuracy: 80%
  cases: 3
profiles:
  clinical: Ward notes.
histories: []
event_types: [PROBLEM, TEST, TREATMENT, OCCURRENCE]
one_day_types: [TEST, OCCURRENCE]
relations:
  BEFORE:     {inverse: AFTER,      merge: BEFORE,  means: [A.end < B.start]}
  AFTER:      {inverse: BEFORE,     merge: AFTER,   means: [B.end < A.start]}
  OVERLAP:    {inverse: OVERLAP,    merge: OVERLAP, means: [A.start < B.end, B.start < A.end]}
  DURING:     {inverse: DURING_INV, merge: OVERLAP, means: [B.start <= A.start, A.end <= B.end]}
  DURING_INV: {inverse: DURING,     merge: OVERLAP, means: [A.start <= B.start, B.end <= A.end]}
