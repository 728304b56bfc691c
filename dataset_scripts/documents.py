"""Write local rated reviews as a Hub-ready folder: `python dataset_scripts/documents.py OUT --data-dir IN`."""

from hf_absa.data.corpora.documents import Documents
from hf_absa.data.corpora.export_command import run_export

if __name__ == "__main__":
    run_export(Documents)
