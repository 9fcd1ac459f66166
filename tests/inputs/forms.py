"""Ways in which people save one set of answers. Each form takes a folder and {split: positions}."""

import csv
import gzip
import json
import random
import zipfile

import numpy as np
import pandas as pd
from scipy.io import savemat

from support import CATEGORIES, as_rows, count_matrix, write, write_rows

FORMS = {}
"""By name, a function that saves the answers in a folder and returns the path to submit."""
K = len(CATEGORIES)


def form(function):
    """Add a function as a form under its own name."""
    FORMS[function.__name__] = function
    return function


def frame(answers):
    """The answers as a data frame."""
    header, *rows = as_rows(answers)
    return pd.DataFrame(rows, columns=header)


def edited(name, edit=lambda rows: rows, file="p.csv", **saving):
    """Add a form that is a text file of the clean rows after an edit."""
    FORMS[name] = lambda folder, answers: write_rows(folder / file, edit(as_rows(answers)), **saving)


def headed(*header):
    """An edit that replaces the header."""
    return lambda rows: [header, *rows[1:]]


def with_ids(change):
    """An edit that changes each id."""
    return lambda rows: [rows[0], *([n, trial, change(item), label] for n, trial, item, label in rows[1:])]


def with_labels(spell, header=("predicted",)):
    """An edit that replaces each answer with the cells that `spell` makes of its position."""
    return lambda rows: [
        [*rows[0][:3], *header],
        *([*row[:3], *spell(CATEGORIES.index(row[3]))] for row in rows[1:]),
    ]


def ranking(position):
    """Five ranked answers, of which `position` is the best."""
    return [(position + step) % K for step in range(5)]


def scores(position):
    """A probability for each category, of which that at `position` is the highest."""
    return [0.4 if category == position else 0.1 for category in range(K)]


def headless(edit):
    """An edit that also drops the header."""
    return lambda rows: edit(rows)[1:]


