"use strict";
// The ROC and precision–recall curves of the methods that gave a score for every category.

const Curves = (() => {
  const KINDS = {
    roc: {
      x: { key: "false_positive_rate", title: "False positive rate" },
      y: { key: "true_positive_rate", title: "True positive rate" },
      area: { key: "auroc", title: "AUROC" },
      shape: "linear",
    },
    "precision-recall": {
      x: { key: "recall", title: "Recall" },
      y: { key: "precision", title: "Precision" },
      area: { key: "average_precision", title: "AP" },
      shape: "vh",
    },
  };
  const DASHES = ["solid", "dash", "dashdot", "dot"];

  async function drawKind(id, results, scored) {
    const { x, y, area, shape } = KINDS[id];
    async function trace({ result, look }, index) {
      const curves = await Data.load(`curves-${View.experiment()}-${results.indexOf(result)}`);
      const reading = (axis, point) => `${axis.title} ${Format.fixed(curves[axis.key][point], 3)}`;
      return {
        ...look,
        mode: "lines",
        name: `${look.name}, ${area.title} ${Format.score(area.key, result[area.key])}`,
        x: curves[x.key],
        y: curves[y.key],
        line: { ...look.line, shape, dash: DASHES[index % DASHES.length] },
        hovertext: curves[x.key].map(
          (_, point) => `${Charts.text(result.method)}<br>${reading(x, point)}<br>${reading(y, point)}`,
        ),
      };
    }
    const traces = await Promise.all(Charts.lines(id, scored).map(trace));
    const range = [-0.02, 1.02];
    Charts.draw(id, traces, {
      ...Charts.withLegend(id, traces.length),
      xaxis: Charts.axis(x.title, { range }),
      yaxis: Charts.axis(y.title, { range }),
    });
  }

  /** Draw those of the `wanted` results that have curves, or else hide both figures. */
  async function draw(results, wanted) {
    const ids = Object.keys(KINDS);
    const scored = wanted.filter((result) => result.auroc !== null);
    for (const id of ids) byId(`${id}-figure`).hidden = !scored.length;
    if (!scored.length) return;
    for (const id of ids) await drawKind(id, results, scored);
  }

  return { draw };
})();
