"""The ways in which people and their tools spell one name."""

import re
import unicodedata
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import lru_cache

from taxoboard.core.categories import Categories
from taxoboard.readers.formats.numbers import whole_number


def folded(label: str) -> str:
    """A label in one case and one Unicode form, with one space for each run of spaces and underscores."""
    words = unicodedata.normalize("NFKC", label).casefold().replace("_", " ").split()
    return " ".join(words)


def respellings(names: Iterable[str]) -> Iterator[tuple[str, str]]:
    """Each name that looks like an earlier one spelt in another way, after that first spelling."""
    first_spellings: dict[str, str] = {}
    for name in names:
        first = first_spellings.setdefault(folded(name).rstrip("."), name)
        if first != name:
            yield first, name


class Spellings:
    """Finds categories by their ids and names, in any spelling."""

    def __init__(self, categories: Categories) -> None:
        ids_and_names = list(zip(categories.ids, categories.names, strict=True))
        self._indexes = [  # the strictest first
            _Index(categories.ids),
            _Index(categories.names),
            _Index(categories.ids, key=folded),
            _Index(categories.names, key=folded),
            _Index(categories.ids, key=whole_number),
            # A class list's whole line, which was read as an id and a name.
            _Index(f"{category_id} {name}" for category_id, name in ids_and_names),
            _Index(f"{name} {category_id}" for category_id, name in ids_and_names),
            _Index(categories.ids, key=_without_weka_number),
        ]
        # Every file asks for the same labels, and a position is looked for in all the indexes.
        self.named = lru_cache(maxsize=2 * len(categories))(self._named)

    def _named(self, label: str) -> list[int]:
        """The categories with that id or name, in the strictest spelling that finds any."""
        for index in self._indexes:
            if categories := index.categories(label):
                return categories
        return []


@lru_cache(maxsize=1)
def spellings_of(categories: Categories) -> Spellings:
    """They are kept for the next file."""
    return Spellings(categories)


class _Index:
    """Finds the categories whose texts have the same key as a label. A key of None matches nothing."""

    def __init__(self, texts: Iterable[str], key: Callable[[str], Hashable] = str) -> None:
        self._key = key
        self._categories: dict[Hashable, list[int]] = {}
        for category, text in enumerate(texts):
            self._categories.setdefault(key(text), []).append(category)
        self._categories.pop(None, None)

    def categories(self, label: str) -> list[int]:
        return self._categories.get(self._key(label), [])


def _without_weka_number(label: str) -> str:
    """`elm` for Weka's `2:elm`."""
    return re.sub(r"^\d+:", "", label)
