"""The usual alternative: pandas and scikit-learn, for the accuracies alone and with no checks.

python peer_script.py LABELS PREDICTIONS...
"""

import json
import sys
from pathlib import Path

import pandas as pd
from sklearn.metrics import confusion_matrix

labels = pd.read_csv(sys.argv[1])
codes = {label: code for code, label in enumerate(sorted(labels["label"].unique()))}
truth = pd.Series(labels["label"].map(codes).to_numpy(), index=labels["id"])
accuracies = {}
for path in map(Path, sys.argv[2:]):
    table = pd.read_csv(path)
    # scikit-learn takes twice as long over text as over numbers.
    table = table.assign(true=table.pop("id").map(truth), predicted=table["predicted"].map(codes))
    for n_train, experiment in table.groupby("n_train"):
        scores = [
            confusion_matrix(trial["true"], trial["predicted"], labels=range(len(codes)), normalize="true")
            .diagonal()
            .mean()
            for _, trial in experiment.groupby("trial")
        ]
        accuracies[f"{path.stem} {n_train}"] = sum(scores) / len(scores)
print(json.dumps(accuracies))
