"""COCO-style JSON, whose annotations point to images and categories by number."""

from typing import Any

from taxoboard.readers.formats.documents import are_records, fields_of
from taxoboard.readers.formats.origins import Origins
from taxoboard.readers.formats.table import Cell, Table


def has_annotations(document: Any) -> bool:
    """Whether a document is in COCO's style."""
    annotations = fields_of(document).get("annotations", [])
    return are_records(annotations) and "category_id" in dict(annotations[0])


def annotation_table(document: Any) -> Table:
    """A table of id, label and image number. An image's id is its file name, if it has one."""
    file_names = {number: name for number, name in _values(document, "images", "id", "file_name") if name}
    rows = []
    for image, label in _values(document, "annotations", "image_id", "category_id"):
        rows.append([file_names.get(image, image), label, image])
    return Table.from_rows(rows, Origins.counting(len(rows), "annotation"), ("id", "label", "image number"))


def category_table(document: Any) -> Table | None:
    """A table of each category's number and name, if the document lists them."""
    rows = _values(document, "categories", "id", "name")
    return Table.from_rows(rows) if rows else None


def _values(document: Any, section: str, *keys: str) -> list[list[Cell]]:
    """The values under some keys in each record of a section, with None for any that is not text."""
    records = fields_of(document).get(section, [])
    if not are_records(records):
        return []
    rows: list[list[Cell]] = []
    for record in records:
        texts = {key: value for key, value in record if isinstance(value, str)}
        rows.append([texts.get(key) for key in keys])
    return rows
