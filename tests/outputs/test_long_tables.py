"""Tables and documents too long to be laid out with care still say the same."""

import json

from support import invent, ok
from taxoboard.export import data, styles


def test_long_output_has_the_words_of_short_output(board, monkeypatch):
    for seed, name in enumerate(["模型", "a", "b c"]):
        board.submit(invent(board, seed=seed), name=name)

    def printed():
        table, document = (
            ok("score", "--pairs", "--board", board.path, "--format", x).out for x in ("table", "json")
        )
        return table, table.replace("─", "").split(), json.loads(document)

    short = printed()
    monkeypatch.setattr(styles, "MOST_ROWS_FITTED", 1)
    monkeypatch.setattr(data, "MOST_INDENTED", 1)
    long = printed()
    assert long[0] != short[0]
    assert long[1:] == short[1:]