edited("csv")
edited("tsv", file="p.tsv", delimiter="\t")
edited("semicolons", delimiter=";")
edited("whitespace", file="p.txt", delimiter=" ")
edited("all_quoted", quoting=csv.QUOTE_ALL)
edited("bom", encoding="utf-8-sig")
edited("utf16", encoding="utf-16", delimiter="\t")
edited("cp1252", encoding="cp1252")
edited("crlf", lineterminator="\r\n")
edited("cr", lineterminator="\r")
edited("title", lambda rows: [["Results of my run, final"], [], *rows])
edited("padded_title", lambda rows: [["Predictions", "", "", ""], ["", "", "", ""], *rows])
edited("empty_rows", lambda rows: [line for row in rows for line in (row, [], [""] * 4)])
edited("spaces", lambda rows: [[f" {cell}  " for cell in row] for row in rows])
edited("shuffled", lambda rows: [rows[0], *random.Random(0).sample(rows[1:], len(rows) - 1)])
edited("columns_reversed", lambda rows: [row[::-1] for row in rows])
edited(
    "extra_columns",
    lambda rows: [["confidence", *rows[0], "note"], *([0.5, *row, "a, b"] for row in rows[1:])],
)
edited(
    "truth_beside", lambda rows: [[*rows[0], "label"], *([*row, row[2].split("/")[0]] for row in rows[1:])]
)
edited("trailing_separator", lambda rows: [[*row, ""] for row in rows])
edited("no_header", lambda rows: rows[1:])
edited("capitals", headed("N_TRAIN", "Trial", "ID", "Predicted"))
edited("usual_names", headed("n-train", "fold", "filename", "prediction"))
edited("long_names", headed("N train", "split", "Image Filename", "Predicted Label"))
edited("label_column", headed("n_train", "trial", "id", "label"))
edited("foreign_names", headed("n_train", "trial", "Bild", "Klasse"))
edited("float_trials", lambda rows: [rows[0], *([f"{n}.0", f"{t}.0", *rest] for n, t, *rest in rows[1:])])
edited("bare_file_names", with_ids(lambda item: item.split("/")[1]))
edited("longer_paths", with_ids(lambda item: f"/data/images/{item}"))
edited("windows_paths", with_ids(lambda item: "C:\\data\\" + item.replace("/", "\\")))
edited("no_ending", with_ids(lambda item: item.removesuffix(".jpg")))
edited("decomposed_accents", with_ids(lambda item: item.replace("é", "e\u0301")))
edited("upper_case_labels", with_labels(lambda p: [CATEGORIES[p].upper()]))
edited("positions", with_labels(lambda p: [p]))
edited("float_positions", with_labels(lambda p: [f"{p}.0"]))
edited("scientific_positions", with_labels(lambda p: [f"{p:.3e}"]))
edited("name_beside_position", with_labels(lambda p: [p, CATEGORIES[p]], ["pred", "predicted_label"]))
edited("ranked_columns", with_labels(lambda p: ranking(p)[::-1], [f"top{n}" for n in (5, 4, 3, 2, 1)]))
edited(
    "ranked_names",
    with_labels(lambda p: [CATEGORIES[r] for r in ranking(p)], [f"pred_{n}" for n in range(5)]),
)
edited("ranked_no_header", headless(with_labels(ranking)))
edited("ranked_cell", with_labels(lambda p: [" ".join(map(str, ranking(p)))]))
edited("ranked_numpy_cell", with_labels(lambda p: [f"[ {'  '.join(map(str, ranking(p)))}]"]))
edited("ranked_list_cell", with_labels(lambda p: [str([CATEGORIES[r] for r in ranking(p)])]))
edited("ranked_bars", with_labels(lambda p: ["|".join(CATEGORIES[r] for r in ranking(p))]))
edited("scores_by_name", with_labels(lambda p: scores(p)[::-1], CATEGORIES[::-1]))
edited(
    "scores_prefixed", with_labels(lambda p: scores(p)[::-1], [f"prob_{name}" for name in CATEGORIES[::-1]])
)
edited("scores_numbered", with_labels(scores, [f"class_{n}" for n in range(K)]))
edited("scores_no_header", headless(with_labels(scores)))
edited("one_hot", with_labels(lambda p: [int(category == p) for category in range(K)], range(K)))
edited(
    "decimal_commas",
    with_labels(lambda p: [str(s).replace(".", ",") for s in scores(p)], CATEGORIES),
    delimiter=";",
)


def saved(name, file, save):
    """Add a form that is one file, saved from a data frame."""

    def write_it(folder, answers):
        save(frame(answers), folder / file)
        return folder / file

    FORMS[name] = write_it


saved("pandas_index", "p.csv", lambda table, path: table.to_csv(path))
saved("xlsx", "p.xlsx", lambda table, path: table.to_excel(path, index=False, startrow=2, startcol=1))
saved("parquet", "p.parquet", lambda table, path: table.set_index("id").to_parquet(path))
saved(
    "parquet_shuffled", "p.parquet", lambda table, path: table.sample(frac=1, random_state=0).to_parquet(path)
)
saved(
    "parquet_lists",
    "p.parquet",
    lambda t, path: t.assign(predicted=[ranking(CATEGORIES.index(name)) for name in t.predicted]).to_parquet(
        path
    ),
)
saved("json_records", "p.json", lambda table, path: table.to_json(path, orient="records"))
saved("json_columns", "p.json", lambda table, path: table.to_json(path))
saved("json_split", "p.json", lambda table, path: table.to_json(path, orient="split"))
saved("json_lists", "p.json", lambda table, path: write(path, json.dumps(table.to_dict("list"))))
saved(
    "json_wrapped",
    "p.json",
    lambda table, path: write(path, json.dumps({"model": "m", "predictions": table.to_dict("records")})),
)
saved("json_lines", "p.jsonl", lambda table, path: table.to_json(path, orient="records", lines=True))
saved(
    "gzip",
    "p.csv.gz",
    lambda table, path: path.write_bytes(gzip.compress(table.to_csv(index=False).encode())),
)


