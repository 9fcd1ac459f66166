"use strict";
// Facts about the methods, and the filters of the leaderboard.

const Facts = (() => {
  const MOST_CHOICES = 30;
  const RATES = /(per[\s_-]?|\/\s?)s(ec(ond)?)?\b|(?<![a-z])[fqi]ps(?![a-z])|throughput|speed/i;
  const of = (result, key) => result.facts.find(([name]) => name === key)?.[1];
  const written = (result) => Data.board.methods.find(({ name }) => name === result.method).facts;

  /** As the visitor says; or else less is better, unless the fact's name is that of a speed. */
  const isMoreBetter = (key) => (View.get(`better.${key}`) ?? (RATES.test(key) ? "more" : "less")) === "more";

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
  function factFilter(results, { key, numeric, values }) {
    const name = `fact.${key}`;
    if (!numeric) {
      const choices = values.map((value) => [value, value]);
      return { name, title: key, choices, keeps: (result, value) => String(of(result, key)) === value };
    }
    const sign = isMoreBetter(key) ? -1 : 1;
    return {
      name,
      title: `${key} ${sign > 0 ? "up to" : "at least"}`,
      choices: values.map((value) => [String(value), asWritten(results, key, value)]),
      keeps: (result, value) => sign * of(result, key) <= sign * Number(value),
    };
  }

  function filters(results) {
    const byFact = list(results)
      .filter(({ values, numeric }) => numeric || values.length <= MOST_CHOICES)
      .map((fact) => factFilter(results, fact));
    const extra = {
      name: "extra",
      title: "Extra data",
      choices: [
        ["no", "without"],
        ["yes", "with"],
      ],
      keeps: (result, value) => result.extra_data === (value === "yes"),
    };
    return results.some((result) => result.extra_data) || View.get("extra") ? [extra, ...byFact] : byFact;
  }

  /** The menus are made once, since one may be in use. A value that no method here has is offered too. */
  function showMenus(host, all) {
    const blank = ({ name }) =>
      element(
        "label",
        {},
        element("span"),
        element("select", { name, onchange: ({ target }) => View.set({ [name]: target.value }) }),
      );
    if (host.children.length !== all.length) host.replaceChildren(...all.map(blank));
    all.forEach(({ name, title, choices }, place) => {
      const [text, menu] = host.children[place].children;
      const chosen = View.get(name) ?? "";
      const offered = [["", "any"], ...choices];
      if (!offered.some(([value]) => value === chosen)) offered.push([chosen, chosen]);
      text.textContent = title;
      fillMenu(menu, offered, chosen);
    });
  }

  /** Show the controls in `host`, and return the results that they keep. */
  function filter(host, results) {
    const all = filters(results);
    const active = all.filter(({ name }) => View.get(name));
    showMenus(host.querySelector("[data-menus]"), all);
    showFilters(host, active.length + Boolean(View.get("level")));
    const matches = searchFilter(host.querySelector("[type=search]"));
    return results.filter(
      (result) =>
        matches(result.method, result.team, ...written(result).map(([, value]) => value)) &&
        active.every(({ name, keeps }) => keeps(result, View.get(name))),
    );
  }

  const numericKeys = (results) => list(results).flatMap(({ key, numeric }) => (numeric ? [key] : []));

  return { of, asWritten, isMoreBetter, filter, numericKeys };
})();
