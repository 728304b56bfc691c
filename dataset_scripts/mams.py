"""Write MAMS as a Hub-ready folder: `python dataset_scripts/mams.py OUT`."""

from hf_absa.data.corpora.export_command import run_export
from hf_absa.data.corpora.labelled import Mams

if __name__ == "__main__":
    run_export(Mams)
