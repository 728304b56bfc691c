"""Write the rated Yelp reviews as a Hub-ready folder: `python dataset_scripts/yelp.py OUT`."""

from hf_absa.data.corpora.documents import Yelp
from hf_absa.data.corpora.export_command import run_export

if __name__ == "__main__":
    run_export(Yelp)
