"""Rows as an Excel workbook.

The XML is written directly: openpyxl cuts long cells silently, refuses control characters, stamps the time into the
file, and is slow enough to show beside the model.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, product
from string import ascii_uppercase
from typing import IO, Any, BinaryIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hf_absa.data.output.flat import FlatTable
from hf_absa.data.tables import Row
from hf_absa.errors import InputError

SHEET_TITLE = "findings"
MOST_ROWS = 1_048_576
MOST_COLUMNS = 16_384
LONGEST_CELL = 32_767  # In UTF-16 units, of which a character takes one or two.
LARGEST_EXACT_NUMBER = 10**15 - 1
CONTINUED = re.compile(r"(.*) \(continued \d+\)", re.DOTALL)
# What XML cannot hold or would change, and an underscore that would be read as the start of such an escape.
NEEDS_ESCAPE = re.compile("[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f"{SCHEMAS}/spreadsheetml/2006/main"
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
CONTENT = "application/vnd.openxmlformats-officedocument.spreadsheetml"
DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n'
SHEET_START = (
    f'{DECLARATION}<worksheet xmlns="{MAIN}"><dimension ref="A1:{{last_cell}}"/>'
    '<sheetViews><sheetView workbookViewId="0">'
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>'
    '<sheetFormatPr defaultColWidth="16" defaultRowHeight="15"/>'
    '<cols><col min="3" max="3" width="70" customWidth="1"/></cols><sheetData>'
)
STYLES = (
    f'<styleSheet xmlns="{MAIN}"><fonts count="1"><font><sz val="11"/><name val="Calibri"/></font></fonts>'
    '<fills count="2"><fill><patternFill patternType="none"/></fill><fill><patternFill patternType="gray125"/></fill>'
    '</fills><borders count="1"><border/></borders><cellStyleXfs count="1"><xf/></cellStyleXfs>'
    '<cellXfs count="2"><xf xfId="0"/><xf xfId="0" quotePrefix="1"/></cellXfs>'
    '<cellStyles count="1"><cellStyle name="Normal" xfId="0" builtinId="0"/></cellStyles></styleSheet>'
)


def write_excel(table: FlatTable, file: BinaryIO) -> None:
    """Write a workbook. Rows beyond Excel's limit go to further sheets, and long texts to further columns."""
    header, continuations, row_count = _measure(table)
    names = chain.from_iterable(product(ascii_uppercase, repeat=length) for length in (1, 2, 3))
    letters = ["".join(name) for name in islice(names, len(header))]
    rows = (_spread(row, continuations) for row in table) if continuations else iter(table)
    sheet_sizes = [min(MOST_ROWS - 1, row_count - start) for start in range(0, row_count or 1, MOST_ROWS - 1)]
    with ZipFile(file, "w") as archive:
        for name, content in _workbook_parts(len(sheet_sizes)).items():
            archive.writestr(_member(name), DECLARATION + content)
        for number, size in enumerate(sheet_sizes, 1):
            # A streamed part may outgrow 2 GB, and its header has to allow for that beforehand.
            with archive.open(_member(f"xl/worksheets/sheet{number}.xml"), "w", force_zip64=size > 100_000) as part:
                _write_sheet(part, chain([header], islice(rows, size)), letters, f"{letters[-1]}{size + 1}")


def join_continued(rows: Iterable[Row]) -> Iterator[Row]:
    """Put the texts that were spread over several columns together again."""
    for row in rows:
        for name in [name for name in row.cells if name.endswith(")")]:
            if (match := CONTINUED.fullmatch(name)) and match[1] in row.cells and (piece := row.cells.pop(name)):
                row.cells[match[1]] += piece
        yield row


