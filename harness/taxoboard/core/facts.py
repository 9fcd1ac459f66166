"""Facts about a method, such as its size or its year. They are kept as written, and may be numbers."""

import math
import re
from collections.abc import Mapping
from typing import Any

from taxoboard.core.names import tidy_name

Fact = float | str
MOST_FACTS = 50

_NUMBER = re.compile(r"([+-]?(?:0|[1-9]\d*|[1-9]\d{0,2}(?:,\d{3})+)(?:\.\d+)?(?:[eE][+-]?\d+)?) ?([kKMBGT]?)")
_BLANKS = ("", "nan", "<NA>", "NaT")
_LONGEST_NUMBER = 40
_POWERS = {"": 0, "k": 3, "K": 3, "M": 6, "B": 9, "G": 9, "T": 12}


def fact_value(text: str) -> Fact:
    """The number that a text spells, such as 25600000 for `25.6M` or `25,600,000`; else the text itself."""
    match = _NUMBER.fullmatch(text) if len(text) <= _LONGEST_NUMBER else None
    if match is None:
        return text
    digits, suffix = match.groups()
    product = float(digits.replace(",", "")) * 10 ** _POWERS[suffix]
    number = float(f"{product:.15g}")  # without the product's rounding error
    if math.isinf(number):
        return text
    return int(number) if number.is_integer() and abs(number) < 2**53 else number


def tidy_facts(facts: Mapping[Any, Any]) -> dict[str, str]:
    """The facts as tidy text, without those that have no value."""
    if len(facts) > MOST_FACTS:
        raise ValueError(f"a method may have {MOST_FACTS} facts at most")
    texts = {str(key): str(value) for key, value in facts.items() if value is not None}
    return {tidy_name(key): tidy_name(text) for key, text in texts.items() if text not in _BLANKS}
