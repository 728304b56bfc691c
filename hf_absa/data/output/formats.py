"""The formats that findings are written in."""

from collections.abc import Callable, Iterable
from typing import BinaryIO

from hf_absa.data.labelled.label_studio import to_task
from hf_absa.data.output.csv_file import write_csv
from hf_absa.data.output.excel_file import write_excel
from hf_absa.data.output.flat import FlatTable
from hf_absa.data.output.json_text import write_json_array
from hf_absa.data.output.parquet_file import write_parquet
from hf_absa.records import Record

# A job works in JSON Lines. The other formats are made from that at its end, and may read the records more than once.
JSON_LINES = "jsonl"
CONVERTERS: dict[str, Callable[[Iterable[Record], BinaryIO], None]] = {
    "csv": lambda records, file: write_csv(FlatTable(records), file),
    "xlsx": lambda records, file: write_excel(FlatTable(records), file),
    "parquet": lambda records, file: write_parquet(FlatTable(records), file),
    "json": write_json_array,
    "label-studio": lambda records, file: write_json_array(map(to_task, records), file),
}
OUTPUT_FORMATS = (JSON_LINES, *CONVERTERS)
