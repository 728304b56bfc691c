"""One program for each peer, which trains a model briefly with the peer's own API."""
