# The version of the rule language and of these settings. Later releases read it to keep this pack working.
format: 2

# A rule decides only if it was right this often, over this many cases. Below that it is a feature of the SVM.
gate:
  accuracy: 0.75
  cases: 5

# What `tr-engine rank` and `train` use by default, relative to this file. Left out, it is the shipped corpus.
# corpus: [shipped, ../my-notes]

profiles:
  clinical: Hospital and clinic notes, and case reports.
  news: Articles, whose dates are counted from the day of writing.
  narrative: Histories, whose dates are counted from the story so far.

# The profiles whose story is not told from the day of writing.
histories: [narrative]

event_types: [PROBLEM, TEST, TREATMENT, CLINICAL_DEPT, EVIDENTIAL, OCCURRENCE]
# A timeline takes events of these types to end on the day that they begin, unless a link says otherwise.
one_day_types: [TEST, EVIDENTIAL, OCCURRENCE]

# "A RELATION B". `merge` is its label among the coarse three.
# `means` is what it says of the start and end points of A and B. Each starts before it ends, and a date is a whole day.
relations:
  SIMULTANEOUS:   {inverse: SIMULTANEOUS,   merge: OVERLAP, means: [A.start = B.start, A.end = B.end]}
  OVERLAP:        {inverse: OVERLAP,        merge: OVERLAP, means: [A.start < B.end, B.start < A.end]}
  BEFORE:         {inverse: AFTER,          merge: BEFORE,  means: [A.end < B.start]}
  AFTER:          {inverse: BEFORE,         merge: AFTER,   means: [B.end < A.start]}
  BEFORE_OVERLAP: {inverse: OVERLAP_AFTER,  merge: BEFORE,  means: [A.start < B.start, B.start < A.end]}
  OVERLAP_AFTER:  {inverse: BEFORE_OVERLAP, merge: AFTER,   means: [B.start < A.start, A.start < B.end]}
  DURING:         {inverse: DURING_INV,     merge: OVERLAP, means: [B.start <= A.start, A.end <= B.end]}
  DURING_INV:     {inverse: DURING,         merge: OVERLAP, means: [A.start <= B.start, B.end <= A.end]}
  BEGINS:         {inverse: BEGUN_BY,       merge: BEFORE,  means: [A.start <= B.start, B.start < A.end]}
  BEGUN_BY:       {inverse: BEGINS,         merge: AFTER,   means: [B.start <= A.start, A.start < B.end]}
  ENDS:           {inverse: ENDED_BY,       merge: AFTER,   means: [A.start < B.end, B.end <= A.end]}
  ENDED_BY:       {inverse: ENDS,           merge: BEFORE,  means: [B.start < A.end, A.end <= B.end]}
