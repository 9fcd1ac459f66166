"use strict";
// A categories × categories heat map. It is a table, so that a finger or a key can select any cell.

class HeatMap {
  static SHADES = 8;
  static FIRST_DARK_SHADE = 6;
  /** Sizes of a cell in pixels. A finger needs larger ones than a mouse, and names in a narrow margin two lines. */
  static CELL = {
    leastForMouse: 9,
    leastForFinger: 18,
    branch: 22,
    narrowBranch: 30,
    twoLines: 24,
    numbered: 26,
    most: 60,
  };
  static STEPS = {
    ArrowUp: [-1, 0],
    ArrowDown: [1, 0],
    ArrowLeft: [0, -1],
    ArrowRight: [0, 1],
    Home: [0, -Infinity],
    End: [0, Infinity],
  };
  static #maps = new Map();

  /**
   * `values(rows, columns)` gives the figures of some blocks, which stay the same while `source` does.
   * `number` prints one in a cell, and `describe(value, isPair)` in a sentence. `itemsHref(a, b)` leads
   * from two categories to their items. Colour rises with the root of a value unless `highest` is given.
   */
  static draw(id, content) {
    if (!this.#maps.has(id)) this.#maps.set(id, new HeatMap(id));
    this.#maps.get(id).#update(content);
  }

  constructor(id) {
    const figure = byId(`${id}-figure`);
    Object.assign(this, { id, figure, host: byId(id), readout: figure.querySelector(".readout") });
    this.boxes = [...figure.querySelectorAll("input")];
    const branches = Trees.first.branches();
    const names = branches.map((node) => node.label);
    const { length: categories } = Data.board.ids;
    this.boxes.forEach((box, side) => {
      const choose = (place) =>
        place < categories ? this.#lookUp(side, place) : this.#zoomTo(side, branches[place - categories]);
      askCategory(box, choose, names);
    });
    const onCell = (act) => (event) =>
      event.target.matches("tbody td") && act(this.#blocksAt(event.target), event);
    Object.assign(this.host, {
      onclick: onCell((pair) => {
        this.#select(pair);
        this.tabStop.focus({ preventScroll: true });
      }),
      ondblclick: onCell(() => this.#follow()),
      onkeydown: onCell((_, event) => this.#press(event)),
      onpointermove: onCell((pair, event) => {
        if (event.pointerType === "mouse" && this.hovered !== event.target) this.#describe(pair);
        this.hovered = event.target;
      }),
      onpointerleave: (event) => event.pointerType === "mouse" && this.#describe(this.selected),
    });
    this.host.addEventListener(
      "focusin",
      onCell((pair, { target }) => target.matches(":focus-visible") && this.#select(pair)),
    );
  }

  #lookUp(side, category) {
    const { labels } = Data.board;
    this.boxes[side].value = labels[category] ?? "";
    const pair = this.boxes.map((box) => labels.indexOf(box.value));
    if (!pair.includes(-1)) this.#select(pair.map(Blocks.ofCategory));
    if (this.isSelection) View.set({ [`${this.id}-around`]: pair.filter((each) => each >= 0).join(".") });
  }

  /** A branch in the first box fills the map, and one in the second only its columns. */
  #zoomTo(side, branch) {
    this.isOpening = true;
    this.#zoom([side ? this.ranges[0] : branch, branch]);
  }

  #update(content) {
    const width = this.host.clientWidth;
    const whole = { start: 0, end: Data.board.ids.length };
    const ranges = ["rows", "columns"].map((axis) => Blocks.parse(View.get(`${this.id}-${axis}`)) ?? whole);
    const around = (View.get(`${this.id}-around`)?.split(".") ?? [])
      .map(Number)
      .filter((each) => each in Data.board.ids);
    const layout = [width, ...ranges.map(Blocks.text), ...around].join();
    const isSame = layout === this.layout && content.source === this.content.source;
    Object.assign(this, { content, layout, ranges, around });
    if (!isSame) this.#fill(width, whole);
    this.selected = this.#selectedInView();
    this.#showSelected();
    if (this.isOpening) {
      this.figure.scrollIntoView();
      this.tabStop.focus({ preventScroll: true });
    }
    this.isOpening = false;
  }

  /** Choose the `rows` and `columns` that fit in so many pixels: categories, branches, or else a selection. */
  #chooseBlocks(width, pixels, whole) {
    const { CELL } = HeatMap;
    const isForFinger = matchMedia("(pointer: coarse)").matches || width < 400;
    const fits = (range) =>
      Blocks.size(range) <= pixels / (isForFinger ? CELL.leastForFinger : CELL.leastForMouse);
    const roomFor = (side) => Math.max(6, Math.floor(pixels / side));
    const cut = (range) =>
      fits(range)
        ? Blocks.members(range).map(Blocks.ofCategory)
        : Blocks.ofBranches(range, roomFor(width < 700 ? CELL.narrowBranch : CELL.branch));
    this.isSelection = !Trees.first.branches().length && Boolean(this.content.source) && !fits(whole);
    if (this.isSelection) {
      this.rows = Blocks.mostConfused(this.content.source, roomFor(CELL.twoLines), this.around);
      this.columns = this.rows;
    } else [this.rows, this.columns] = this.ranges.map(cut);
  }

  #selectionNote(whole) {
    const near = this.around.map((category) => Data.board.labels[category]).join(" or ");
    return (
      `These are ${this.rows.length} of the ${Format.categories(whole.end)}: ` +
      `the most confused${near && `, first with ${near}`}. Look up any other below.`
    );
  }

