"""Write MGAN's restaurant sentences as a Hub-ready folder: `python dataset_scripts/mgan.py OUT`."""

from hf_absa.data.corpora.documents import Mgan
from hf_absa.data.corpora.export_command import run_export

if __name__ == "__main__":
    run_export(Mgan)
