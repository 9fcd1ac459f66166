"""A later release may add commands, flags, names and keys, but keeps these, with the same figures."""

import json
import re
from pathlib import Path

import pytest
from pytest import approx
from surface import PARTS

pytestmark = pytest.mark.slow

ONE_BOARD_ONLY = (
    "accept|add_team|categories|classsim|corrections|demo|history|init|items|kit|pick|relabel|replace_token|"
    "reveal|run|splits|teams|workflow|check/entry|compare/depth|submit/token"
)
UNCERTAINTY = (
    r"(\w+_)?(standard_error|interval|interval_method)|p_value|p_holm|q_value|significant|rank_range|verdict"
)
BREAKS_IN_2_0 = [
    rf"/taxoboard\.Suite/({ONE_BOARD_ONLY})",
    rf"/taxoboard\.Relabelling/({'|'.join(dir(int))})",
    r"/taxoboard\.Suite/create/related/default: .*",
    r".*/(--index-base|index_base)/default: '?0'? became '?None'?",
    r".*/--class-order/choices.*",  # it takes a list too
    r".*/notes: .* became .*",
    r".*/unranked_reason: 'AUROC needs .*' became 'AUROC needs .*'",  # margins will do now
    # A challenge with teams ranks only the entries that count.
    "/course score/json/results/(1/public_rank: 3 became 1|[23]/public_rank: [14] became None)",
    "/course score/json/results/2/unranked_reason: .* became 'its team had a better entry in public'",
    # Their values move, and the naive twin holds the new ones. The keys stay.
    rf".*/({UNCERTAINTY})(/\d)?: .* became .*",
]
BREAKS = {"1.0.0": BREAKS_IN_2_0, "1.1.0": BREAKS_IN_2_0}
"""What was given up on purpose since each release. CHANGELOG.md has the step to take for each."""


def losses(released, current, path=""):
    if isinstance(released, dict) and isinstance(current, dict):
        for key, value in released.items():
            yield from losses(value, current[key], f"{path}/{key}") if key in current else [f"{path}/{key}"]
    elif isinstance(released, list) and isinstance(current, list) and len(released) == len(current):
        for index, pair in enumerate(zip(released, current, strict=True)):
            yield from losses(*pair, f"{path}/{index}")
    elif re.fullmatch(r".*/required: True|/taxoboard\..*/default: None", f"{path}: {released}"):
        return  # an argument that had to be given may become optional
    elif current != (approx(released, rel=1e-9) if isinstance(released, float) else released):
        yield f"{path}: {released!r} became {current!r}"


@pytest.mark.parametrize("part", PARTS)
@pytest.mark.parametrize("record", sorted(Path(__file__).parent.glob("*.json")), ids=lambda path: path.stem)
def test_nothing_released_is_lost(record, part):
    lost = losses(json.loads(record.read_text())[part], PARTS[part]())
    breaks = BREAKS.get(record.stem, ())
    assert [loss for loss in lost if not any(re.fullmatch(known, loss) for known in breaks)] == []


def test_a_loss_is_noticed():
    released = {"flags": {"--old": True}, "results": [{"accuracy": 0.5}]}
    assert list(losses(released, {"flags": {"--new": True}, "results": [{"accuracy": 0.51, "f1": 0}]})) == [
        "/flags/--old",
        "/results/0/accuracy: 0.5 became 0.51",
    ]