def _measure(table: FlatTable) -> tuple[list[str], dict[int, int], int]:
    """Return the header, the number of further columns for each column that needs some, and the number of rows."""
    continuations: dict[int, int] = {}
    row_count = 0
    for row in table:
        row_count += 1
        for place, cell in enumerate(row):
            if isinstance(cell, str) and len(cell) > LONGEST_CELL // 2 and (further := len(_pieces(cell)) - 1):
                continuations[place] = max(further, continuations.get(place, 0))
    header = list(table.types)
    header += [f"{header[place]} (continued {n + 1})" for place, count in continuations.items() for n in range(count)]
    if len(header) > MOST_COLUMNS:
        raise InputError(f"The findings need {len(header):,} columns, more than Excel has: write another format.")
    return header, continuations, row_count


def _pieces(cell: Any) -> list[Any]:
    if not isinstance(cell, str) or len(cell.encode("utf-16-le", "surrogatepass")) <= 2 * LONGEST_CELL:
        return [cell]
    step = LONGEST_CELL // 2
    return [cell[start : start + step] for start in range(0, len(cell), step)]


def _spread(row: list[Any], continuations: dict[int, int]) -> list[Any]:
    for place, count in continuations.items():
        row[place], *rest = _pieces(row[place])
        row += rest + [None] * (count - len(rest))
    return row


def _write_sheet(part: IO[bytes], rows: Iterable[Sequence[Any]], letters: Sequence[str], last_cell: str) -> None:
    part.write(SHEET_START.format(last_cell=last_cell).encode())
    for number, row in enumerate(rows, 1):
        filled = ((letter, cell) for letter, cell in zip(letters, row, strict=True) if cell is not None)
        cells = "".join(f'<c r="{letter}{number}"{_cell_xml(cell)}</c>' for letter, cell in filled)
        part.write(f'<row r="{number}">{cells}</row>'.encode())
    part.write(f'</sheetData><autoFilter ref="A1:{last_cell}"/></worksheet>'.encode())


def _cell_xml(cell: Any) -> str:
    if isinstance(cell, bool):
        return f' t="b"><v>{cell:d}</v>'
    if not isinstance(cell, str) and abs(cell) <= LARGEST_EXACT_NUMBER:
        return f"><v>{cell}</v>"
    text = str(cell).replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
    text = NEEDS_ESCAPE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)
    # An inline string is never run as a formula; the style keeps it so after someone edits the cell.
    style = ' s="1"' if text.startswith(("=", "+", "-", "@")) else ""
    return f'{style} t="inlineStr"><is><t xml:space="preserve">{text}</t></is>'


def _member(name: str) -> ZipInfo:
    """Describe a part without the time, so that the same findings give the same bytes."""
    member = ZipInfo(name)
    member.compress_type = ZIP_DEFLATED
    return member


def _workbook_parts(sheet_count: int) -> dict[str, str]:
    numbers = range(1, sheet_count + 1)
    parts = [*((f"worksheets/sheet{number}.xml", "worksheet") for number in numbers), ("styles.xml", "styles")]
    overrides = "".join(
        f'<Override PartName="/xl/{target}" ContentType="{CONTENT}.{kind}+xml"/>'
        for target, kind in [("workbook.xml", "sheet.main"), *parts]
    )
    sheets = "".join(
        f'<sheet name="{SHEET_TITLE}{f" {number}" * (number > 1)}" sheetId="{number}" r:id="rId{number}"/>'
        for number in numbers
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types">'
        '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>'
        f'<Default Extension="xml" ContentType="application/xml"/>{overrides}</Types>',
        "_rels/.rels": _relationships([("xl/workbook.xml", "officeDocument")]),
        "xl/workbook.xml": f'<workbook xmlns="{MAIN}" xmlns:r="{RELATIONS}">'
        f"<bookViews><workbookView/></bookViews><sheets>{sheets}</sheets></workbook>",
        "xl/_rels/workbook.xml.rels": _relationships(parts),
        "xl/styles.xml": STYLES,
    }


def _relationships(parts: Iterable[tuple[str, str]]) -> str:
    links = "".join(
        f'<Relationship Id="rId{number}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for number, (target, kind) in enumerate(parts, 1)
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'
