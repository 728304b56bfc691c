"""One program for each timed library. Each imports only what its own environment holds."""
