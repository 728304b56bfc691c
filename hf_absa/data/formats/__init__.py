"""Parsers of the field's labelled formats: plain functions from a path to a list of records."""
