"use strict";
// Facts about the methods: filters on them, and a fact against the score.

const Facts = (() => {
  const MOST_CHOICES = 30;
  const of = (result, key) => result.facts.find(([name]) => name === key)?.[1];
  const written = (result) => Data.board.methods.find(({ name }) => name === result.method).facts;

  /** Each fact, with its values in order. It is numeric if they all are. */
  function list(results) {
    const byKey = Map.groupBy(
      results.flatMap((result) => result.facts),
      ([key]) => key,
    );
    return [...byKey].map(([key, pairs]) => {
      const values = [...new Set(pairs.map(([, value]) => value))];
      const numeric = values.every((value) => typeof value === "number");
      const sorted = (numeric ? values : values.map(String)).sort((a, b) => compareValues(a, b, false));
      return { key, numeric, values: sorted };
    });
  }

  /** A number as one of the methods wrote it, such as 25.6M. */
  function asWritten(results, key, value) {
    const owner = results.find((result) => of(result, key) === value);
    return written(owner).find(([name]) => name === key)?.[1] ?? String(value);
  }

  /** A filter has a `name` in the view, a `title`, `choices` of [value, text], and `keeps(result, value)`. */
  function filters(results) {
    const byFact = list(results)
      .filter(({ values, numeric }) => numeric || values.length <= MOST_CHOICES)
      .map(({ key, numeric, values }) => ({
        name: `fact.${key}`,
        title: numeric ? `${key} up to` : key,
        choices: values.map((value) => [String(value), numeric ? asWritten(results, key, value) : value]),
        keeps: (result, value) =>
          numeric ? of(result, key) <= Number(value) : String(of(result, key)) === value,
      }));
    const extra = {
      name: "extra",
      title: "Extra data",
      choices: [
        ["no", "without"],
        ["yes", "with"],
      ],
      keeps: (result, value) => result.extra_data === (value === "yes"),
    };
    return results.some((result) => result.extra_data) ? [extra, ...byFact] : byFact;
  }

  function makeControls(host, all) {
    const menu = ({ name, title, choices }) =>
      element(
        "label",
        {},
        title,
        element(
          "select",
          { name, onchange: ({ target }) => View.set({ [name]: target.value }) },
          [["", "any"], ...choices].map(([value, text]) => element("option", { value }, text)),
        ),
      );
    const box = element("input", { type: "search", placeholder: "Name, team or fact", autocomplete: "off" });
    host.append(element("label", {}, "Search", box), ...all.map(menu));
  }

  /** Show the controls in `host`, and return the results that they keep. */
  function filter(host, results) {
    const all = filters(results);
    if (!host.children.length) makeControls(host, all);
    host.hidden = results.length < 2;
    const menus = host.querySelectorAll("select");
    all.forEach(({ name }, index) => {
      menus[index].value = View.get(name) ?? "";
      if (menus[index].selectedIndex < 0) menus[index].value = "";
    });
    const matches = searchFilter(host.querySelector("input"));
    return results.filter(
      (result) =>
        matches(result.method, result.team, ...written(result).map(([, value]) => value)) &&
        all.every(({ keeps }, index) => !menus[index].value || keeps(result, menus[index].value)),
    );
  }

  /** Those of some [fact, score] points that no other matches on both and beats on one. */
  function front(points, sign) {
    let best = -Infinity;
    return points
      .toSorted((a, b) => a.x - b.x || sign * (b.y - a.y))
      .filter(({ y }) => sign * y > best && ((best = sign * y), true));
  }

  function drawFront(results, shown) {
    const keys = list(results).flatMap(({ key, numeric }) => (numeric ? [key] : []));
    if (!keys.length) return;
    const key = keys[chooseName("x", keys)];
    const { scale, title, better } = Charts.ranking;
    const points = shown
      .filter((result) => result.rank && of(result, key) !== undefined)
      .map((result) => ({ result, x: of(result, key), y: scale * result[result.rank_by] }));
    const best = front(points, better === "lower" ? -1 : 1);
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
          Charts.text(`${key} ${asWritten(results, key, x)}`),
      ),
      ...more,
    });
    const others = points.filter((point) => !best.includes(point));
    const traces = [
      trace(others, "muted", { mode: "markers" }),
      trace(best, "accent", { mode: "lines+markers", line: { color: Charts.colour("accent"), shape: "hv" } }),
    ];
    const xs = points.map(({ x }) => x);
    const isWide = Math.min(...xs) > 0 && Math.max(...xs) > 50 * Math.min(...xs);
    const isYear = xs.every((x) => Number.isInteger(x) && x > 1900 && x < 2200);
    const scaled = { type: isWide ? "log" : "linear", ...(isYear ? { tickformat: "d" } : {}) };
    Charts.showKey(
      "pareto",
      points.map(({ result }) => result),
      { hollow: true },
    );
    Charts.draw(
      "pareto",
      traces,
      { height: 320, xaxis: Charts.axis(Charts.text(key, 40), scaled), yaxis: Charts.axis(title) },
      ({ customdata }) => View.go(Methods.href(customdata)),
    );
  }

  return { filter, drawFront, hasNumbers: (results) => list(results).some(({ numeric }) => numeric) };
})();
