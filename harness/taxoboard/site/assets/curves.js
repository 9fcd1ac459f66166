"use strict";
// The ROC and precision–recall curves of the methods that gave a score for every category.

const Curves = (() => {
  const KINDS = {
    roc: {
      x: ["false_positive_rate", "False positive rate"],
      y: ["true_positive_rate", "True positive rate"],
      area: ["auroc", "AUROC"],
      shape: "linear",
    },
    "precision-recall": {
      x: ["recall", "Recall"],
      y: ["precision", "Precision"],
      area: ["average_precision", "AP"],
      shape: "vh",
    },
  };
  const DASHES = ["solid", "dash", "dashdot", "dot"];

  function drawKind(id, shown, curves) {
    const { x, y, area, shape } = KINDS[id];
    const traces = shown.map((result, index) => ({
      mode: "lines",
      name: `${Charts.name(result, 22)}, ${area[1]} ${Format.score(area[0], result[area[0]])}`,
      x: curves[index][x[0]],
      y: curves[index][y[0]],
      line: { ...Charts.series(index).line, shape, dash: DASHES[index % DASHES.length] },
      hovertext: curves[index][x[0]].map(
        (across, point) =>
          `${Charts.text(result.method)}<br>${x[1]} ${Format.fixed(across, 3)}<br>` +
          `${y[1]} ${Format.fixed(curves[index][y[0]][point], 3)}`,
      ),
    }));
    const range = [-0.02, 1.02];
    Charts.showKey(id, shown);
    Charts.draw(id, traces, {
      ...Charts.withLegend(id, traces.length),
      xaxis: Charts.axis(x[1], { range }),
      yaxis: Charts.axis(y[1], { range }),
    });
  }

  /** Draw those of the first `wanted` results that have curves, or else hide both figures. */
  async function draw(results, wanted) {
    const shown = wanted.filter((result) => result.auroc !== null).slice(0, Charts.markers.length);
    for (const id of Object.keys(KINDS)) byId(`${id}-figure`).hidden = !shown.length;
    if (!shown.length) return;
    const load = (result) => Data.load(`curves-${View.experiment()}-${results.indexOf(result)}`);
    const curves = await Promise.all(shown.map(load));
    for (const id of Object.keys(KINDS)) drawKind(id, shown, curves);
  }

  return { draw };
})();
