"""Numbers as people write them in a cell."""

import re

_NUMBER = re.compile(r"[+-]?(([0-9]+[.,]?[0-9]*|[.,][0-9]+)(e[+-]?[0-9]+)?%?|nan|inf)", re.IGNORECASE)
_PRINTED = re.compile(r"(?:tensor|np\.\w+)\((.*)\)")


def is_number(text: str) -> bool:
    """Whether text is a number, perhaps with a decimal comma, an exponent or a percent sign."""
    return _NUMBER.fullmatch(text) is not None


def whole_number(text: str) -> int | None:
    """3 for `3`, `3.0`, `3,0`, `3.000e+00`, `np.int64(3)` and `tensor(3)`. None if it is not whole."""
    if text.isascii() and text.isdigit() and len(text) < 16:  # as nearly all are
        return int(text)
    printed = _PRINTED.fullmatch(text)
    if printed:
        text = printed[1]
    if not is_number(text) or text.endswith("%"):
        return None
    value = float(text.replace(",", "."))
    return int(value) if value.is_integer() and abs(value) < 2**53 else None


def is_fraction(text: str) -> bool:
    """Whether text is a number, but not a whole one."""
    return is_number(text) and whole_number(text) is None


def is_padded(text: str) -> bool:
    """Whether a number has leading zeros. `007` is a name; no program writes a position so."""
    return re.match(r"0[0-9]", text) is not None
