"""Every form of a tree gives the same distances, and a faulty one is refused."""

import json

import numpy as np
import pytest
from pytest import approx

from support import fixed_board, refused, run, write
from taxoboard import Board, TaxoboardError
from taxoboard.board.folder import BoardFolder

CLASSES = "duck\ngoose\ndog\njet"
DISTANCES = [[0, 1, 2, 3], [1, 0, 2, 3], [2, 2, 0, 3], [3, 3, 3, 0]]
NESTED = {"animal": {"air": ["duck", "goose", "swan"], "land": ["dog"]}, "vehicle": {"air": ["jet"]}}
PATHS = [("duck", "animal/air"), ("goose", "animal/air"), ("dog", "animal/land"), ("jet", "vehicle/air")]
EDGES = [("animal", "birds"), ("birds", "duck"), ("birds", "goose"), ("birds", "swan"), ("animal", "land")]
EDGES += [("land", "dog"), ("vehicle", "air"), ("air", "jet")]
NUMBERS = {name: str(10 + n) for n, name in enumerate(dict.fromkeys(name for edge in EDGES for name in edge))}
PARENTS = {child: NUMBERS[parent] for parent, child in EDGES}
NUMBERED = [(number, PARENTS.get(name, ""), name) for name, number in NUMBERS.items()]


def lines(rows, separator=","):
    """Rows as delimited text."""
    return "\n".join(separator.join(row) for row in rows)


def node(name, below):
    """A node and all below it, as records with a name and children."""
    members = below.items() if isinstance(below, dict) else ((leaf, []) for leaf in below)
    return {"name": name, "children": [node(*member) for member in members]}


