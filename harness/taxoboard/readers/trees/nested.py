"""A tree from data that nests as the tree does: groups under their names, or records with their children."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers import column_names, limits
from taxoboard.readers.formats.documents import Pairs, are_records, fields_of, is_plain_list
from taxoboard.readers.formats.numbers import is_number
from taxoboard.readers.matching.label_matcher import LabelMatcher
from taxoboard.taxonomy.tree import NodePath

NAME_KEYS = ("name", "id")
"""The keys under which a record may always have its name."""


def from_nested(document: Any, labels: LabelMatcher, *, is_ours: bool) -> list[NodePath]:
    """The path of every node. Unless the document `is_ours`, its keys for names and children are inferred."""
    if is_ours:
        return list(_Walk(labels, NAME_KEYS, wrapper_keys=()).paths(document, above=()))
    values = list(_all_values(document))
    records = [fields_of(document)]
    for members in filter(is_plain_list, values):
        records += [dict(member) for member in members if isinstance(member, Pairs)]
    walk = _Walk(labels, _name_keys(records, labels), _wrapper_keys(values))
    return list(walk.paths(document, above=()))


def _all_values(value: Any, depth: int = 0) -> Iterator[Any]:
    """A value and all that it holds, at any depth. One that nests too deeply is refused."""
    # A level of the tree may take two of the document: a record, and its list of children.
    limits.check_count(depth, 2 * limits.NESTING, "levels of nesting")
    yield value
    if isinstance(value, Pairs):
        for _, inner in value:
            yield from _all_values(inner, depth + 1)
    elif isinstance(value, list):
        for inner in value:
            yield from _all_values(inner, depth + 1)


def means_children(key: str) -> bool:
    """Whether a key is a word such as `children`."""
    return column_names.simplify(key) in column_names.CHILDREN[0]


def record_name(record: Mapping[str, Any], keys: Sequence[str], labels: LabelMatcher) -> str | None:
    """Among a record's texts under `keys`: a category's id, else a category's name, else the first."""
    names: list[str] = [record[key] for key in keys if isinstance(record.get(key), str)]
    known = [name for name in names if labels.knows(name)]
    if known:
        # A number may match a category by chance, so that a word comes first.
        return min(known, key=lambda name: (is_number(name), name not in labels.categories.positions))
    return names[0] if names else None


def _name_keys(records: Sequence[Mapping[str, Any]], labels: LabelMatcher) -> list[str]:
    """The keys under which records have their names. A group's name, unlike a field's, does not recur so."""
    uses: Counter[str] = Counter()
    uses_for_categories: Counter[str] = Counter()
    keys_of_groups = set()
    for record in records:
        is_group = any(isinstance(value, list) for value in record.values())
        for key, value in record.items():
            if not isinstance(value, str):
                continue
            uses[key] += 1
            if labels.knows(value):
                uses_for_categories[key] += 1
            elif is_group:
                keys_of_groups.add(key)
    enough = max(2, len(labels.categories) / 2)
    for_categories = [key for key, times in uses_for_categories.items() if times > enough]
    for_groups = [key for key, times in uses.most_common() if times > 1 and key in keys_of_groups]
    return [*NAME_KEYS, *for_categories, *for_groups]


def _wrapper_keys(values: Sequence[Any]) -> set[str]:
    """The words such as `children` that recur as keys, and never stand beside another group."""
    uses_alone: Counter[str] = Counter()
    beside_others = set()
    for value in values:
        if not isinstance(value, Pairs):
            continue
        keys = [key for key, inner in value if isinstance(inner, list)]
        if len(keys) > 1:
            beside_others.update(keys)
        elif keys and means_children(keys[0]):
            uses_alone[keys[0]] += 1
    return {key for key, times in uses_alone.items() if times > 1} - beside_others


@dataclass(frozen=True)
class _Walk:
    """A walk through a document whose keys are understood."""

    labels: LabelMatcher
    name_keys: Sequence[str]
    """The keys under which a record has its name."""
    wrapper_keys: Collection[str]
    """Keys such as `children`, which hold a group's members and are no group."""

    def paths(self, value: Any, above: NodePath) -> Iterator[NodePath]:
        """The path of each node in a value that stands in the group `above`."""
        limits.check_nesting(len(above))
        if isinstance(value, Pairs):
            yield from self._paths_in_mapping(value, above)
        elif isinstance(value, list):
            for member in value:
                if is_plain_list(member):
                    group = quote("/".join(above))
                    raise TaxoboardError(f"a list in {group} has no name. Write `name: [members]`.")
                yield from self.paths(member, above)
        elif value is not None:
            yield (*above, str(value).strip())

    def _paths_in_mapping(self, mapping: Pairs, above: NodePath) -> Iterator[NodePath]:
        nested = [(key, value) for key, value in mapping if isinstance(value, list)]
        name = record_name(dict(mapping), self.name_keys, self.labels)
        if name is not None:
            yield (*above, name)
            for key, value in nested:
                # A category's own list of words is of synonyms.
                if not self.labels.knows(name) or means_children(key) or are_records(value):
                    yield from self.paths(value, (*above, name))
            return
        if len(nested) == 1:
            key, members = nested[0]
            if key in self.wrapper_keys:
                yield from self.paths(members, above)
                return
        for group, members in mapping:
            yield (*above, group)
            yield from self.paths(members, (*above, group))
