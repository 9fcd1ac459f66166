"use strict";
// Two methods' errors against each other, a dot for each spot where categories lie.

/** A row has a `category`, its `name`, the recalls `a` and `b`, and the `lead` of the first. */
function drawScatter(a, b, rows) {
  const { tie } = Data.board;
  const side = Math.min(byId("scatter").clientWidth, 600);
  const isNarrow = Charts.isNarrow("scatter");
  const spots = Map.groupBy(rows, (row) => `${Format.points(row.a, 1)}_${Format.points(row.b, 1)}`);
  const errors = (row) => [
    `${a.method} ${Format.percent(1 - row.a, 1)}`,
    `${b.method} ${Format.percent(1 - row.b, 1)}`,
  ];

  function dots(isKept, colour, symbol) {
    const kept = [...spots].filter(([, [row]]) => isKept(row.lead));
    const least = spots.size > 300 || isNarrow ? 5 : 8;
    return {
      mode: "markers",
      x: kept.map(([, [row]]) => 100 * (1 - row.b)),
      y: kept.map(([, [row]]) => 100 * (1 - row.a)),
      customdata: kept.map(([spot]) => spot),
      marker: {
        color: Charts.colour(colour),
        symbol,
        size: kept.map(([, crowd]) => least + 1.5 * Math.log2(crowd.length)),
        opacity: 0.7,
        line: { width: 0 },
      },
      hovertext: kept.map(([, [row, ...others]]) =>
        [row.name + (others.length ? ` and ${others.length} more` : ""), ...errors(row)]
          .map((line) => Charts.text(line))
          .join("<br>"),
      ),
    };
  }

  function showSpot() {
    const crowd = spots.get(View.get("spot"));
    const links = crowd && categoryLinks(crowd.map((row) => row.category));
    byId("spot").replaceChildren(
      ...(crowd ? [`Errors of ${errors(crowd[0]).join(" and ")}: `, ...links, "."] : []),
    );
  }

  /** A finger has seen no name yet, so that even a lone dot is listed first. */
  function open({ customdata: spot }, isMouse) {
    if (spot === undefined) return;
    if (isMouse && spots.get(spot).length === 1) return View.go(categoryHref(spots.get(spot)[0].category));
    View.note({ spot });
    showSpot();
    byId("spot").scrollIntoView({ block: "nearest" });
  }

  const errorRates = [...spots.values()].flatMap(([row]) => [100 * (1 - row.a), 100 * (1 - row.b)]);
  const range = Charts.rangeOf(errorRates, 0.08);
  const bin = [1, 2, 5].find((width) => range[1] - range[0] <= 12 * width) ?? 10;
  const [recallsOfA, recallsOfB] = [rows.map((row) => row.a), rows.map((row) => row.b)];
  const traces = [
    dots((lead) => lead > tie, "accent", "circle"),
    dots((lead) => lead < -tie, "contrast", "diamond"),
    dots((lead) => Math.abs(lead) <= tie, "muted", "square"),
    Charts.histogram(recallsOfB, "contrast", { yaxis: "y2", bin }),
    Charts.histogram(recallsOfA, "accent", { xaxis: "x2", sideways: true, bin }),
  ];
  const name = (result) => Charts.name(result, isNarrow ? 16 : 32);
  const axis = (result) =>
    Charts.axis(`Error of ${name(result)} (%)`, {
      domain: [0, 0.82],
      range,
      nticks: 6,
      tickangle: 0,
    });
  const counts = () =>
    Charts.axis(isNarrow ? "" : "Categories", {
      domain: [0.86, 1],
      nticks: 3,
      tickangle: 0,
      showgrid: false,
      showticklabels: !isNarrow,
    });
  const corner = (result, x, y, xanchor, colour) => ({
    text: `${name(result)} is better`,
    x,
    y,
    xanchor,
    yanchor: xanchor === "left" ? "top" : "bottom",
    showarrow: false,
    font: { color: Charts.colour(colour) },
  });
  const line = { color: Charts.colour("muted"), width: 1 };
  const layout = {
    width: side,
    height: side,
    xaxis: axis(b),
    yaxis: axis(a),
    xaxis2: counts(),
    yaxis2: counts(),
    shapes: [{ type: "line", x0: range[0], y0: range[0], x1: range[1], y1: range[1], layer: "below", line }],
    annotations: [
      corner(a, range[1], range[0], "right", "accent"),
      corner(b, range[0], range[1], "left", "contrast"),
    ],
  };
  showSpot();
  Charts.showKey("scatter", [a, b]);
  Charts.draw("scatter", traces, layout, open);
}
