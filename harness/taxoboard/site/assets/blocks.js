"use strict";
// The rows and columns of a heat map, and its values. A block is a range of the first tree's order:
// one category or, where they are too many to name, a branch or several.

const Blocks = (() => {
  const { size } = Tree;
  const members = (block) => Trees.first.members(block);
  const text = ({ start, end }) => `${start}-${end}`;

  function parse(written) {
    const [start, end] = (written ?? "").split("-").map((part) => parseInt(part, 10));
    return start >= 0 && start < end && end <= Data.board.ids.length ? { start, end } : null;
  }

  function ofCategory(category) {
    const start = Trees.first.places[category];
    return { name: Data.board.labels[category], start, end: start + 1 };
  }

  /** Two neighbours as one block, which is named after the largest branch in it. */
  function join(left, right) {
    const { largest } = size(left.largest) >= size(right.largest) ? left : right;
    const name = largest.name.endsWith("…") ? largest.name : `${largest.name} etc.`;
    return { name, largest, parent: left.parent, start: left.start, end: right.end };
  }

  /** Cut a range into about `wanted` blocks: whole branches, with small ones joined. */
  function ofBranches(range, wanted) {
    const target = Math.ceil(size(range) / wanted);
    const blocks = [];
    function add(part, parent) {
      const block = { ...part, largest: part, parent };
      const fitsLast = blocks.at(-1)?.parent === parent && block.end - blocks.at(-1).start <= target;
      blocks.push(fitsLast ? join(blocks.pop(), block) : block);
    }
    (function cut(node, parent) {
      const { start, end } = node;
      if (end <= range.start || start >= range.end) return;
      if (start >= range.start && end <= range.end && parent && size(node) <= 2 * target) {
        const fork = Tree.fork(node);
        return add(
          size(node) > 1 ? { name: fork.label, node: fork, start, end } : ofCategory(members(node)[0]),
          parent,
        );
      }
      if (node.category !== null && start >= range.start) add(ofCategory(node.category), node);
      for (const child of node.children) cut(child, node);
    })(Trees.first.root, null);

    // A deep tree leaves many slivers between its branches.
    while (blocks.length > 1.25 * wanted) {
      const sizes = blocks.slice(1).map((block, index) => block.end - blocks[index].start);
      const index = sizes.indexOf(Math.min(...sizes));
      blocks.splice(index, 2, join(blocks[index], blocks[index + 1]));
    }
    return blocks;
  }

  /**
   * With no tree, neighbours have nothing in common. So these are `wanted` single categories: any that are
   * `sought`, those that are confused with them, and then the most confused pairs of all.
   */
  function mostConfused(confusions, wanted, sought) {
    const pairs = [];
    confusions.forEachPair((a, b, value) =>
      pairs.push({ a, b, value, isNear: sought.includes(a) || sought.includes(b) }),
    );
    pairs.sort((first, second) => second.isNear - first.isNear || second.value - first.value);
    const inOrder = [
      ...sought,
      ...pairs.slice(0, wanted ** 2).flatMap(({ a, b }) => [a, b]),
      ...Data.board.ids.keys(),
    ];
    return [...new Set(inOrder)].slice(0, wanted).map(ofCategory);
  }

  /** For each category, its block, or −1 outside them all. */
  function indexOf(blocks) {
    const index = new Int32Array(Data.board.ids.length).fill(-1);
    blocks.forEach((block, place) => members(block).forEach((category) => (index[category] = place)));
    return index;
  }

  /** Values from sparse cells: `combine(soFar, value)` folds each into its block. */
  function fold(rows, columns, forEach, combine) {
    const [rowOf, columnOf] = [indexOf(rows), indexOf(columns)];
    const values = rows.map(() => columns.map(() => 0));
    forEach((a, b, value) => {
      if (rowOf[a] >= 0 && columnOf[b] >= 0)
        values[rowOf[a]][columnOf[b]] = combine(values[rowOf[a]][columnOf[b]], value);
    });
    return values;
  }

  /** The share of a row's items that went to a column, over its answered categories; NaN if it has none. */
  function shares(confusions, rows, columns) {
    const sums = fold(
      rows,
      columns,
      (visit) => confusions.forEach(visit),
      (sum, rate) => sum + rate,
    );
    return sums.map((row, index) => {
      const answered = members(rows[index]).filter((category) => confusions.isAnswered(category)).length;
      return row.map((sum) => sum / answered);
    });
  }

  /** NaN for a category with itself. */
  function highestClassSims(confusions, rows, columns) {
    const bothWays = (visit) =>
      confusions.forEachPair((a, b, value) => {
        visit(a, b, value);
        visit(b, a, value);
      });
    const isItself = (a, b) => size(a) === 1 && text(a) === text(b);
    return fold(rows, columns, bothWays, Math.max).map((row, i) =>
      row.map((value, j) => (isItself(rows[i], columns[j]) ? NaN : value)),
    );
  }

  /** Means over every pair from two blocks. */
  function hierarchicalCosts(rows, columns) {
    const costsOf = Trees.costsWith(columns.flatMap(members));
    const columnAt = Int32Array.from(columns.flatMap((column, index) => Array(size(column)).fill(index)));
    return rows.map((row) => {
      const sums = new Float64Array(columns.length);
      for (const category of members(row)) {
        const costs = costsOf(category);
        for (let i = 0; i < costs.length; i++) sums[columnAt[i]] += costs[i];
      }
      return columns.map((column, index) => sums[index] / (size(row) * size(column)));
    });
  }

  return {
    size,
    members,
    text,
    parse,
    ofCategory,
    ofBranches,
    mostConfused,
    shares,
    highestClassSims,
    hierarchicalCosts,
  };
})();
