"use strict";
// The trees' groups as rows of a table, with menus that choose a tree and a depth.

const Branches = {
  /** Those that the menus choose, each with its `recalls` by some methods, on the categories that all answered. */
  chosen(recalls) {
    const titles = Trees.all.map((tree) => tree.title);
    const numbers = titles.map((_, index) => String(index + 1));
    const place = chooseName("tree", numbers, { any: "all trees", texts: titles });
    const trees = place < 0 ? Trees.all : [Trees.all[place]];
    byId("tree").parentElement.hidden = titles.length < 2;
    const deepest = Math.max(
      0,
      ...trees.flatMap((tree) => tree.branches().map((node) => tree.depthOf(node))),
    );
    const depths = Array.from({ length: deepest }, (_, index) => String(index + 1));
    const depth = chooseName("depth", depths, { any: "any" }) + 1;
    return trees
      .flatMap((tree) => tree.branches(depth).map((node) => this.row(tree, node, recalls)))
      .filter((row) => row.common);
  },

  row(tree, node, recalls) {
    const common = tree
      .members(node)
      .filter((category) => recalls.every((own) => !Number.isNaN(own[category])));
    return {
      tree,
      node,
      common: common.length,
      recalls: recalls.map((own) => mean(common.map((category) => own[category]))),
    };
  },

  nameColumn: {
    title: "Branch",
    value: ({ node }) => node.name,
    show({ tree, node }) {
      const above = tree
        .forksAbove(node)
        .slice(-2)
        .map((each) => each.name)
        .join(" › ");
      const where = [above && `in ${above}`, Trees.all.length > 1 && tree.title].filter(Boolean).join(" · ");
      return [Trees.link(node), element("small", { className: "below" }, where)];
    },
  },

  sizeColumn: {
    title: "Categories",
    number: true,
    value: ({ node }) => Tree.size(node),
    show: ({ node, common }) =>
      common < Tree.size(node) ? `${common} of ${Tree.size(node)}` : String(common),
  },
};
