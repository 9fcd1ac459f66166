"use strict";
// The trees, opened a group at a time, and the cost matrices.

/** Which groups a visitor has opened or closed, kept across a change of method. */
const opened = new Map();

function showNodes(tree, nodes, recalls, open) {
  const accuracy = (categories) => {
    const value = recalls && mean(categories.map((category) => recalls[category]));
    return recalls && tinted(value, Format.percent(value, 0));
  };
  const leaf = (category) =>
    element("li", { className: "leaf" }, categoryLink(category, View.get("m")), accuracy([category]));

  function group(top) {
    const node = Tree.fork(top);
    const name =
      node === top || top.code
        ? node.name
        : `${top.name} › ${top.children[0] === node ? "" : "… › "}${node.name}`;
    const summary = element(
      "summary",
      {},
      name,
      " ",
      element("small", {}, `(${node.end - node.start}${node.code ? ` in ${node.code}` : ""})`),
      accuracy(tree.members(node)),
    );
    const details = element("details", { open: opened.get(top) ?? open }, summary);
    const fill = () => {
      if (!details.open || details.children.length > 1) return;
      const list = showNodes(tree, node.children, recalls, false);
      if (node.category !== null) list.prepend(leaf(node.category));
      details.append(list);
    };
    details.ontoggle = () => {
      opened.set(top, details.open);
      fill();
    };
    fill();
    return element("li", {}, details);
  }

  return element(
    "ul",
    {},
    nodes.map((node) => (node.children.length ? group(node) : leaf(node.category))),
  );
}

async function chosenRecalls() {
  const experiment = View.experiment();
  if (experiment < 0 || Data.board.overallOnly) return null;
  const [results, recalls] = await Promise.all([Data.results(experiment), Data.recalls(experiment)]);
  return (
    recalls[chooseMethod("m", results, { withMean: results.length > 1 })] ?? meanRecalls(results, recalls)
  );
}

View.start(async () => {
  if (!Trees.all.length) return;
  const recalls = await chosenRecalls();
  Trees.all.forEach((tree, index) => {
    const tops = Tree.fork(tree.root).category === null ? Tree.fork(tree.root).children : tree.root.children;
    byId(`tree-${index}`).replaceChildren(showNodes(tree, tops, recalls, tops.length <= 4));
  });

  const costs = {
    format: (cost) => `Cost ${Format.fixed(cost)}`,
    scale: "Cost",
    axes: ["Predicted", "True"],
    blocks: "A cell is the mean cost between up to twelve categories of each of two groups.",
    linear: true,
    highest: Math.max(1, Trees.cost(0, -1)),
  };
  await HeatMap.draw("ordinary", { ...costs, values: HeatMap.fromFunction((a, b) => Number(a !== b)) });
  await HeatMap.draw("hierarchical", { ...costs, values: HeatMap.fromFunction((a, b) => Trees.cost(a, b)) });
});
