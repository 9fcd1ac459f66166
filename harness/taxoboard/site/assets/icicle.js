"use strict";
// A tree drawn from left to right, a few levels at a time, with each branch coloured by its accuracy.

const Icicle = (() => {
  const HEIGHT = 520;
  const COLUMN_WIDTH = 190;
  /** The branches of the first column are at least so tall, to be named and tapped. */
  const LEAST_HEIGHT = 28;
  /** A lower cell has no room for its name, and a tap on it opens the branch that holds it. */
  const NAMED_HEIGHT = 17;
  let focusedKey = null;

  const { size } = Tree;
  const isNamed = (cell) => cell.height >= NAMED_HEIGHT;
  const dominates = (part, node) => size(node) > 50 && size(part) > 0.85 * size(node);

  /**
   * A chain of only children counts as one step, and a part that holds nearly all gives way to its own parts.
   * A category that is a parent is also one of its own parts.
   */
  function partsOf(node) {
    const parts = node.children
      .map(Tree.fork)
      .flatMap((part) => (dominates(part, node) ? partsOf(part) : [part]));
    if (node.category === null || !parts.length) return parts;
    return [{ ...node, key: `${node.key}-own`, children: [], end: node.start + 1 }, ...parts];
  }

  const levelsBelow = (node) => Math.max(0, ...partsOf(node).map((part) => 1 + levelsBelow(part)));

  /** The cells below a node, each with its `column`, `top`, `height` and `parent`, column by column. */
  function layOut(zoomed, columns) {
    const cells = [];
    let top = 0;
    const height = Math.min(HEIGHT, 2 * LEAST_HEIGHT * size(zoomed));
    for (const node of partsOf(zoomed)) {
      const cell = {
        node,
        column: 0,
        top,
        height: Math.max(LEAST_HEIGHT, (height * size(node)) / size(zoomed)),
      };
      cells.push(cell);
      top += cell.height;
    }
    for (const parent of cells) {
      if (parent.column + 1 === columns || parent.height < 3) continue;
      const perCategory = parent.height / size(parent.node);
      for (const node of partsOf(parent.node)) {
        const below = perCategory * (node.start - parent.node.start);
        cells.push({
          node,
          parent,
          column: parent.column + 1,
          top: parent.top + below,
          height: perCategory * size(node),
        });
      }
    }
    return { cells, height: top };
  }

  /** One method's accuracy or the difference of two, and how to colour and word it. */
  function scaleOf(cells, names) {
    const values = cells.map((cell) => cell.value).filter((value) => !Number.isNaN(value));
    if (!values.length) return { words: "", text: () => "", strength: () => 0 };
    const [lowest, highest] = [Math.min(...values), Math.max(...values)];
    if (names.length === 1)
      return {
        words: `The colour is the accuracy of ${names[0]}, from ${Format.percent(lowest, 0)} (none) to ${Format.percent(highest, 0)} (full).`,
        text: (value) => Format.percent(value, 0),
        strength: (value) => (highest > lowest ? (value - lowest) / (highest - lowest) : 1),
      };
    const reach = Math.max(-lowest, highest, Data.board.tie);
    return {
      words: `Blue is where ${names[0]} is the more accurate, and orange where ${names[1]} is, by up to ${Format.points(reach, 0)} points.`,
      text: (value) => Format.signed(value, 0).replace("-", "−"),
      strength: (value) => Math.abs(value) / reach,
    };
  }

  function describe({ node, recalls }, names) {
    const figures = recalls.map((recall, side) => `${names[side]} ${Format.percent(recall, 1)}`);
    const name = node.children.length
      ? `${node.name} (${Format.categories(size(node))})`
      : categoryLink(node.category);
    const line = element("span", {}, name, figures.length ? `: ${figures.join(", ")}` : "");
    byId("icicle-readout").replaceChildren(line);
  }

  function zoomTo(node, focus) {
    focusedKey = focus?.key ?? null;
    View.set({ zoom: node.key });
  }

  /** The cell that an arrow key leads to, if any. */
  function neighbour(cell, key, named) {
    const column = named.filter((other) => other.column === cell.column);
    return {
      ArrowUp: column[column.indexOf(cell) - 1],
      ArrowDown: column[column.indexOf(cell) + 1],
      ArrowLeft: cell.parent,
      ArrowRight: named.find((other) => other.parent === cell),
    }[key];
  }

  function makeElement(cell, columns, scale) {
    const { node, value, column, top, height } = cell;
    const content = [element("span", {}, node.name), element("small", {}, scale.text(value))];
    const made = isNamed(cell)
      ? element("button", { type: "button", tabIndex: -1 }, content)
      : element("div");
    made.classList.toggle("branch", node.children.length > 0);
    made.classList.toggle("behind", value < 0);
    made.classList.toggle("thin", height < 6);
    const span = node.children.length ? 1 : columns - column;
    const [left, width] = [column, span].map((count) => `${(100 * count) / columns}%`);
    Object.assign(made.style, { left, width, top: `${top}px`, height: `${height}px` });
    const strength = Number.isNaN(value) ? 0 : scale.strength(value);
    made.style.setProperty("--strength", Math.min(1, Math.max(0, strength)));
    return made;
  }

  function listen(cells, zoomed, above, names) {
    const named = cells.filter(isNamed);
    for (const cell of cells) {
      cell.element.onpointerenter = () => describe(cell, names);
      cell.element.onfocus = () => {
        for (const other of named) other.element.tabIndex = other === cell ? 0 : -1;
        describe(cell, names);
      };
      cell.element.onclick = () => {
        const { node } = isNamed(cell) ? cell : cell.parent;
        if (node.children.length) zoomTo(node, isNamed(cell) ? partsOf(node)[0] : cell.node);
        else describe(cell, names);
      };
      cell.element.onkeydown = (event) => {
        const goesUp = event.key === "Escape" || (event.key === "ArrowLeft" && !cell.parent);
        if (!goesUp && !event.key.startsWith("Arrow")) return;
        event.preventDefault();
        if (goesUp && above) zoomTo(above, zoomed);
        else neighbour(cell, event.key, named)?.element.focus();
      };
    }
    const focused = named.find((cell) => cell.node.key === focusedKey);
    (focused ?? named[0]).element.tabIndex = 0;
    focused?.element.focus();
    focusedKey = null;
  }

  function showWayUp(tree, way) {
    const steps = way.map((node, place) => {
      const name = place ? node.name : tree.title;
      if (place === way.length - 1) return element("b", {}, name);
      return pushButton(name, () => zoomTo(node, way[place + 1]));
    });
    byId("zooms").replaceChildren(...joined(steps, " › "));
  }

  /** Fill the menu, and return the `tree` that the view chooses and the branch of it that is `zoomed`. */
  function chooseBranch() {
    const isAsked = (node) => node.key === View.get("zoom");
    const tree = Trees.all.find(({ nodes }) => nodes.some(isAsked)) ?? Trees.first;
    const choices = Trees.all.map(({ index, title }) => [index, title]);
    fillMenu(byId("drawn"), choices, tree.index);
    byId("drawn").onchange = ({ target }) => View.set({ zoom: Trees.all[target.value].top.key });
    byId("drawn").parentElement.hidden = Trees.all.length < 2;

    const asked = tree.nodes.find(isAsked);
    const isBranch = asked?.children.length && tree.depthOf(asked) > 0;
    return { tree, zoomed: isBranch ? Tree.fork(asked) : tree.top };
  }

  /** Draw the tree that the view chooses, and return it. `recalls` are of the methods called `names`: up to two. */
  function draw(recalls, names) {
    const { tree, zoomed } = chooseBranch();
    const way = zoomed === tree.top ? [zoomed] : [tree.top, ...tree.forksAbove(zoomed), zoomed];
    showWayUp(tree, way);

    const host = byId("icicle");
    const columns = Math.min(levelsBelow(zoomed), Math.max(2, Math.floor(host.clientWidth / COLUMN_WIDTH)));
    const { cells, height } = layOut(zoomed, columns);
    for (const cell of cells) {
      cell.recalls = Branches.row(tree, cell.node, recalls).recalls;
      cell.value = recalls.length ? cell.recalls[0] - (cell.recalls[1] ?? 0) : NaN;
    }
    // A tiny branch has extreme figures by chance, and would leave the large ones pale.
    const large = cells.filter(({ node, value }) => size(node) >= size(zoomed) / 50 && !Number.isNaN(value));
    const scale = scaleOf(large.length > 1 ? large : cells, names);
    for (const cell of cells) cell.element = makeElement(cell, columns, scale);
    host.style.height = `${height}px`;
    host.replaceChildren(...cells.map((cell) => cell.element));
    byId("icicle-scale").textContent = scale.words;
    byId("icicle-readout").replaceChildren();
    listen(cells, zoomed, way.at(-2), names);
    return tree;
  }

  return { draw };
})();
