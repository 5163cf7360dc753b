"""How long `Timeline` takes to answer on a note that repeats a few sentences thousands of times.

python benchmarks/questions.py
"""

import random
import time

from tr_engine import Engine, Timeline

PASSAGE = "On 3/4/2019 she had a fever and a CT. Vancomycin was started. The next day a biopsy was done. "
CALLS = 200

document = Engine.load().annotate(PASSAGE * 3000)
timeline, pick = Timeline(document), random.Random(0).choice
began = time.process_time()
timeline.relation(document.events[0], document.events[-1])
print(f"{len(document.events):,} events; the first answer took {time.process_time() - began:.2f} s")
for question in (timeline.relation, timeline.began_before, timeline.days_between):
    began = time.process_time()
    for _ in range(CALLS):
        question(pick(document.events), pick(document.events))
    print(f"{question.__name__}: {1000 * (time.process_time() - began) / CALLS:.2f} ms a call")
