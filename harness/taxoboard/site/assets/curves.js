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

  function drawKind(id, lines, curves) {
    const { x, y, area, shape } = KINDS[id];
    const traces = lines.map(({ result, look }, index) => ({
      ...look,
      mode: "lines",
      name: `${look.name}, ${area[1]} ${Format.score(area[0], result[area[0]])}`,
      x: curves[index][x[0]],
      y: curves[index][y[0]],
      line: { ...look.line, shape, dash: DASHES[index % DASHES.length] },
      hovertext: curves[index][x[0]].map(
        (across, point) =>
          `${Charts.text(result.method)}<br>${x[1]} ${Format.fixed(across, 3)}<br>` +
          `${y[1]} ${Format.fixed(curves[index][y[0]][point], 3)}`,
      ),
    }));
    const range = [-0.02, 1.02];
    Charts.draw(id, traces, {
      ...Charts.withLegend(id, traces.length),
      xaxis: Charts.axis(x[1], { range }),
      yaxis: Charts.axis(y[1], { range }),
    });
  }

  /** Draw those of the `wanted` results that have curves, or else hide both figures. */
  async function draw(results, wanted) {
    const able = wanted.filter((result) => result.auroc !== null);
    const load = ({ result }) => Data.load(`curves-${View.experiment()}-${results.indexOf(result)}`);
    for (const id of Object.keys(KINDS)) byId(`${id}-figure`).hidden = !able.length;
    for (const id of able.length ? Object.keys(KINDS) : []) {
      const lines = Charts.lines(id, able);
      drawKind(id, lines, await Promise.all(lines.map(load)));
    }
  }

  return { draw };
})();