def per_split(name, pattern, save):
    """Add a form that is a folder with a file for each split, and some that hold no answers."""

    def write_them(folder, answers):
        for split, positions in answers.items():
            path = folder / "run" / pattern.format(n=split.n_train, t=split.trial)
            path.parent.mkdir(parents=True, exist_ok=True)
            save(path, split, positions)
        write(folder / "run" / "README.txt", "My run.")
        write(folder / "run" / ".DS_Store", "")
        return folder / "run"

    FORMS[name] = write_them


def id_rows(split, positions):
    return [(item, CATEGORIES[position]) for item, position in zip(split.test_ids, positions, strict=True)]


def score_array(positions):
    return np.array([scores(position) for position in positions])


def named_matrix(split, positions):
    """A split's counts, with names on both axes in two different orders."""
    matrix = pd.DataFrame(count_matrix(split, positions), CATEGORIES, CATEGORIES)
    return matrix.iloc[::-1, [3, 1, 2, 0, 6, 5, 4]]


def rates(split, positions):
    """A split's confusion matrix, with rows that sum to 1."""
    counts = count_matrix(split, positions)
    return counts / counts.sum(axis=1, keepdims=True)


per_split("csv_per_split", "resnet50_{n}_{t}.csv", lambda path, s, p: write_rows(path, id_rows(s, p)))
per_split(
    "folders_per_split", "ntrain{n}/fold_{t}/out.csv", lambda path, s, p: write_rows(path, id_rows(s, p))
)
per_split("json_mapping", "t{t}-n{n}.json", lambda path, s, p: write(path, json.dumps(dict(id_rows(s, p)))))
per_split(
    "label_a_line",
    "{n}-{t}.txt",
    lambda path, _, p: write(path, "\n".join(CATEGORIES[position] for position in p)),
)
per_split("npy_positions", "n{n}_trial{t}.npy", lambda path, _, p: np.save(path, p.astype(np.uint8)))
per_split("npy_float_column", "n{n}_trial{t}.npy", lambda path, _, p: np.save(path, p[:, None] * 1.0))
per_split("npy_names", "n{n}_trial{t}.npy", lambda path, _, p: np.save(path, np.array(CATEGORIES)[p]))
per_split(
    "npy_ranked", "n{n}_trial{t}.npy", lambda path, _, p: np.save(path, [ranking(position) for position in p])
)
per_split(
    "npy_float16", "n{n}_trial{t}.npy", lambda path, _, p: np.save(path, score_array(p).astype(np.float16))
)
per_split(
    "npy_logits",
    "n{n}_trial{t}.npy",
    lambda path, _, p: np.save(path, np.asfortranarray(np.log(score_array(p)))),
)
per_split("savetxt_scores", "n{n}_trial{t}.txt", lambda path, _, p: np.savetxt(path, score_array(p)))
per_split(
    "npz_with_ids_and_classes",
    "n{n}_trial{t}.npz",
    lambda path, s, p: np.savez(
        path, ids=s.test_ids[::-1], classes=CATEGORIES[::-1], logits=score_array(p)[::-1, ::-1], labels=p * 0
    ),
)
per_split("mat_row_vector", "n{n}_trial{t}.mat", lambda path, _, p: savemat(path, {"pred": p * 1.0}))
per_split("matrix_counts", "cm_{n}_{t}.txt", lambda path, s, p: np.savetxt(path, count_matrix(s, p), "%4d"))
per_split(
    "matrix_fractions",
    "cm_{n}_{t}.csv",
    lambda path, s, p: np.savetxt(path, rates(s, p), delimiter=",", header="mine"),
)
per_split("matrix_percentages", "cm_{n}_{t}.npy", lambda path, s, p: np.save(path, 100 * rates(s, p)))
per_split("matrix_named", "cm_{n}_{t}.csv", lambda path, s, p: named_matrix(s, p).to_csv(path))
per_split(
    "matrix_corner",
    "cm_{n}_{t}.csv",
    lambda path, s, p: named_matrix(s, p).to_csv(path, index_label="predicted"),
)
per_split(
    "matrix_from_r",
    "cm_{n}_{t}.tsv",
    lambda path, s, p: named_matrix(s, p).to_csv(path, sep="\t", index_label=False),
)
per_split(
    "matrix_numbered",
    "cm_{n}_{t}.csv",
    lambda path, s, p: pd.DataFrame(rates(s, p)).to_csv(path, sep=";", decimal=","),
)
per_split(
    "matrix_header_only",
    "cm_{n}_{t}.csv",
    lambda path, s, p: pd.DataFrame(count_matrix(s, p)).to_csv(path, index=False),
)
per_split(
    "matrix_with_notes",
    "cm_{n}_{t}.csv",
    lambda path, s, p: (
        named_matrix(s, p).reset_index().assign(note="fine").iloc[:, ::-1].to_csv(path, index=False)
    ),
)
per_split("matrix_xlsx", "cm_{n}_{t}.xlsx", lambda path, s, p: named_matrix(s, p).to_excel(path))
per_split("matrix_parquet", "cm_{n}_{t}.parquet", lambda path, s, p: named_matrix(s, p).to_parquet(path))
per_split("matrix_mat", "cm_{n}_{t}.mat", lambda path, s, p: savemat(path, {"ans": count_matrix(s, p)}))


