"""Write SemEval 2014, 2015 and 2016 as a Hub-ready folder: `python dataset_scripts/semeval.py OUT`."""

from hf_absa.data.corpora.export_command import run_export
from hf_absa.data.corpora.labelled import Semeval

if __name__ == "__main__":
    run_export(Semeval)