TREES = {
    "nested.yaml": "animal:\n  air:\n  - duck\n  - goose\n  land: dog\nvehicle:\n- air:\n    Jet:\n",
    "titled.yaml": f"title: Mine\ntree: {NESTED}",
    "nested.json": json.dumps(NESTED),
    "anytree.json": json.dumps(node("root", NESTED)),
    "paths.csv": lines([("category", "path"), *PATHS]),
    "bare-paths.csv": lines(PATHS),
    "whole-paths.tsv": lines([(f"{path}/{name}".replace("/", " > "), name) for name, path in PATHS], "\t"),
    "edges.txt": lines(EDGES, " "),
    "reversed.txt": lines([edge[::-1] for edge in EDGES], " "),
    "headed.csv": lines([("child", "parent"), ("animal", ""), *(edge[::-1] for edge in EDGES)], ";"),
    "records.json": json.dumps([{"category": name, "path": path} for name, path in PATHS]),
    "edges.json": json.dumps([{"name": child, "parent": parent} for parent, child in EDGES]),
    "groups.yaml": lines(PATHS, ": "),
    "adjacent.json": json.dumps(
        {parent: [child for group, child in EDGES if group == parent] for parent, _ in EDGES}
    ),
    "ids.json": json.dumps(node("root", NESTED)).replace('"name"', '"id"'),
    "dotted.csv": lines([("category", "path"), *PATHS]).replace("/", "."),
    "backslashes.csv": lines(PATHS).replace("/", "\\"),
    "outline.txt": "animal\n  air\n    duck\n    goose\n  land\n    dog\nvehicle\n  air\n    jet",
    "bullets.md": "- animal\n\t- air\n\t\t- duck\n\t\t- goose\n\t- land\n\t\t- dog\n"
    "- vehicle\n\t- air\n\t\t- jet",
    "drawn.txt": ".\n├── animal\n│   ├── air\n│   │   ├── duck\n│   │   └── goose\n│   └── land\n"
    "│       └── dog\n└── vehicle\n    └── air\n        └── jet",
    "stepped.csv": "animal,,\n,air,\n,,duck\n,,goose\n,land,\n,,dog\nvehicle,,\n,air,\n,,jet",
    "ranks.csv": "name,images,level2,level1\nduck,9,birds,animal\ngoose,9,birds,animal\ndog,7,land,animal\n"
    "jet,7,air,vehicle",
    "numbered.csv": lines([("id", "parent_id", "name"), *NUMBERED]),
    "numbered.json": json.dumps([dict(zip(("key", "under", "text"), row, strict=True)) for row in NUMBERED]),
    "parents.json": json.dumps({child: {"parent": parent, "rank": "x"} for parent, child in EDGES}),
    "other-keys.json": json.dumps(node("root", NESTED))
    .replace('"name"', '"t"')
    .replace('"children"', '"sub"'),
    "plain-leaves.json": json.dumps(
        [
            {"title": top, "kinds": [{"title": group, "has": leaves} for group, leaves in rest.items()]}
            for top, rest in NESTED.items()
        ]
    ),
    "wrapped.json": json.dumps(
        {
            top: {"children": {group: {"children": leaves} for group, leaves in rest.items()}}
            for top, rest in NESTED.items()
        }
    ),
    "flat-children.json": json.dumps(
        [{"id": top, "children": [child for parent, child in EDGES if parent == top]} for top in dict(EDGES)]
    ),
    "merged.csv": "kind,group,category\nanimal,birds,duck\n,,goose\n,land,dog\nvehicle,air,jet",
    "levels.csv": "level1,level2,category\n" + lines([(*path.split("/"), name) for name, path in PATHS]),
    "floats.csv": lines(
        [
            ("id", "parent_id", "name"),
            *((number, parent and f"{parent}.0", name) for number, parent, name in NUMBERED),
        ]
    ),
    "status.csv": lines([("category", "path", "status"), *((*row, row[0][0]) for row in PATHS)]),
    "ancestors.json": json.dumps({name: path.split("/") for name, path in PATHS}),
    "lists.json": json.dumps([{"name": name, "path": path.split("/")} for name, path in PATHS]),
    "lists.csv": lines([("category", "path"), *((name, f'"{path.split("/")}"') for name, path in PATHS)]),
    "grandparents.csv": "name,parent,grandparent\nduck,birds,a\ngoose,birds,a\ndog,land,a\njet,air,v",
    "whole-lines.txt": lines([(*path.split("/"), name) for name, path in PATHS], " > "),
    "headings.md": "# animal\n## air\n- duck\n- goose\n## land\n- dog\n# vehicle\n## air\n- jet",
    "own-parent.txt": lines([("animal", "animal"), *EDGES], " "),
    "members.csv": lines([("category", "path"), *PATHS]).replace("air", "members"),
    "others.yaml": "animal: {air: [duck, goose], land: [dog], other: cow}\nvehicle: {air: [jet], other: car}",
    "named.nwk": "(((duck:1,goose:1)air,('dog')land)animal,((jet)air)vehicle);",
    "unnamed.txt": "(((duck,goose),(dog)),((jet)));\n",
    "supported.nwk": "(((duck,goose)100,(dog)100)100,((jet)100)100);",
}


def init(folder, *trees):
    """The output of `init` with the four categories and some trees, each a file's name and text."""
    paths = [write(folder / name, text) for name, text in trees]
    return run(
        "init",
        folder / "b",
        "--classes",
        write(folder / "c.txt", CLASSES),
        *(f"--taxonomy={path}" for path in paths),
    )


def distances(folder):
    """The distance between each two categories on the board that `init` made."""
    categories = np.arange(4)
    return BoardFolder(folder / "b").hierarchy.distances(categories[:, None], categories[None, :]).tolist()


@pytest.mark.parametrize("name", TREES)
def test_each_form_gives_the_same_distances(tmp_path, name):
    assert init(tmp_path, (name, TREES[name])).err == ""
    assert distances(tmp_path) == DISTANCES


def test_the_least_distance_of_two_trees_counts(tmp_path):
    init(
        tmp_path,
        ("a.json", TREES["nested.json"]),
        ("a.yaml", "x: {flying: [goose, jet], walking: [dog], swimming: [duck]}"),
    )
    assert distances(tmp_path) == [[0, 1, 2, 2], [1, 0, 2, 1], [2, 2, 0, 2], [2, 1, 2, 0]]


