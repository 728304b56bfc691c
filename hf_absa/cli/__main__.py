"""Lets `python -m hf_absa.cli` and `accelerate launch -m hf_absa.cli` stand in for `hf-absa`."""

import sys

from hf_absa.cli import main

sys.exit(main())
