"""Learners that know nothing of time or of the rule syntax. Only the modules that fit import scikit-learn."""
