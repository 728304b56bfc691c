"""Files of findings: their formats, the job that writes them and can resume, and reading them back."""

from hf_absa.data.output.destination import Destination
from hf_absa.data.output.formats import OUTPUT_FORMATS
from hf_absa.data.output.job import Job
from hf_absa.data.output.reading import read_findings

__all__ = ["OUTPUT_FORMATS", "Destination", "Job", "read_findings"]
