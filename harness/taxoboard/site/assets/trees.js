"use strict";
// The board's trees: their order of categories, their branches, and the costs that follow from them.

class Tree {
  /**
   * A node is { name, code, category, children, lineage, key, start, end }. Its categories are
   * order[start] to order[end - 1], and its lineage runs from a top-level group down to itself.
   */
  constructor({ title, root }, index) {
    Object.assign(this, { title, index, order: [], nodes: [] });
    /** For each category, its node's lineage. */
    this.lineages = [];
    this.root = this.#grow(root, null);
    /** The first fork. Depths count from here, as they do for `compare --depth`. */
    this.top = Tree.fork(this.root);
    this.places = new Int32Array(this.order.length);
    this.order.forEach((category, place) => (this.places[category] = place));
    this.#tellApart();
  }

  #grow(given, above) {
    const { name, category, children } =
      typeof given === "number" ? { category: given, children: [] } : given;
    const node = {
      name: category === null ? name : Data.board.labels[category],
      category,
      key: `${this.index}-${this.nodes.length}`,
      start: this.order.length,
    };
    node.lineage = above ? [...above, node] : [];
    this.nodes.push(node);
    if (category !== null) {
      this.order.push(category);
      this.lineages[category] = node.lineage;
    }
    node.children = children.map((child) => this.#grow(child, node.lineage));
    node.end = this.order.length;
    // A group called n02084071 or "group 3" is better known by two of its members.
    if (category === null && /^([a-z]?|(sub)?group ?)\d*$/.test(name)) {
      const examples = new Set(
        [node.start, (node.start + node.end) >> 1].map((place) => Data.board.labels[this.order[place]]),
      );
      Object.assign(node, { code: name, name: `${[...examples].join(", ")} …` });
    }
    return node;
  }

  /** A node's `label` is its name, with its parent's if it is a group and another node has that name too. */
  #tellApart() {
    for (const namesakes of Map.groupBy(this.nodes, (node) => node.name).values()) {
      for (const node of namesakes) {
        const parent = namesakes.length > 1 && node.category === null && !node.code && node.lineage.at(-2);
        node.label = parent ? `${node.name} in ${parent.name}` : node.name;
      }
    }
  }

  members(node) {
    return this.order.slice(node.start, node.end);
  }

  /** How many categories lie in a node, or in any other range of a tree's order. */
  static size({ start, end }) {
    return end - start;
  }

  /** Where a chain of only children ends. */
  static fork(node) {
    while (node.category === null && node.children.length === 1 && node.children[0].children.length)
      node = node.children[0];
    return node;
  }

  depthOf(node) {
    return node.lineage.length - this.top.lineage.length;
  }

  /** The groups of several categories at a depth, or at any; then a chain of only children counts once. */
  branches(depth = null) {
    const isWanted = (node) =>
      depth ? this.depthOf(node) === depth : this.depthOf(node) > 0 && Tree.fork(node) === node;
    return this.nodes.filter((node) => Tree.size(node) > 1 && isWanted(node));
  }

  /** The groups above a node at which the tree forks, from the top down. */
  forksAbove(node) {
    return node.lineage.slice(this.top.lineage.length, -1).filter((each) => Tree.fork(each) === each);
  }

  edgesBetween(a, b) {
    const [first, second] = [this.lineages[a], this.lineages[b]];
    let shared = 0;
    while (shared < first.length && first[shared] === second[shared]) shared += 1;
    return a === b ? 0 : Math.max(2, first.length + second.length - 2 * shared);
  }
}

const Trees = {
  get all() {
    return (this.built ??= Data.board.trees.map((tree, index) => new Tree(tree, index)));
  },

  /** The tree that orders matrices. A board with none has all of its categories under one root. */
  get first() {
    if (this.all.length) return this.all[0];
    return (this.flat ??= new Tree({ root: { category: null, children: [...Data.board.ids.keys()] } }));
  },

  /** To a group's place on the page of trees. */
  link: (node, text = node.name) => element("a", { href: View.link("taxonomies", { at: node.key }) }, text),

  /** Twice the distance of two categories. */
  edgesBetween(a, b) {
    return this.all.reduce((least, tree) => Math.min(least, tree.edgesBetween(a, b)), Infinity);
  },

  /** A negative answer is none at all, which costs the most. With no tree, every mistake costs 1. */
  cost(truth, answer) {
    const { costByEdges } = Data.board;
    if (!costByEdges) return Number(truth !== answer);
    return answer < 0 ? costByEdges.at(-1) : costByEdges[this.edgesBetween(truth, answer)];
  },

  /** A function from a category to its cost with each of some `others`, far quicker than pair by pair. */
  costsWith(others) {
    const shared = new Int16Array(Data.board.ids.length);
    const [edges, costs] = [new Int16Array(others.length), new Float64Array(others.length)];
    const prices = Float64Array.from(Data.board.costByEdges);
    const trees = this.all.map((tree) => ({
      lineages: tree.lineages,
      places: Int32Array.from(others, (other) => tree.places[other]),
      depths: Int16Array.from(others, (other) => tree.lineages[other].length),
    }));
    return (category) => {
      edges.fill(2 ** 15 - 1);
      for (const { lineages, places, depths } of trees) {
        const depth = lineages[category].length;
        shared.fill(0);
        lineages[category].forEach((node, above) => shared.fill(above + 1, node.start, node.end));
        for (let i = 0; i < edges.length; i++)
          edges[i] = Math.min(edges[i], depth + depths[i] - 2 * shared[places[i]]);
      }
      for (let i = 0; i < edges.length; i++) costs[i] = edges[i] && prices[Math.max(2, edges[i])];
      return costs;
    };
  },
};
