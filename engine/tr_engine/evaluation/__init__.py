"""Measuring rules and models against labelled documents."""
