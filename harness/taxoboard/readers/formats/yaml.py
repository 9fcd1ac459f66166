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
    """A parsed YAML document. Its `data` is nested dicts, lists and text, with None for an empty value."""

    def __init__(self, text: str) -> None:
        self._root = _compose(text)
        self.data = _plain(self._root)

    def line_of(self, path: tuple[int | str, ...]) -> int:
        """The line of the value at a path of keys and indices, or of as much of the path as exists."""
        node = self._root
        mark = node.start_mark
        for step in path:
            if isinstance(node, yaml.MappingNode):
                entries = {key.value: (key, value) for key, value in node.value}
                if step not in entries:
                    break
                key, node = entries[step]
                mark = key.start_mark
            elif isinstance(node, yaml.SequenceNode) and isinstance(step, int):
                node = node.value[step]
                mark = node.start_mark
        return int(mark.line) + 1


def read_yaml(path: Path, limit: int = limits.TREE_BYTES) -> YamlText:
    """The document in a YAML file of at most `limit` bytes."""
    return YamlText(decode(read_bytes(path, limit)))


def dump(data: Any) -> str:
    """Data as YAML for people to read, with its keys in their own order."""
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=100)


def _compose(text: str) -> yaml.Node:
    """The root node of a document."""
    try:
        _check_limits(text)
        root: yaml.Node | None = yaml.compose(text, _Loader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        began = f" ({error.context} from line {error.context_mark.line + 1})" if error.context_mark else ""
        raise TaxoboardError(
            f"line {line}: {error.problem}{began}. "
            "Indent with spaces, and put quotes around text with : or #."
        ) from None
    except yaml.YAMLError as error:
        raise TaxoboardError(f"it is not YAML: {str(error).splitlines()[0]}.") from None
    if root is None:
        raise TaxoboardError("it is empty.")
    return root


def _check_limits(text: str) -> None:
    """Measure depth and aliases from the parser's events, before anything is built from them."""
    nodes = 0
    aliased_nodes = 0
    size_of_anchor: dict[str | None, int] = {}
    # The anchor of each list or mapping that is still open, and the number of nodes before it.
    unclosed: list[tuple[str | None, int]] = []
    for event in yaml.parse(text, _Loader):
        if isinstance(event, yaml.AliasEvent):
            # An alias inside its own anchor would never end.
            is_endless = any(anchor == event.anchor for anchor, _ in unclosed)
            size = limits.ALIASED_NODES + 1 if is_endless else size_of_anchor.get(event.anchor, 1)
            nodes += size
            aliased_nodes += size
            limits.check_count(aliased_nodes, limits.ALIASED_NODES, "values repeated through aliases")
        elif isinstance(event, yaml.CollectionStartEvent):
            unclosed.append((event.anchor, nodes))
            nodes += 1
            limits.check_nesting(len(unclosed))
        elif isinstance(event, yaml.CollectionEndEvent):
            anchor, nodes_before = unclosed.pop()
            if anchor:
                size_of_anchor[anchor] = nodes - nodes_before
        else:
            nodes += 1


def _plain(node: yaml.Node, depth: int = 0) -> Any:
    """A node as dicts, lists and text."""
    limits.check_nesting(depth)
    if isinstance(node, yaml.SequenceNode):
        return [_plain(member, depth + 1) for member in node.value]
    if isinstance(node, yaml.MappingNode):
        return _plain_mapping(node, depth)
    is_empty = isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~")
    return None if is_empty else node.value


def _plain_mapping(node: yaml.MappingNode, depth: int) -> dict[str, Any]:
    mapping = {}
    for key, value in node.value:
        line = key.start_mark.line + 1
        if not isinstance(key, yaml.ScalarNode):
            raise TaxoboardError(f"line {line}: a key must be text. Put quotes around it.")
        if key.value in mapping:
            raise TaxoboardError(f"line {line}: {quote(key.value)} is given twice. Keep one, or merge them.")
        mapping[key.value] = _plain(value, depth + 1)
    return mapping