def test_a_category_may_be_a_group(tmp_path):
    init(tmp_path, ("edges.txt", "duck goose\nanimal duck\nanimal dog\nthing jet"))
    assert distances(tmp_path)[1] == [1, 0, 1.5, 2.5]


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("t.yaml", "a: [duck, gose, dog, jet]", "lacks 1 category: 'goose'. Is it misspelt as 'gose'?"),
        ("t.yaml", "a: [duck, goose, dog]\nb: [jet, duck]", "'duck' has two parents, 'a' and 'b'"),
        ("t.nwk", "((duck,goose),(dog,jet,duck));", "'duck' has two parents"),
        ("t.txt", lines([*EDGES, ("air", "birds")], " "), "line 9: 'birds' has two parents"),
        ("t.txt", lines([*EDGES, ("birds", "animal")], " "), "form a cycle"),
        (
            "t.txt",
            "a duck\na goose\nb a\nc b\na c\nc dog\nc jet",
            "'a' is its own ancestor: 'a', 'b', 'c' form",
        ),
        ("t.yaml", "a: [duck, goose]\nb: [dog]\na: [jet]", "line 3: 'a' is given twice"),
        (
            "t.csv",
            "category,group,kingdom\nduck,air,a\ngoose,air,a\ndog,land,a\njet,air,v",
            "does not nest with 'kingdom'",
        ),
        ("t.txt", CLASSES, "it is not a tree"),
        ("t.json", '{"version": 1, "stuff": {"x": [1, 2]}}', "names none of the categories"),
        ("t.yaml", "a:\n  - duck\n\t- goose", "line 3"),
    ],
)
def test_a_faulty_tree_is_refused(tmp_path, name, text, message):
    output = init(tmp_path, (name, text))
    assert (output.status, (tmp_path / "b").exists()) == (2, False)
    assert f"{name}: " in output.err
    assert message in output.err


def test_a_board_may_set_its_own_costs_and_correct_a_tree(tmp_path):
    board = fixed_board(
        tmp_path, CLASSES.split(), taxonomies=[write(tmp_path / "t.json", TREES["nested.json"])]
    )
    board.submit(["goose", "dog", "dog", "duck"], name="m")
    assert board.score().results[0].hierarchical_similarity == approx(1 - (0.5 + 1 + 2) / 4)
    settings = board.path / "board.yaml"
    write(settings, settings.read_text().replace("    2: 1\n    3: 2", "    5: 4.5"))
    assert Board(board.path).score().results[0].hierarchical_similarity == approx(1 - (0.5 + 1.5 + 2.5) / 4)
    write(board.path / "taxonomies" / "t.yaml", "all: [duck, goose, dog, jet]")
    assert board.score().results[0].mistake_severity == approx(0.5)
    write(board.path / "taxonomies" / "t.yaml", "all: [duck, goose, dog]")
    assert "t.yaml: the tree lacks 1 category: 'jet'" in refused(board.path, "score")


def test_groups_get_readable_names_and_keep_their_distances(tmp_path):
    names = write(tmp_path / "names.txt", "birds\tBeasts\nland\tBeasts\nvehicle\tThings that go\nduck\tx")
    tree = write(tmp_path / "t.txt", TREES["edges.txt"])
    Board.init(tmp_path / "b", classes=CLASSES.split(), taxonomies=tree, group_names=names)
    assert distances(tmp_path) == DISTANCES
    assert BoardFolder(tmp_path / "b").hierarchy.trees[0].paths[2:] == [
        ("animal", "Beasts (land)", "dog"),
        ("Things that go", "air", "jet"),
    ]
    with pytest.raises(TaxoboardError, match="names none of the groups"):
        Board.init(tmp_path / "c", classes=CLASSES.split(), taxonomies=tree, group_names={"x": "y"})


def test_groups_may_be_numbered_as_the_categories_are(tmp_path):
    tree = write(tmp_path / "t.csv", "category,group\n0,0\n1,0\n2,1\n3,1")
    Board.init(tmp_path / "b", classes=range(4), taxonomies=tree)
    assert distances(tmp_path)[0] == [0, 1, 2, 2]


def test_a_tree_with_no_groups_draws_a_warning(tmp_path):
    assert "no groups" in init(tmp_path, ("t.yaml", "all: [duck, goose, dog, jet]")).err
