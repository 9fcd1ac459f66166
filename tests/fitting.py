"""`cross_validate` as the tests call it: on iris by default, in one process."""

from sklearn.datasets import load_iris

from taxoboard import cross_validate

X, Y = load_iris(return_X_y=True)


def run(models, features=X, labels=Y, **options):
    return cross_validate(models, features, labels, **{"n_jobs": 1, "quiet": True, **options})
