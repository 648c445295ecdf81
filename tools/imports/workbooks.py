"""An xlsx file's worksheets as grids of text."""

import io
import re
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zipfile import ZipFile

from ...domain.core import limits
from ...domain.core.errors import BadInput
from ...ledger.files.text import check_size
from .spreadsheets import Fault, Grid, NumberedRow, Uncalculated, cell_text, grid_of

# Only those that say where they stand: the others hold a place for what follows.
_EMPTY_CELLS = re.compile(rb'(?><c r="[^<>]*+(?:(?<=/)>|></c>))++')
_EMPTY_ROWS = re.compile(rb'(?><row r="[^<>]*+(?:(?<=/)>|></row>))++')
_FAR_ROW = re.compile(rb'<row r="([0-9]{7,20})')
_RETURN = re.compile("_x000D_\n?")  # how Excel stores one in a text; openpyxl leaves it so
_PAST_THE_END = f"Excel's last row is {limits.EXCEL_ROWS:,}"


def workbook_grids(path: Path, data: bytes) -> list[Grid]:
    """Each visible worksheet."""
    from openpyxl import load_workbook

    try:
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")  # of styles and validations, which are not read
            data = _without_empty_rows(path, data)
            values, formulas = (
                load_workbook(io.BytesIO(data), read_only=True, data_only=only, keep_links=False)
                for only in (True, False)
            )
            return [
                grid_of(sheet.title, _rows(sheet, written))
                for sheet, written in zip(values.worksheets, formulas.worksheets, strict=True)
                if sheet.sheet_state == "visible"
            ]
    except BadInput:
        raise
    except Exception:  # openpyxl lets through whatever its zip and XML readers raise
        raise BadInput(f"{path} is damaged, or is not an .xlsx workbook.") from None


def _without_empty_rows(path: Path, data: bytes) -> bytes:
    """The workbook, if it is within the limits, less the rows and cells that hold only a style.

    openpyxl takes as long over those as over full ones, and a sheet may have a million.
    """
    result, elements = io.BytesIO(), 0
    with ZipFile(io.BytesIO(data)) as source, ZipFile(result, "w") as target:
        parts = source.infolist()
        if len(parts) > limits.FILES:
            raise BadInput(f"{path} holds too many files: {limits.FILES:,} at most.")
        size = sum(part.file_size for part in parts)
        check_size(size, limits.UNZIPPED_BYTES, f"Once it is unzipped, {path}")
        for part in parts:
            with source.open(part) as file:
                content = file.read(part.file_size)  # and no more, if the size is a lie
            if "/media/" not in part.filename:
                _check_xml(path, content)
                content = _EMPTY_ROWS.sub(b"", _EMPTY_CELLS.sub(b"", content))
                elements += content.count(b"<") - content.count(b"</")
            if elements > limits.XML_ELEMENTS:
                raise BadInput(
                    f"{path} holds too much: {limits.XML_ELEMENTS:,} XML elements at most. "
                    "Copy the party to a new workbook, or save it as CSV."
                )
            target.writestr(part.filename, content)
    return result.getvalue()


def _check_xml(path: Path, content: bytes) -> None:
    if b"<!ENTITY" in content:  # no spreadsheet writes one, and a few can stand for gigabytes
        raise BadInput(f"{path} declares XML entities, which are not read. Save it again.")
    for found in _FAR_ROW.finditer(content):
        if int(found[1]) > limits.EXCEL_ROWS:
            raise BadInput(f"{path} is damaged: it has a row {int(found[1]):,}. {_PAST_THE_END}.")


def _rows(values: Any, formulas: Any) -> Iterator[NumberedRow]:
    for sheet in (values, formulas):
        sheet.reset_dimensions()  # some programs write them wrong
    pairs = zip(values.iter_rows(), formulas.iter_rows(), strict=True)
    for number, (row, written) in enumerate(pairs, 1):
        if number > limits.EXCEL_ROWS:
            raise Fault(number, f"The worksheet is damaged: {_PAST_THE_END}.")
        if row:
            yield number, [_cell(*pair) for pair in zip(row, written, strict=True)]


def _cell(cell: Any, written: Any) -> str:
    if isinstance(cell.value, str):
        return cell_text(_RETURN.sub("\n", cell.value))
    if cell.value is not None:
        return cell_text(cell.value)
    is_formula = written.data_type == "f" and cell.data_type != "str"
    return Uncalculated(written.value) if is_formula else ""
