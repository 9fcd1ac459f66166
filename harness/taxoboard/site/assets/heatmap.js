"use strict";
// A categories × categories heat map in the first tree's order. Where the categories are too many to
// name, it shows branches instead, and a click opens a pair of them.

const HeatMap = (() => {
  const PIXELS_PER_CATEGORY = 9;
  const PIXELS_PER_BRANCH = 22;

  function chosenRange(key) {
    const size = Data.board.ids.length;
    const [start, end] = (View.get(key) ?? "").split("-").map((part) => parseInt(part, 10));
    return start >= 0 && start < end && end <= size ? { start, end } : { start: 0, end: size };
  }

  /** Cut a range of the tree's order into about `wanted` blocks: whole branches, with small ones joined. */
  function branchesOf(range, wanted) {
    const target = Math.ceil((range.end - range.start) / wanted);
    const blocks = [];
    function add({ name, start, end }, parent) {
      const last = blocks.at(-1);
      if (last?.parent === parent && end - last.start <= target)
        Object.assign(last, { end, name: `${last.first} … ${name}`.replace(/ … … .*/, " …") });
      else blocks.push({ name, first: name, start, end, parent });
    }
    (function cut(node, parent) {
      if (node.end <= range.start || node.start >= range.end) return;
      const inside = node.start >= range.start && node.end <= range.end;
      if (inside && parent && node.end - node.start <= 2 * target) return add(Tree.fork(node), parent);
      if (node.category !== null && node.start >= range.start) add({ ...node, end: node.start + 1 }, node);
      for (const child of node.children) cut(child, node);
    })(Trees.first.root, null);
    // A deep tree leaves many slivers between its branches.
    while (blocks.length > 1.25 * wanted) {
      const sizes = blocks.slice(1).map((block, index) => block.end - blocks[index].start);
      const index = sizes.indexOf(Math.min(...sizes));
      const [left, right] = blocks.slice(index, index + 2);
      const larger = left.end - left.start >= right.end - right.start ? left : right;
      blocks.splice(index, 2, {
        first: larger.first,
        name: larger.first.endsWith("…") ? larger.first : `${larger.first} and others`,
        start: left.start,
        end: right.end,
      });
    }
    return blocks;
  }

  function blocksOf(range, pixels) {
    if (range.end - range.start > pixels / PIXELS_PER_CATEGORY)
      return branchesOf(range, Math.max(6, Math.floor(pixels / PIXELS_PER_BRANCH)));
    return Trees.first.members(range).map((category, index) => ({
      name: Data.board.labels[category],
      start: range.start + index,
      end: range.start + index + 1,
    }));
  }

  /** For each category, its block, or −1 outside them all. */
  function blockIndex(blocks) {
    const index = new Int32Array(Data.board.ids.length).fill(-1);
    blocks.forEach((block, place) =>
      Trees.first.members(block).forEach((category) => (index[category] = place)),
    );
    return index;
  }

  /** Values from sparse cells: `combine(sofar, value, rowBlock)` folds each into its block. */
  const fromCells = (forEach, combine) => (rows, columns) => {
    const [rowOf, columnOf] = [blockIndex(rows), blockIndex(columns)];
    const values = rows.map(() => columns.map(() => 0));
    forEach((a, b, value) => {
      if (rowOf[a] >= 0 && columnOf[b] >= 0)
        values[rowOf[a]][columnOf[b]] = combine(values[rowOf[a]][columnOf[b]], value, rows[rowOf[a]]);
    });
    return values;
  };

  /** Values from a function of two categories: its mean over up to twelve of each block. */
  const fromFunction = (value) => (rows, columns) => {
    const sample = (block) =>
      Trees.first.members(block).filter((_, index, all) => index % Math.ceil(all.length / 12) === 0);
    const across = columns.map(sample);
    return rows
      .map(sample)
      .map((left) => across.map((right) => mean(left.flatMap((a) => right.map((b) => value(a, b))))));
  };

  /** The menus are the keyboard's way to open a branch. */
  function showMenus(id, ranges, pixels) {
    const controls = byId(`${id}-figure`).querySelector("[data-zooms]");
    const size = Data.board.ids.length;
    const value = ({ start, end }) => (end - start === size ? "" : `${start}-${end}`);
    const option = (block, name = block.name) =>
      element("option", { value: value(block) }, `${Format.clip(name, 40)} (${block.end - block.start})`);
    for (const menu of controls.querySelectorAll("select")) {
      const range = ranges[menu.dataset.axis];
      const inner = branchesOf(range, Math.max(6, Math.floor(pixels / PIXELS_PER_BRANCH))).filter(
        (block) => block.end - block.start > 1 && value(block) !== value(range),
      );
      const chosen =
        Trees.first.branches().find(({ node }) => value(node) === value(range))?.node.name ?? "This part";
      menu.replaceChildren(
        option({ start: 0, end: size }, "All"),
        ...(value(range) ? [option(range, chosen)] : []),
        ...inner.map((block) => option(block)),
      );
      menu.value = value(range);
      menu.onchange = () => View.set({ [`${id}-${menu.dataset.axis}`]: menu.value });
    }
    const all = controls.querySelector("button");
    all.hidden = !value(ranges.rows) && !value(ranges.columns);
    all.onclick = () => View.set({ [`${id}-rows`]: null, [`${id}-columns`]: null });
    controls.hidden = all.hidden && controls.querySelector("select").length === 1;
    return value;
  }

  /** `blocks` says what a cell means where it stands for several categories. */
  async function draw(
    id,
    { values, format, scale, axes, blocks, href = null, linear = false, highest = null },
  ) {
    const width = byId(id).clientWidth;
    const longest = width < 480 ? 13 : width < 700 ? 20 : 26;
    const pixels = Math.min(width - 8 * longest, 920);
    const ranges = { rows: chosenRange(`${id}-rows`), columns: chosenRange(`${id}-columns`) };
    const [rows, columns] = [blocksOf(ranges.rows, pixels), blocksOf(ranges.columns, pixels)];
    const value = showMenus(id, ranges, pixels);
    const grouped = [...rows, ...columns].some((block) => block.end - block.start > 1);
    byId(`${id}-figure`).querySelector("[data-blocks]").textContent = grouped
      ? `${blocks} Click one to open it.`
      : "";

    const z = values(rows, columns);
    const cell = Math.min(36, pixels / Math.max(rows.length, columns.length));
    const font = Math.min(11, cell + 0.5);
    const room = (list) =>
      30 + 0.64 * font * Math.max(...list.map((block) => Format.clip(block.name, longest).length));
    const margin = { t: 60, r: 12, b: room(columns), l: room(rows) };
    // A standoff past the margin pins the title to the edge, clear of the names.
    const axis = (title, list, more) =>
      Charts.axis(title, {
        title: { text: title, standoff: 400 },
        automargin: false,
        tickvals: [...list.keys()],
        ticktext: list.map((block) => Charts.text(block.name, longest)),
        tickfont: { size: font },
        showgrid: false,
        showline: true,
        mirror: true,
        ...more,
      });
    // Most confusions are rare, so that colour rises with the root of the value.
    const colorscale = [0, 1, 2, 3, 4].map((step) => [
      (step / 4) ** (linear ? 1 : 2),
      Charts.colour(`heat-${step}`),
    ]);
    const trace = {
      type: "heatmap",
      z,
      zmin: 0,
      zmax: highest ?? (Math.max(...z.map((row) => Math.max(...row))) || 1),
      colorscale,
      colorbar: {
        title: { text: scale, side: "top" },
        orientation: "h",
        thickness: 10,
        lenmode: "pixels",
        len: 220,
        y: 1,
        yanchor: "bottom",
        x: 1,
        xanchor: "right",
        outlinewidth: 0,
        nticks: 5,
        tickangle: 0,
      },
      hovertext: z.map((row, i) =>
        row.map(
          (each, j) => `${Charts.text(rows[i].name)} → ${Charts.text(columns[j].name)}<br>${format(each)}`,
        ),
      ),
    };
    const layout = {
      width: Math.min(width, Math.max(280, cell * columns.length + margin.l + margin.r)),
      height: cell * rows.length + margin.t + margin.b,
      margin,
      xaxis: axis(axes[0], columns, { tickangle: -90 }),
      yaxis: axis(axes[1], rows, { autorange: "reversed" }),
    };
    await Charts.draw(id, [trace], layout, ({ x, y }) => {
      const opened = (list, block, range) =>
        value(list.every((each) => each.end - each.start === 1) ? range : block);
      if (grouped)
        View.set({
          [`${id}-rows`]: opened(rows, rows[y], ranges.rows),
          [`${id}-columns`]: opened(columns, columns[x], ranges.columns),
        });
      else if (!Data.board.overallOnly) {
        const [row, column] = [rows[y], columns[x]].map((block) => Trees.first.order[block.start]);
        location.href = href?.(row, column) ?? categoryHref(row, View.get("m"));
      }
    });
  }

  return { draw, fromCells, fromFunction };
})();
