"""Write ASTE-V2 as a Hub-ready folder: `python dataset_scripts/aste.py OUT`."""

from hf_absa.data.corpora.export_command import run_export
from hf_absa.data.corpora.labelled import Aste

if __name__ == "__main__":
    run_export(Aste)