  #fill(width, whole) {
    const { CELL } = HeatMap;
    const names = width < 480 ? 122 : width < 700 ? 160 : 200;
    const pixels = Math.min(width - names, 920);
    this.#chooseBlocks(width, pixels, whole);
    this.figure.querySelector("[data-selection]").textContent = this.isSelection
      ? this.#selectionNote(whole)
      : "";
    this.values = this.content.values(this.rows, this.columns);
    const side = Math.min(CELL.most, Math.floor(pixels / this.columns.length));
    this.host.style.cssText = `--cell: ${side}px; --names: ${names}px`;
    this.host.classList.toggle("roomy", side >= CELL.twoLines);
    this.host.replaceChildren(...this.#table(side >= CELL.numbered));
    this.tabStop = Object.assign(this.host.querySelector("tbody td"), { tabIndex: 0 });
    this.figure.querySelector("[data-blocks]").hidden = [...this.rows, ...this.columns].every(
      (block) => Blocks.size(block) === 1,
    );
    this.#showMenus(whole);
  }

  #table(withNumbers) {
    const { SHADES, FIRST_DARK_SHADE } = HeatMap;
    const { number, axes, scale, highest: given } = this.content;
    const highest =
      given ?? (this.values.flat().reduce((most, value) => (value > most ? value : most), 0) || 1);
    const power = given ? 1 : 2;
    const classOf = (shade) => `shade-${shade}${shade >= FIRST_DARK_SHADE ? " dark" : ""}`;
    function cell(value) {
      if (Number.isNaN(value)) return element("td", { className: "blank" });
      const shade = Math.max(0, Math.ceil(SHADES * (value / highest) ** (1 / power) - 1e-9));
      return element("td", { className: classOf(shade) }, withNumbers ? number(value) : "");
    }
    function header(block, scope) {
      const count = Blocks.size(block) > 1 ? element("small", {}, `(${Blocks.size(block)})`) : null;
      return element(
        "th",
        { scope },
        element("div", { title: block.name }, element("span", {}, breakable(block.name)), count),
      );
    }
    const corner = element("td", {}, element("div", {}, `${axes[1]} →`), element("div", {}, `${axes[0]} ↓`));
    const headers = this.columns.map((block) => header(block, "col"));
    const lines = this.rows.map((block, row) =>
      element("tr", {}, header(block, "row"), this.values[row].map(cell)),
    );
    const table = element(
      "table",
      { role: "grid", ariaLabel: this.figure.querySelector("h2").textContent },
      element("thead", {}, element("tr", {}, corner, headers)),
      element("tbody", {}, lines),
    );
    const swatches = (first, last) =>
      Array.from({ length: last - first + 1 }, (_, index) =>
        element("i", { className: classOf(first + index) }),
      );
    const legend = [
      `${scale}: 0`,
      swatches(0, SHADES / 2),
      number(highest / 2 ** power),
      swatches(SHADES / 2 + 1, SHADES),
      number(highest),
    ];
    return [element("p", { className: "legend" }, ...legend), table];
  }

  /** The menus list the same branches whichever is open, so that arrow keys go through them all. */
  #showMenus(whole) {
    const [tree, deepest] = [Trees.first, this.host.clientWidth < 480 ? 0 : 8];
    const indented = (node) => ({
      ...node,
      name: "\u00a0\u00a0".repeat(Math.min(deepest, tree.forksAbove(node).length)) + node.label,
    });
    const branches = tree.branches().map(indented);
    const isWhole = this.ranges.every((range) => range === whole);
    const controls = this.figure.querySelector("[data-zooms]");
    controls.querySelectorAll("select").forEach((menu, axis) => {
      const [blocks, shown] = [[{ ...whole, name: "All" }, ...branches], Blocks.text(this.ranges[axis])];
      if (!blocks.some((block) => Blocks.text(block) === shown))
        blocks.push({ ...this.ranges[axis], name: "This part" });
      fillMenu(
        menu,
        blocks.map((block) => [Blocks.text(block), `${Format.clip(block.name, 50)} (${Blocks.size(block)})`]),
        shown,
      );
      menu.onchange = () => this.#zoom(this.ranges.with(axis, Blocks.parse(menu.value)));
    });
    Object.assign(controls.querySelector("button"), {
      ariaDisabled: isWhole,
      onclick: () => isWhole || this.#zoom([whole, whole]),
    });
    controls.hidden = isWhole && !branches.length;
  }

  #zoom(ranges) {
    const [rows, columns] = ranges.map((range) =>
      Blocks.size(range) < Data.board.ids.length ? Blocks.text(range) : null,
    );
    View.set({ [`${this.id}-rows`]: rows, [`${this.id}-columns`]: columns, [`${this.id}-cell`]: null });
  }

  /** An axis that shows categories already stays as it is. */
  #open(pair) {
    this.isOpening = true;
    const isDetailed = (blocks) => blocks.every((block) => Blocks.size(block) === 1);
    this.#zoom(
      [this.rows, this.columns].map((blocks, axis) => (isDetailed(blocks) ? this.ranges[axis] : pair[axis])),
    );
  }

  #blocksAt(cell) {
    return [this.rows[cell.parentElement.sectionRowIndex], this.columns[cell.cellIndex - 1]];
  }

  #cellAt(row, column) {
    return this.host.querySelector("tbody").rows[row].cells[column + 1];
  }

  /** The row and column that hold a pair of blocks; −1 where it is out of sight. */
  #holding(pair) {
    return [this.rows, this.columns].map((blocks, axis) =>
      blocks.findIndex((block) => block.start <= pair[axis].start && pair[axis].start < block.end),
    );
  }

  #selectedInView() {
    const ranges = (View.get(`${this.id}-cell`) ?? "").split(".").map(Blocks.parse);
    const pair = [this.rows, this.columns].map((blocks, axis) =>
      ranges[axis] && Blocks.size(ranges[axis]) === 1
        ? Blocks.ofCategory(Blocks.members(ranges[axis])[0])
        : blocks.find((block) => ranges[axis] && Blocks.text(block) === Blocks.text(ranges[axis])),
    );
    return pair.every(Boolean) ? pair : null;
  }

  #select(pair) {
    this.selected = pair;
    View.note({ [`${this.id}-cell`]: pair.map(Blocks.text).join(".") });
    this.#showSelected();
  }

  #showSelected() {
    const pair = this.selected;
    const place = pair ? this.#holding(pair) : [-1];
    this.tabStop.ariaSelected = null;
    if (!place.includes(-1)) {
      const [before, cell] = [this.tabStop, this.#cellAt(...place)];
      this.tabStop = Object.assign(cell, { tabIndex: 0, ariaSelected: true });
      if (before !== cell && this.host.contains(document.activeElement)) cell.focus();
      if (before !== cell) before.removeAttribute("tabindex");
    }
    const soughtName = (axis) => Data.board.labels[this.around[axis]] ?? "";
    this.boxes.forEach(
      (box, axis) => (box.value = pair && Blocks.size(pair[axis]) === 1 ? pair[axis].name : soughtName(axis)),
    );
    this.#describe(pair);
  }

  #press(event) {
    const step = HeatMap.STEPS[event.key];
    if (event.altKey || (!step && event.key !== "Enter")) return;
    event.preventDefault();
    if (!step) return this.#follow();
    const place = this.#holding(this.#blocksAt(event.target));
    this.#select(
      [this.rows, this.columns].map(
        (blocks, axis) => blocks[Math.max(0, Math.min(blocks.length - 1, place[axis] + step[axis]))],
      ),
    );
  }

  #follow() {
    this.#describe(this.selected);
    (this.readout.querySelector("[data-onward]") ?? this.readout.querySelector("a"))?.click();
  }

  #describe(pair) {
    if (!pair)
      return this.readout.replaceChildren(
        element("span", { className: "note" }, "Select a cell to read it. Arrow keys move, and Enter opens."),
      );
    const { values, describe, itemsHref, isSymmetric } = this.content;
    const [row, column] = [this.rows.indexOf(pair[0]), this.columns.indexOf(pair[1])];
    const value = this.values[row]?.[column] ?? values([pair[0]], [pair[1]])[0][0];
    const isPair = pair.every((block) => Blocks.size(block) === 1);
    const name = (block) =>
      Blocks.size(block) === 1
        ? categoryLink(Blocks.members(block)[0])
        : element(
            "span",
            {},
            block.node ? Trees.link(block.node, block.name) : block.name,
            ` (${Format.categories(Blocks.size(block))})`,
          );
    const onward = !isPair
      ? pushButton("Open", () => this.#open(pair))
      : itemsHref &&
        value > 0 &&
        element("a", { href: itemsHref(...pair.flatMap(Blocks.members)) }, "See the items");
    if (onward) onward.dataset.onward = "";
    const sentence = [
      name(pair[0]),
      isSymmetric ? " and " : " → ",
      name(pair[1]),
      ": ",
      element("b", {}, describe(value, isPair)),
    ];
    this.readout.replaceChildren(element("span", {}, sentence), onward || "");
  }
}
