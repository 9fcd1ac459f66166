"use strict";
// Plotly, loaded when first needed and dressed in the page's own colours.

const Charts = {
  colour: (name) => getComputedStyle(document.documentElement).getPropertyValue(`--${name}`).trim(),

  /** Plotly reads tags and entities in any text, so a user's text has them escaped. */
  text: (text, longest = Infinity) =>
    Format.clip(text, longest).replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;"),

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

  /** A layout with room for the names of so many lines. */
  withLegend: (id, lines) => ({
    height: byId(id).clientWidth < 450 ? 300 + 20 * lines : 360,
    showlegend: true,
    legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
  }),

  /** The ranking measure: how its scores are scaled, and the title of its axis. */
  get ranking() {
    const { title, percent, better } = Data.board.measures[Data.board.rankBy];
    return { scale: percent ? 100 : 1, title: percent ? `${title} (%)` : title, better };
  },

  /** An axis with a method on each row, the first on top. */
  methodAxis(id, results, title = "Method") {
    return this.axis(title, {
      tickvals: [...results.keys()],
      ticktext: results.map(({ method }) => this.text(method, byId(id).clientWidth < 450 ? 18 : 30)),
      range: [results.length - 0.5, -0.5],
    });
  },

  rowsHigh: (rows) => Math.max(140, 60 + rows * (rows > 12 ? 18 : 36)),

  /** Categories per tenth of error rate, as bars. */
  histogram(counts, colour, { sideways = false, ...more } = {}) {
    const middles = counts.map((_, bin) => 10 * bin + 5);
    return {
      type: "bar",
      ...(sideways ? { y: middles, x: counts, orientation: "h" } : { x: middles, y: counts }),
      width: 9.2,
      marker: { color: this.colour(colour) },
      hovertext: counts.map(
        (count, bin) =>
          `${Format.count(count, "category", "categories")} at ${10 * bin} to ${10 * bin + 10}% error`,
      ),
      ...more,
    };
  },

  /** Every trace has `hovertext`. `onClick` is given the point. */
  async draw(id, traces, layout, onClick = null) {
    await Data.asset("plotly.min.js");
    const host = byId(id);
    const [ink, surface] = [this.colour("ink"), this.colour("surface")];
    await Plotly.react(
      host,
      traces.map((trace) => ({ hoverinfo: "text", ...trace })),
      {
        width: host.clientWidth,
        height: 280,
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
      { displayModeBar: false, showSendToCloud: false },
    );
    host.classList.toggle("clickable", Boolean(onClick));
    host.removeAllListeners("plotly_click");
    if (onClick) host.on("plotly_click", (event) => onClick(event.points[0]));
  },
};
