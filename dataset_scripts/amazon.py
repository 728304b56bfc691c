"""Write the rated Amazon reviews as a Hub-ready folder: `python dataset_scripts/amazon.py OUT`."""

from hf_absa.data.corpora.documents import Amazon
from hf_absa.data.corpora.export_command import run_export

if __name__ == "__main__":
    run_export(Amazon)
