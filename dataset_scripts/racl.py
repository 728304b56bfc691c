"""Write RACL's corpora as a Hub-ready folder: `python dataset_scripts/racl.py OUT`."""

from hf_absa.data.corpora.export_command import run_export
from hf_absa.data.corpora.labelled import Racl

if __name__ == "__main__":
    run_export(Racl)
