"use strict";
// A fact against the score, with the Pareto front.

const Pareto = (() => {
  const HEIGHT = 340;
  const PLOT_HEIGHT = 280;
  const LINE_HEIGHT = 15;

  /** Those of some points that no other matches on both and beats on one. A sign is 1 where more is better. */
  function frontOf(points, [signX, signY]) {
    const beats = (a, b) =>
      signX * a.x >= signX * b.x && signY * a.y >= signY * b.y && (a.x !== b.x || a.y !== b.y);
    return points.filter((point) => !points.some((other) => beats(other, point))).sort((a, b) => a.x - b.x);
  }

  /** Each name is on a line of its own, as near to its dot as that allows. */
  function names(front, across, [low, high]) {
    let lastTop = -Infinity;
    return front
      .toSorted((a, b) => b.y - a.y)
      .map(({ result, x, y }) => {
        const top = (PLOT_HEIGHT * (high - y)) / (high - low);
        lastTop = Math.max(top - 9, lastTop + LINE_HEIGHT);
        const isLeft = across.share(x) > 0.5;
        return {
          text: Charts.name(result, 24),
          x: across.position(x),
          y,
          ax: isLeft ? -10 : 10,
          ay: lastTop - top,
          xanchor: isLeft ? "right" : "left",
          font: { size: 11 },
          borderpad: 0,
          bgcolor: Charts.colour("paper"),
          opacity: 0.9,
          arrowhead: 0,
          arrowwidth: 0.7,
          arrowcolor: Charts.colour("muted"),
          standoff: 4,
        };
      });
  }

  /** The fact's axis, which is logarithmic where its values are of very different sizes. */
  function axisOf(key, values) {
    const isWide = Math.min(...values) > 0 && Math.max(...values) > 50 * Math.min(...values);
    const isYear = values.every((x) => Number.isInteger(x) && x > 1900 && x < 2200);
    const position = isWide ? Math.log10 : (x) => x;
    const [low, high] = Charts.rangeOf(values.map(position));
    const more = {
      type: isWide ? "log" : "linear",
      range: [low, high],
      minorloglabels: "complete",
      ...(isYear && { tickformat: "d" }),
    };
    return {
      position,
      share: (x) => (position(x) - low) / (high - low),
      axis: Charts.axis(Charts.text(key, 40), more),
    };
  }

  function chooseFact(keys) {
    const key = keys[chooseName("x", keys)];
    byId("better").value = Facts.isMoreBetter(key) ? "more" : "less";
    byId("better").onchange = ({ target }) => View.set({ [`better.${key}`]: target.value });
    return key;
  }

  /** Draw the `shown` results, and return the fact's `key` and the results on the `front`. */
  function draw(results, shown) {
    const key = chooseFact(Facts.numericKeys(results));
    const { scale, title, sign } = Charts.ranking;
    const isMoreBetter = Facts.isMoreBetter(key);
    const placed = shown.filter((result) => result.rank && Facts.of(result, key) !== undefined);
    const points = placed.map((result) => ({
      result,
      x: Facts.of(result, key),
      y: scale * result[result.rank_by],
    }));
    const front = frontOf(points, [isMoreBetter ? 1 : -1, sign]);
    const trace = (own, colour, more) => ({
      marker: {
        color: Charts.colour(colour),
        size: 8,
        symbol: own.map(({ result }) => Charts.symbol(result)),
      },
      x: own.map(({ x }) => x),
      y: own.map(({ y }) => y),
      customdata: own.map(({ result }) => result.method),
      hovertext: own.map(
        ({ result, x }) =>
          `${Charts.text(Methods.inWords(result))}<br>${Format.figure(result.rank_by, result)}, ` +
          Charts.text(`${key} ${Facts.asWritten(results, key, x)}`),
      ),
      ...more,
    });
    const line = { color: Charts.colour("accent"), shape: isMoreBetter ? "vh" : "hv" };
    const others = points.filter((point) => !front.includes(point));
    const traces = [
      trace(others, "muted", { mode: "markers" }),
      trace(front, "accent", { mode: "lines+markers", line }),
    ];
    const [facts, scores] = [points.map(({ x }) => x), points.map(({ y }) => y)];
    const across = axisOf(key, facts);
    const range = Charts.rangeOf(scores, 0.1);
    const layout = {
      height: HEIGHT,
      xaxis: across.axis,
      yaxis: Charts.axis(title, { range }),
      annotations: names(front, across, range),
    };
    Charts.showKey("pareto", placed, { hollow: true });
    Charts.draw("pareto", traces, layout, ({ customdata }) => View.go(Methods.href(customdata)));
    return { key, front: points.length > 1 ? front.map(({ result }) => result) : [] };
  }

  return { draw };
})();
