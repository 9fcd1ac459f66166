"""What people call their columns. Names are compared without case, spaces or punctuation."""

import re
from collections.abc import Sequence

Names = tuple[frozenset[str], ...]
"""Tiers of names, the surest first. A column of a later tier counts only if none of an earlier one does."""


def _tiers(*tiers: str) -> Names:
    """Tiers of names, each from one text with spaces between its names."""
    return tuple(frozenset(tier.split()) for tier in tiers)


_LABEL = (
    "label labels class classes category categories classid classname categoryid labelid classidx classindex"
)

# Columns of a table with a row for each item.
ITEM = _tiers(
    "id ids imageid imgid itemid sampleid fileid",
    "filename filenames file files fname imagefilename imagefile imagename imagepath imgpath imgname "
    "filepath path paths image images img item items sample",
    "name",
)
PREDICTED = _tiers(
    "predict predicted prediction predictions pred preds ypred yhat guess top topk predictedlabel "
    "predictedclass predictedcategory predictedname predlabel predclass predictedid predid predidx "
    "predictedindex predictedlabels predictionlabel predictionclass filteredresps",
    f"{_LABEL} answer response target y",
)
_TRUTH = (
    "truelabel trueclass truecategory true truth groundtruth gt ytrue actual expected actuallabel "
    "actualclass goldlabel truelabels labeltrue"
)
_OBSERVED = "obs observed reference gold ytest"
TRUE = _tiers("newlabel correctedlabel", f"label labels {_TRUTH}", f"{_LABEL} target targets y", _OBSERVED)
OWN_TRUTH = _tiers(_TRUTH, _OBSERVED, "label labels target targets y", _LABEL)
"""The truth beside a method's answers, where `label` is as often the answer."""
ROW_NUMBER = _tiers("idx index rowindex rowid rowids row docid")
METHOD = _tiers("method model classifier learner algorithm")
MEASURE = _tiers(
    "accuracy acc balancedaccuracy auc auroc rocauc f1 f1score macrof1 mcc kappa logloss top1acc"
)
CONFIDENCE = _tiers("confidence conf prob probability score confidences probs probabilities scores proba p")
SCORES = _tiers("scores score logit logits probs probabilities outputs filteredresps")
N_TRAIN = _tiers("ntrain", "trainsize shots nshot kshot")
TRIAL = _tiers("trial", "fold resample", "split", "run repeat")
FOLD = _tiers("fold folds resample kfold cvfold foldid foldno", "split")
RUN = _tiers("seed seeds randomseed", "run runid repeat")
MAYBE_REPEAT = _tiers("rep repetition iter cvrepeat repeats repeatid repid randomstate")
"""These number the repeats of cross-validation only where each value has all the folds."""
REPEAT = (frozenset().union(*TRIAL, *RUN),)
"""Every column that tells trials or runs apart."""
ROLE = _tiers("role", "set subset partition usage phase", "split")
IS_IN_ROLE = _tiers("istrain istraining istest isval isvalid isvalidation intrain intest")
CHECKPOINT = _tiers("epoch step globalstep iteration checkpoint")
USAGE = _tiers("usage")
ACTION = _tiers("action")
# `subject` alone is as often a topic as a person.
GROUP = _tiers("patient patientid participant participantid speaker speakerid subjectid")

# Columns of a list of categories, or of a tree.
CATEGORY = _tiers(
    "id", "category class label classid categoryid labelid wnid synset folder", "name classname leaf"
)
CATEGORY_NAME = _tiers("name displayname", "classname categoryname labelname title description")
ANCESTORS = _tiers("path ancestors lineage", "superclass supercategory group")
POSITION = _tiers("index idx position classindex classidx")
PARENT = _tiers("parent parentid")
CHILD = _tiers("child childid")
CHILDREN = _tiers("children child members items leaves nodes classes categories subclasses subcategories")

RANKS = ("domain", "kingdom", "phylum", "class", "order", "family", "genus")
"""The columns of a biological taxonomy, the widest first."""

ROLES = {
    "train": "train",
    "training": "train",
    "val": "val",
    "valid": "val",
    "validation": "val",
    "dev": "val",
    "test": "test",
    "testing": "test",
}
"""The role that each word in a column of roles means."""

_OF_ANSWERS = (
    "(?:pred|predict|predicted|prediction|y|hat|class|label|answer|max|top|model|pos|positive|oof|test)*"
)
_CONFIDENCE_NAME = re.compile(f"{_OF_ANSWERS}(?:{'|'.join(CONFIDENCE[0])}){_OF_ANSWERS}")

_OF_ITEMS = ITEM + PREDICTED + TRUE + N_TRAIN + TRIAL + ROLE
_OF_CATEGORIES = CATEGORY + CATEGORY_NAME + ANCESTORS + POSITION + PARENT + CHILD
_FAMILIAR = frozenset(name for tier in _OF_ITEMS + _OF_CATEGORIES for name in tier)


def simplify(name: str) -> str:
    """A name as it is compared: `ytrue` for `Y_True`."""
    return re.sub(r"[\W_]+", "", name.casefold())


def is_column_name(cell: str) -> bool:
    """Whether a cell is a familiar name of a column, and so may belong to a header."""
    stem, _ = split_rank(cell)
    return simplify(cell) in _FAMILIAR or stem in PREDICTED[0]


def is_confidence_name(name: str) -> bool:
    """Whether a name is like `prob`, `score_2` or `y_pred_proba`, and not like `toxicity_score`."""
    stem, _ = split_rank(name)
    return _CONFIDENCE_NAME.fullmatch(stem) is not None


def split_rank(name: str) -> tuple[str, int | None]:
    """A simplified name's stem, and the number that it ends with, if any: ("top", 3) for `top_3`."""
    simple_name = simplify(name)
    match = re.fullmatch(r"(\D+)([0-9]{1,3})", simple_name)
    return (match[1], int(match[2])) if match else (simple_name, None)


def matching(header: Sequence[str] | None, names: Names) -> list[int]:
    """The columns of the surest tier that has any."""
    simple_names = [simplify(name) for name in header or ()]
    for tier in names:
        columns = [index for index, name in enumerate(simple_names) if name in tier]
        if columns:
            return columns
    return []
