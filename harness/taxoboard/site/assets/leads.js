"use strict";
// Two methods: choosing them, the verdict on them, and bars that show which is ahead where.

const Leads = {
  /** The places of the two methods. Other pages call the first `m`. */
  choosePair(results) {
    const asked = [View.get("a") ?? View.get("m"), View.get("b")].map((name) => Methods.find(results, name));
    const bestBut = (place) => Number(results.length > 1 && place === 0);
    const first = asked[0] < 0 ? bestBut(asked[1]) : asked[0];
    const places = [first, asked[1] < 0 ? bestBut(first) : asked[1]];
    const [a, b] = places.map((place) => results[place].method);
    const set = (a, b) => View.set({ a, b, m: null, mean: null, spot: null });
    ["a", "b"].forEach((key, side) => {
      fillMenu(byId(key), Methods.choices(results), places[side]);
      byId(key).onchange = () => set(results[byId("a").value].method, results[byId("b").value].method);
    });
    byId("swap").onclick = () => set(results[byId("b").value].method, results[byId("a").value].method);
    View.keep({ m: a, b });
    Page.entitle(`${a} against ${b}`);
    return places;
  },

  showVerdict(a, b, verdict) {
    const { measures, rankBy, intervalMethods } = Data.board;
    byId("verdict").textContent = verdict?.sentence ?? "Only a lead between two ranked methods is tested.";
    byId("test").textContent = "";
    if (!verdict?.test || a === b) return;
    const difference = `${Format.number(rankBy, verdict.difference)} ${measures[rankBy].lead_suffix}`;
    const groups = a.groups ? ` in ${Format.count(a.groups, "group")}` : "";
    byId("test").textContent =
      `${a.method} minus ${b.method} is ${difference}; its 95% interval, ` +
      `from ${intervalMethods[verdict.test]}${groups}, is ${Format.span(rankBy, verdict.interval)}.`;
  },

  /** For a table's cell: a bar from its middle, to the right where the first method is ahead. */
  bar(lead, longest) {
    const bar = element("span", { className: lead < 0 ? "lead behind" : "lead" });
    bar.style.setProperty("--length", longest ? Math.abs(lead) / longest : 0);
    return bar;
  },

  /**
   * A row has a `name`, the `lead` of `a` in the axis's units, a `text` for it, whether it `isReal`, and
   * perhaps an `interval`. A real lead has a full bar, and any other a pale one.
   */
  draw(id, [a, b], rows, title, onClick = null) {
    function trace(result, colour, isOwn) {
      const own = rows.filter(isOwn);
      const points = own.map(({ lead, interval }) => ({ value: lead, interval }));
      return {
        type: "bar",
        orientation: "h",
        name: `${Charts.name(result, 30)} is better`,
        x: own.map(({ lead }) => lead),
        y: own.map((row) => rows.indexOf(row)),
        width: 0.7,
        marker: { color: Charts.colour(colour), opacity: own.map(({ isReal }) => (isReal ? 1 : 0.35)) },
        error_x: Charts.errorBars(points, { color: Charts.colour("ink"), thickness: 1 }),
        hovertext: own.map(
          ({ name, text, isReal }) => `${Charts.text(name)}<br>${text}${isReal ? ", real" : ""}`,
        ),
      };
    }
    const traces = [
      trace(a, "accent", ({ lead }) => lead >= 0),
      trace(b, "contrast", ({ lead }) => lead < 0),
    ];
    const layout = {
      ...Charts.withLegend(id, 2),
      height: 120 + 22 * Math.max(rows.length, 2),
      barmode: "overlay",
      xaxis: Charts.axis(title, { zeroline: true, zerolinecolor: Charts.colour("muted") }),
      yaxis: Charts.rowAxis(rows.map(({ name }) => Charts.text(name, Charts.isNarrow(id) ? 18 : 30))),
    };
    Charts.showKey(id, [a, b]);
    Charts.draw(id, traces, layout, onClick && (({ y }) => onClick(rows[y])));
  },
};
