"""One cascade for every decision: ranked rules first, then an SVM. Nothing here knows about time."""
