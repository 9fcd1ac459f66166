"""How long a team waits for its score."""

import time
from statistics import median

import numpy as np

from challenges import as_csv, served
from processes import TAXOBOARD, measure
from support import fixed_board


def test_an_upload(benchmark, report, rounds, tmp_path, full):
    rng, rows = np.random.default_rng(0), 100_000 if full else 1000
    board = fixed_board(tmp_path, [f"kind {n % 100}" for n in range(rows)], hidden=True)
    token, ids, file = board.add_team("Owls"), board.splits()[0].test_ids, tmp_path / "p.csv"
    uploads, commands = [], []

    def one_round():
        file.write_bytes(
            as_csv({x: f"kind {n}" for x, n in zip(ids, rng.integers(100, size=rows), strict=True)})
        )
        start = time.perf_counter()
        status, reply = server.upload(token, file.read_bytes(), name=f"round {len(uploads)}")
        uploads.append(time.perf_counter() - start)
        assert status == 200
        server.wait_for(reply["name"], "/data/history-0.js")
        commands.append(measure([TAXOBOARD, "submit", file, "--dry-run", "--board", board.path]))
        assert f"{reply['accuracy'][0]['accuracy']:.2%}" in commands[-1].output

    with served(board) as server:
        benchmark.pedantic(one_round, rounds=rounds)
    report(
        f"An upload of {rows:,} rows: {median(uploads):.2f} s, at worst {max(uploads):.2f} s; "
        f"{median(uploads) / median(each.seconds for each in commands):.2f} of the time of submit --dry-run"
    )
