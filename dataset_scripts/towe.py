"""Write TOWE as a Hub-ready folder: `python dataset_scripts/towe.py OUT`."""

from hf_absa.data.corpora.export_command import run_export
from hf_absa.data.corpora.labelled import Towe

if __name__ == "__main__":
    run_export(Towe)