def per_experiment(name, pattern, save):
    """Add a form that is a folder with a file for each N_train."""

    def write_them(folder, answers):
        (folder / "run").mkdir()
        for n_train in {split.n_train for split in answers}:
            save(
                folder / "run" / pattern.format(n=n_train),
                {s: p for s, p in answers.items() if s.n_train == n_train},
            )
        return folder / "run"

    FORMS[name] = write_them


def stack(answers):
    """The counts of each split, along a first axis."""
    return np.array([count_matrix(split, positions) for split, positions in answers.items()])


per_experiment(
    "csv_per_experiment",
    "pred{n}.csv",
    lambda path, trials: write_rows(path, [row[1:] for row in as_rows(trials)]),
)
per_experiment("npy_trials_stacked", "n{n}.npy", lambda path, trials: np.save(path, list(trials.values())))
per_experiment(
    "npy_scores_stacked",
    "n{n}.npy",
    lambda path, trials: np.save(path, list(map(score_array, trials.values()))),
)
per_experiment("matrix_stack", "cm_{n}.npy", lambda path, trials: np.save(path, stack(trials)))
per_experiment(
    "matrix_stack_matlab",
    "cm_{n}.mat",
    lambda path, trials: savemat(path, {"c": np.moveaxis(stack(trials), 0, 2)}),
)
per_experiment(
    "matrix_of_2007", "conf{n}.dat", lambda path, trials: np.savetxt(path, stack(trials).mean(axis=0) / 4)
)
per_experiment(
    "matrix_summed", "conf{n}.dat", lambda path, trials: np.savetxt(path, stack(trials).sum(axis=0))
)


@form
def zipped(folder, answers):
    with zipfile.ZipFile(folder / "run.zip", "w") as archive:
        for path in FORMS["npy_positions"](folder, answers).iterdir():
            archive.write(path, f"run/{path.name}")
            archive.writestr(f"__MACOSX/run/._{path.name}", "litter")
    return folder / "run.zip"


@form
def npz_of_splits(folder, answers):
    np.savez(
        folder / "p.npz",
        **{f"n{split.n_train}_t{split.trial}": positions for split, positions in answers.items()},
    )
    return folder / "p.npz"


@form
def aligned_columns(folder, answers):
    with_bare_ids = with_ids(lambda item: item.split("/")[1])
    with_positions = with_labels(lambda position: [position])
    rows = with_positions(with_bare_ids(as_rows(answers)))
    return write(folder / "p.txt", "\n".join("".join(f"{cell:>12}" for cell in row) for row in rows))
