"""COCO-style JSON, whose annotations point to images and categories by number."""

from typing import Any

from taxoboard.readers.formats.documents import Pairs, are_records
from taxoboard.readers.formats.table import Cell, Table


def join_annotations(document: Any) -> tuple[Table, Table | None] | None:
    """A table of id and label, and one of each label's number and name. None if it is not of that style."""
    lists = dict(document) if isinstance(document, Pairs) else {}
    if not are_records(lists.get("annotations")) or "category_id" not in dict(lists["annotations"][0]):
        return None

    def fields(name: str, *keys: str) -> list[list[Cell]]:
        records = map(dict, lists[name]) if are_records(lists.get(name)) else ()
        return [[each[key] if isinstance(each.get(key), str) else None for key in keys] for each in records]

    files = {number: name for number, name in fields("images", "id", "file_name") if name}
    pairs = fields("annotations", "image_id", "category_id")
    rows = [[files.get(image, image), label, image] for image, label in pairs]
    classes = fields("categories", "id", "name")
    table = Table.from_rows(rows, header=("id", "label", "image number"), unit="annotation")
    return table, Table.from_rows(classes) if classes else None
