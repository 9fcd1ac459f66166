"""About the least that the work can take: polars, for the accuracies alone and with no checks.

python bare_script.py LABELS PREDICTIONS...
"""

import json
import sys
from pathlib import Path

import polars as pl

labels, accuracies = pl.read_csv(sys.argv[1]).lazy(), {}
for path in map(Path, sys.argv[2:]):
    rows = pl.scan_csv(path).join(labels, on="id").with_columns(right=pl.col("predicted") == pl.col("label"))
    recalls = rows.group_by("n_train", "trial", "label").agg(pl.col("right").mean())
    for n_train, accuracy in recalls.group_by("n_train").agg(pl.col("right").mean()).collect().iter_rows():
        accuracies[f"{path.stem} {n_train}"] = accuracy
print(json.dumps(accuracies))
