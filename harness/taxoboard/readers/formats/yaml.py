"""YAML as people edit it: every scalar is text, and every mistake has its line."""

from pathlib import Path
from typing import Any

import yaml

from taxoboard.errors import TaxoboardError, quote
from taxoboard.readers import limits
from taxoboard.readers.formats.text import decode, read_bytes

# BaseLoader keeps `no`, `on` and `007` as they are written.
_Loader = getattr(yaml, "CBaseLoader", yaml.BaseLoader)


class YamlText:
    """Nested dicts, lists and text. An empty value is None."""

    def __init__(self, text: str) -> None:
        try:
            _check_limits(text)
            root = yaml.compose(text, _Loader)
        except yaml.MarkedYAMLError as error:
            began = error.context_mark and f" ({error.context} from line {error.context_mark.line + 1})"
            line = error.problem_mark.line + 1 if error.problem_mark else 1
            raise TaxoboardError(
                f"line {line}: {error.problem}{began or ''}. "
                "Indent with spaces, and put quotes around text with : or #."
            ) from None
        except yaml.YAMLError as error:
            raise TaxoboardError(f"it is not YAML: {str(error).splitlines()[0]}.") from None
        if root is None:
            raise TaxoboardError("it is empty.")
        self._root: Any = root
        self.data = _plain(root)

    def line_of(self, path: tuple[int | str, ...]) -> int:
        """The line of the value at a path of keys and indices, or of as much of the path as exists."""
        node = marked = self._root
        for step in path:
            if isinstance(node, yaml.MappingNode):
                marked, node = next((pair for pair in node.value if pair[0].value == step), (marked, None))
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                marked = node = node.value[step]
        return int(marked.start_mark.line) + 1


def read_yaml(path: Path, limit: int = limits.TREE_BYTES) -> YamlText:
    return YamlText(decode(read_bytes(path, limit)))


def dump(data: Any) -> str:
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def _check_limits(text: str) -> None:
    """Measure depth and aliases from the parser's events, before anything is built from them."""
    sizes: dict[str, int] = {}
    opened: list[tuple[str | None, int]] = []
    nodes = aliased = 0
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor would never end.
            endless = any(anchor == event.anchor for anchor, _ in opened)
            size = limits.ALIASED_NODES + 1 if endless else sizes.get(event.anchor or "", 1)
            nodes, aliased = nodes + size, aliased + size
            limits.check_count(aliased, limits.ALIASED_NODES, "values repeated through aliases")
        elif isinstance(event, yaml.CollectionStartEvent):
            opened.append((event.anchor, nodes))
            nodes += 1
            limits.check_count(len(opened), limits.NESTING, "levels of nesting")
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, before = opened.pop()
            if anchor:
                sizes[anchor] = nodes - before
        else:
            nodes += 1


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    limits.check_count(depth, limits.NESTING, "levels of nesting")
    if isinstance(node, yaml.SequenceNode):
        return [_plain(each, depth + 1) for each in node.value]
    if isinstance(node, yaml.MappingNode):
        mapping = {}
        for key, value in node.value:
            line = key.start_mark.line + 1
            if not isinstance(key, yaml.ScalarNode):
                raise TaxoboardError(f"line {line}: a key must be text. Put quotes around it.")
            if key.value in mapping:
                raise TaxoboardError(
                    f"line {line}: {quote(key.value)} is given twice. Keep one, or merge them."
                )
            mapping[key.value] = _plain(value, depth + 1)
        return mapping
    is_empty = isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~")
    return None if is_empty else node.value
