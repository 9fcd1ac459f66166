"""Short commands, whose time is mostly that of starting."""

import sys

import numpy as np
from pytest import approx

from processes import TAXOBOARD, in_turns, measure
from support import fixed_board, write_rows


def python(code):
    return measure([sys.executable, "-c", code])


def test_short_commands(benchmark, report, rounds, tmp_path):
    board = ["--board", fixed_board(tmp_path, np.arange(1000) % 10).path]
    rows = write_rows(tmp_path / "m.csv", [("id", "predicted"), *((f"i{n}", n % 10) for n in range(1000))])
    helped, submitted, withdrawn, imported = in_turns(
        benchmark,
        3 * rounds,
        helped=lambda: measure([TAXOBOARD, "--help"]),
        submitted=lambda: measure([TAXOBOARD, "submit", rows, *board]),
        withdrawn=lambda: measure([TAXOBOARD, "withdraw", "m", *board]),
        imported=lambda: python("import pandas"),
    )
    assert "accuracy 100.00%" in submitted.output
    for name, cost in (("--help", helped), ("submit of 1,000 rows", submitted), ("withdraw", withdrawn)):
        report(
            f"taxoboard {name}: {cost}; {cost.seconds / imported.seconds:.2f} of the time to import pandas"
        )


def test_a_first_evaluation(benchmark, report, rounds):
    labels = "import numpy; a, b = numpy.random.default_rng(0).integers(10, size=(2, 10_000))"
    ours, peer = in_turns(
        benchmark,
        3 * rounds,
        ours=lambda: python(
            f"{labels}; import taxoboard; x = taxoboard.evaluate(a, b); str(x); print(x.results[0].macro_f1)"
        ),
        peer=lambda: python(
            f"{labels}; from sklearn.metrics import classification_report as report; "
            "print(report(a, b, output_dict=True)['macro avg']['f1-score'])"
        ),
    )
    assert float(ours.output) == approx(float(peer.output))
    report(f"import and evaluate on 10,000 labels: {ours}; scikit-learn's classification_report: {peer}")
