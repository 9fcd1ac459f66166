"use strict";
// The trees: drawn, and as lists to open or search; a pair's distance; the best and worst branches; the costs.

const MOST_FOUND = 200;

/** With no zeros at its end. */
const costText = (cost) => String(Number(Format.fixed(cost)));

/** The nodes that a search finds or a link seeks, and those on the way to them. */
function wayIn(tree, matches) {
  const isSearch = Boolean(View.get("q")?.trim());
  const isSought = ({ key }) => key === View.get("at");
  const isMatch = ({ name, code, category }) => matches(code ?? name, Data.board.ids[category] ?? "");
  const all = tree.nodes.slice(1).filter(isSearch ? isMatch : isSought);
  const found = new Set(all.slice(0, MOST_FOUND));
  const above = new Set([...found].flatMap((node) => node.lineage.slice(0, -1)));
  return { isSearch, count: all.length, found, above };
}

function showTree(tree, recalls, matches) {
  const { isSearch, count, found, above } = wayIn(tree, matches);
  const figures = (node) =>
    element(
      "span",
      { className: "figures" },
      Branches.row(tree, node, recalls).recalls.map((value) => tinted(value, Format.percent(value, 0))),
    );
  const isFound = (...nodes) => nodes.some((node) => found.has(node));
  const classOf = (...nodes) => (isFound(...nodes) ? (isSearch ? "found" : "found sought") : "");

  function leaf(node) {
    const own = figures({ start: node.start, end: node.start + 1 });
    return element(
      "li",
      { className: classOf(node) },
      element("div", { className: "leaf" }, categoryLink(node.category), own),
    );
  }

  /** A chain of only children is one line. */
  function group(top, depth, startsOpen) {
    const node = Tree.fork(top);
    const chain = node.lineage.slice(top.lineage.length - 1);
    const named = chain.filter((each) => each === node || found.has(each) || (each === top && !top.code));
    const size = element("small", {}, `(${Tree.size(node)}${node.code ? ` in ${node.code}` : ""})`);
    const summary = [named.map((each) => each.name).join(" › "), " ", size, figures(node)];
    function content() {
      const inner = list(node.children, depth + 1, isSearch && !isFound(...node.lineage));
      if (node.category !== null) inner.prepend(leaf(node));
      return inner;
    }
    const isOpen = startsOpen || above.has(node) || (!isSearch && isFound(...chain));
    return element("li", { className: classOf(...chain) }, disclosure(node.key, summary, content, isOpen));
  }

  function list(nodes, depth, isFiltered) {
    const shown = nodes.filter((node) => !isFiltered || found.has(node) || above.has(node));
    const startsOpen = !depth && !isSearch && nodes.length <= 4;
    const lines = element(
      "ul",
      {},
      shown.map((node) => (node.children.length ? group(node, depth, startsOpen) : leaf(node))),
    );
    lines.style.setProperty("--depth", depth);
    return lines;
  }

  const tops = tree.top.category === null ? tree.top.children : tree.root.children;
  const told = count
    ? `${Format.count(count, "match", "matches")}${count > MOST_FOUND ? `; the first ${MOST_FOUND} are shown` : ""}. Enter goes to the first.`
    : "Nothing matches.";
  byId(`tree-${tree.index}`).style.setProperty("--figures", recalls.length);
  byId(`tree-${tree.index}`).replaceChildren(
    element("p", { className: "note" }, isSearch ? told : ""),
    list(tops, 0, isSearch),
  );
}

function showBranches(chosen, recalls) {
  const rows = Branches.chosen(recalls);
  const accuracy = ({ result }, side) => ({
    title: result ? Methods.signed(result) : "Mean",
    number: true,
    show: (row) => tinted(row.recalls[side], Format.percent(row.recalls[side], 1)),
  });
  for (const [id, sign] of Object.entries({ best: -1, worst: 1 })) {
    showTable(byId(id), {
      label: `The ${id} branches`,
      columns: [Branches.nameColumn, ...chosen.map(accuracy), Branches.sizeColumn],
      rows: rows.toSorted((a, b) => sign * (a.recalls[0] - b.recalls[0])),
      page: 5,
      note: Methods.key(chosen.map(({ result }) => result)),
      empty: "There is no group of several categories.",
    });
  }
}

