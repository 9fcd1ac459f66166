"""Builds a suite within FOLDER: suite_script.py FOLDER COPIES SOURCE…, with COPIES boards of each."""

import sys
from itertools import product
from pathlib import Path
from tempfile import mkdtemp

from taxoboard import Board, Suite

folder, copies, boards = Path(mkdtemp(dir=sys.argv[1])), int(sys.argv[2]), []
for source, copy in product(map(Path, sys.argv[3:]), range(copies)):
    board = Board.init(
        folder / f"{source.name}-{copy}", labels=source / "labels.csv", fixed=True, slices="level"
    )
    for path in (source / "predictions").iterdir():
        board.submit(path, name=path.stem)
    boards.append(board)
print(Suite.create(folder / "all", boards, related=True).build().with_name("results.json").read_text())
