"""Takes the README's pictures of the built site, and draws the manual's gallery. Run by `make reports`."""

from pathlib import Path

from sklearn import datasets
from sklearn.ensemble import RandomForestClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from browsing import Visitor, chromium
from taxoboard import Board, combine, cross_validate

REPORTS = Path(__file__).parent.absolute()
PICTURES = {
    "leaderboard": ("index", {}, 680),
    "compare": ("compare", {"a": "multiple-kernels", "b": "one-vs-rest"}, 1000),
}

with chromium() as browser:
    for name, (page, view, height) in PICTURES.items():
        visitor = Visitor(browser, viewport={"width": 1280, "height": height})
        visitor.open(REPORTS / "site", page, **view).screenshot(path=REPORTS / f"{name}.png")

models = {
    "logistic": make_pipeline(StandardScaler(), LogisticRegression(max_iter=1000)),
    "forest": RandomForestClassifier(random_state=0),
    "naive Bayes": GaussianNB(),
}
digits, numerals = datasets.load_digits(return_X_y=True)
tumours = datasets.load_breast_cancer()
on_digits = cross_validate(models, digits, numerals)
on_tumours = cross_validate(models, tumours.data, tumours.target_names[tumours.target], positive="malignant")
on_each_digit = combine(
    {str(digit): cross_validate(models, digits, numerals == digit) for digit in range(10)}, related=True
)
cifar = Board(REPORTS.parent).score()

GALLERY = {
    "scores": on_digits.plot("scores"),
    "critical-difference": on_each_digit.plot("critical-difference"),
    "confusions": on_digits.plot("confusions", "naive Bayes"),
    "roc": on_tumours.plot("roc"),
    "scatter": cifar.plot("scatter", "multiple-kernels", "one-vs-rest"),
    "learning-curves": cifar.plot("learning-curves"),
    "categories": cifar.plot("categories", "multiple-kernels", "one-vs-rest"),
    "tree": cifar.plot("tree"),
}
(REPORTS / "gallery").mkdir(exist_ok=True)
for kind, figure in GALLERY.items():
    figure.savefig(REPORTS / "gallery" / f"{kind}.png", dpi=130)
