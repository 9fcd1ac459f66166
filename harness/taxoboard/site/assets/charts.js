"use strict";
// Plotly, loaded when first needed and dressed in the page's own colours.

const Charts = {
  colour: (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim(),

  /** Plotly reads tags and entities in any text, so a user's text has them escaped. */
  text: (text, longest = Infinity) =>
    Format.clip(text, longest).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),

  isNarrow: (id) => byId(id).clientWidth < 450,

  name: (result, longest) => Charts.text(Methods.signed(result, longest)),

  /** Where methods are dots with no names, a marked one is hollow. */
  symbol: ({ marks }) => (marks.length ? "circle-open" : "circle"),

  /** Explain below a chart the signs, or the hollow dots, of the methods in it. */
  showKey(id, results, { hollow = false } = {}) {
    const marks = [...new Set(results.flatMap((result) => result.marks))].join(" or ");
    byId(`${id}-key`).textContent = hollow
      ? marks && `A hollow dot is marked ${marks}.`
      : Methods.key(results);
  },

  axis(title, more = {}) {
    const rule = this.colour("rule");
    return {
      title: { text: title, standoff: 8 },
      gridcolor: rule,
      linecolor: rule,
      zeroline: false,
      automargin: true,
      fixedrange: true,
      ...more,
    };
  },

  markers: ["circle", "square", "diamond", "triangle-up", "triangle-down", "cross", "x", "star"],

  /** The look of one of up to eight lines. */
  series(index) {
    return {
      mode: "lines+markers",
      line: { color: this.colour(`series-${index}`), width: 1.5 },
      marker: { symbol: this.markers[index], size: 7 },
    };
  },

  /**
   * The results that a chart of lines has room for, each with its `look`: those whose names are `chosen`,
   * which stand out, and then the first of the others.
   */
  lines(id, results, chosen = Methods.inView()) {
    const isChosen = (result) => results.length > 1 && chosen.includes(result.method);
    const shown = results.toSorted((a, b) => isChosen(b) - isChosen(a)).slice(0, this.markers.length);
    this.showKey(id, shown);
    return shown.map((result, index) => {
      const look = { ...this.series(index), name: this.name(result, 26) };
      if (isChosen(result)) {
        Object.assign(look, { name: `<b>${look.name}</b>`, zorder: 1 });
        look.line.width = 3.5;
        look.marker.size = 10;
      } else if (shown.some(isChosen)) look.opacity = 0.55;
      return { result, look };
    });
  },

  /** A range that holds some values, with a margin that is a share of their spread. */
  rangeOf(values, share = 0.06) {
    if (!values.length) return [0, 1];
    const [low, high] = [Math.min(...values), Math.max(...values)];
    const margin = share * (high - low || Math.abs(high) || 1);
    return [low - margin, high + margin];
  },

  /** A layout with room for the names of so many lines. */
  withLegend: (id, lines) => ({
    height: Charts.isNarrow(id) ? 300 + 20 * lines : 360,
    showlegend: true,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
  }),

  /** The ranking measure: how its scores are scaled, the title of its axis, and a sign that is −1 for a loss. */
  get ranking() {
    const { title, percent, better } = Data.board.measures[Data.board.rankBy];
    return {
      scale: percent ? 100 : 1,
      title: this.text(percent ? `${title} (%)` : title),
      sign: better === "lower" ? -1 : 1,
    };
  },

  /** A line through each point, from one end of its `interval` to the other. A point may have none. */
  errorBars(points, look) {
    const reach = (end) => points.map(({ value, interval }) => interval && Math.abs(interval[end] - value));
    return { array: reach(1), arrayminus: reach(0), symmetric: false, ...look };
  },

  /** An axis with a name on each row, the first on top. */
  rowAxis(names, title = "") {
    return this.axis(title, {
      tickvals: [...names.keys()],
      ticktext: names,
      range: [names.length - 0.5, -0.5],
    });
  },

  methodAxis(id, results, title = "Method") {
    return this.rowAxis(
      results.map((result) => this.name(result, this.isNarrow(id) ? 18 : 30)),
      title,
    );
  },

  rowsHigh: (rows) => Math.max(140, 60 + rows * (rows > 12 ? 18 : 36)),

  /** Categories per `bin` points of error rate, as bars. An error of exactly 30% starts its bar. */
  histogram(recalls, colour, { sideways = false, bin = 10, ...more } = {}) {
    const counts = Array(100 / bin).fill(0);
    for (const recall of recalls) {
      if (Number.isNaN(recall)) continue;
      const place = Math.floor((100 * (1 - recall)) / bin + 1e-9);
      counts[Math.min(counts.length - 1, place)] += 1;
    }
    const middles = counts.map((_, place) => bin * (place + 0.5));
    return {
      type: "bar",
      ...(sideways ? { y: middles, x: counts, orientation: "h" } : { x: middles, y: counts }),
      width: 0.92 * bin,
      marker: { color: this.colour(colour) },
      hovertext: counts.map(
        (count, place) => `${Format.categories(count)} at ${bin * place} to ${bin * (place + 1)}% error`,
      ),
      ...more,
    };
  },

  wanted: new Map(),
  forget: () => Charts.wanted.clear(),

  /**
   * Make room for a chart, which `flush` draws once the tables are done. Every trace has `hovertext`.
   * `onClick` is given the point, and whether it came from a mouse.
   */
  draw(id, traces, layout, onClick = null) {
    layout = { height: 280, ...layout };
    byId(id).style.height = `${layout.height}px`;
    this.wanted.set(byId(id), { traces, layout, onClick });
  },

  async flush() {
    if (Charts.wanted.size) await Data.loadPlotly();
    await Promise.all([...Charts.wanted].map(([host, chart]) => Charts.plot(host, chart)));
  },

  async plot(host, { traces, layout, onClick }) {
    const [ink, surface] = [this.colour("ink"), this.colour("surface")];
    const figure = {
      data: traces.map((trace) => ({ hoverinfo: "text", ...trace })),
      layout: {
        width: host.clientWidth,
        margin: { t: 8, r: 12, b: 8, l: 8 },
        font: { family: getComputedStyle(host).fontFamily, size: 12, color: ink },
        paper_bgcolor: "transparent",
        plot_bgcolor: "transparent",
        hovermode: "closest",
        hoverlabel: { bgcolor: surface, bordercolor: this.colour("muted"), font: { color: ink } },
        showlegend: false,
        dragmode: false,
        ...layout,
      },
      config: { displayModeBar: false, showSendToCloud: false },
    };
    const before = host.signature;
    host.signature = JSON.stringify(figure);
    host.onPoint = onClick;
    host.classList.toggle("clickable", Boolean(onClick));
    // Searching and sorting leave thousands of dots as they are.
    if (host.signature === before) return;
    // At another width, an update would leave the legend where it was, on top of the lines.
    if (host.layout?.width === figure.layout.width) return Plotly.react(host, figure);
    await Plotly.newPlot(host, figure);
    this.listen(host);
  },

  /** Plotly takes a tap for two clicks, and a swipe, whose pointer the browser cancels, for one. */
  listen(host) {
    let pointer = null;
    host.listeners?.abort();
    host.listeners = new AbortController();
    const options = { capture: true, signal: host.listeners.signal };
    host.addEventListener("pointerdown", (event) => (pointer = event), options);
    host.addEventListener("pointercancel", () => (pointer = null), options);
    host.on("plotly_click", ({ points }) => {
      if (pointer) host.onPoint?.(points[0], pointer.pointerType === "mouse");
      pointer = null;
    });
  },
};