/** The branch in which two categories meet. Its link opens that in the drawn tree, and keeps the pair. */
function meeting(tree, truth, answer) {
  const node = tree.lineages[truth].findLast((step) => tree.lineages[answer].includes(step));
  const opening = Trees.all.length > 1 ? `In ${tree.title}, they meet at ` : "They meet at ";
  if (!node || tree.depthOf(node) <= 0) return element("p", {}, opening, "the top.");
  const href = View.link("taxonomies", {
    zoom: node.key,
    truth: View.get("truth"),
    answer: View.get("answer"),
  });
  return element("p", {}, opening, element("a", { href }, node.name), ".");
}

/** Where two categories meet in each tree, and what it costs to take one for the other. */
function showPair() {
  const [truth, answer] = [chooseCategory("truth"), chooseCategory("answer")];
  if (truth < 0 || answer < 0) return byId("pair").replaceChildren();
  const tiles = element("dl", { className: "tiles" });
  showTiles(tiles, [
    ["Distance", String(Trees.edgesBetween(truth, answer) / 2)],
    ["Cost", costText(Trees.cost(truth, answer))],
  ]);
  const meetings = truth === answer ? [] : Trees.all.map((tree) => meeting(tree, truth, answer));
  byId("pair").replaceChildren(tiles, ...meetings);
}

/** The first method's best and worst branch of the tree that is drawn, among those of a telling size. */
function showFinding(tree, [name], [recalls]) {
  const size = Data.board.ids.length;
  const all = tree.branches();
  const telling = all.filter((node) => Tree.size(node) >= size / 25 && Tree.size(node) <= size / 2);
  const candidates = telling.length > 1 ? telling : all;
  const rows = (recalls ? candidates : [])
    .map((node) => Branches.row(tree, node, [recalls]))
    .filter((row) => row.common)
    .sort((a, b) => b.recalls[0] - a.recalls[0]);
  if (rows.length < 2)
    return Page.say(
      `${tree.title} puts the ${Format.categories(size)} in ${Format.count(all.length, "branch", "branches")}.`,
    );
  const branch = ({ node, recalls }) => [Trees.link(node), ` (${Format.percent(recalls[0], 0)})`];
  const least = rows.reduce((fewest, { node }) => Math.min(fewest, Tree.size(node)), size);
  Page.say(
    `For ${name}, the easiest branch of ${least} or more categories is `,
    branch(rows[0]),
    ", and the hardest is ",
    branch(rows.at(-1)),
    ".",
  );
}

/** The names and the recalls of the chosen methods, if the site has any. */
async function showMethods() {
  const experiment = View.experiment();
  if (experiment < 0 || Data.board.overallOnly) return { names: [], recalls: [] };
  const [results, all] = await Promise.all([Data.results(experiment), Data.recalls(experiment)]);
  const chosen = Methods.choose(results);
  const recalls = chosen.map(({ place }) => all[place] ?? meanRecalls(results, all));
  Page.entitle(chosen.map(({ name }) => name).join(" and "));
  showBranches(chosen, recalls);
  return { names: chosen.map(({ name }) => name), recalls };
}

Page.start(async () => {
  const { names, recalls } = await showMethods();
  showFinding(Icicle.draw(recalls, names), names, recalls);
  showPair();
  const matches = searchFilter(byId("search"), { at: null, shut: null });
  byId("search").onkeydown = (event) => {
    if (event.key !== "Enter") return;
    event.preventDefault();
    document.querySelector(".found :is(summary, a)")?.focus();
  };
  for (const tree of Trees.all) showTree(tree, recalls, matches);
  HeatMap.draw("hierarchical", {
    values: Blocks.hierarchicalCosts,
    number: costText,
    describe: (cost, isPair) => `${isPair ? "" : "mean "}cost ${Format.fixed(cost)}`,
    scale: "Cost",
    axes: ["True", "Predicted"],
    highest: Math.max(1, Trees.cost(0, -1)),
  });
});
