"use strict";
// How a method is named, linked and chosen. Its marks go wherever its figures go.

const Methods = (() => {
  const MEAN = { place: "mean", result: null, name: "the mean of all methods", view: { m: null, mean: 1 } };

  /** A suite has no page for a method, but a row for it on its page of boards. */
  const href = (m) => View.link(Data.board.boards ? "boards" : "method", { m, mean: null, b: null });
  const chips = ({ marks }) => marks.flatMap((mark) => [" ", element("span", { className: "mark" }, mark)]);
  const inWords = ({ method, marks }) => (marks.length ? `${method} (${marks.join(", ")})` : method);

  /** For an axis or a column's heading, where the words would not fit. `key` explains the signs. */
  const signed = ({ method, marks }, longest = Infinity) =>
    Format.clip(method, longest) + marks.map((mark) => Data.board.signs[mark]).join("");

  const key = (results) =>
    [...new Set(results.flatMap((result) => result?.marks ?? []))]
      .map((mark) => `${Data.board.signs[mark]}\u00a0${mark}`)
      .join(", ");

  /** The place of a name, or −1, which the page then owns up to. */
  function find(results, name) {
    const place = results.findIndex((result) => result.method === name);
    if (place < 0 && name !== null) Page.tell(`“${name}” has no entry here, and is not shown.`);
    return place;
  }

  const choices = (results) => results.map((result, place) => [place, inWords(result)]);

  /**
   * Fill the menu `m`, and `b` if the page has one, and return what they choose. Each has a `place`, a
   * `result` and a `name`; the mean of all has the place "mean" and no result.
   */
  function choose(results, { withMean = results.length > 1 } = {}) {
    function at(place) {
      if (place === "mean") return MEAN;
      const result = results[place];
      return { place, result, name: result.method, view: { m: result.method, mean: null } };
    }
    const found = find(results, View.get("m"));
    const fallback = withMean && View.get("mean") ? "mean" : 0;
    const first = at(found >= 0 ? found : fallback);
    const meanChoice = withMean ? [["mean", "The mean of all methods"]] : [];
    fillMenu(byId("m"), [...meanChoice, ...choices(results)], first.place);
    byId("m").onchange = ({ target }) => View.set(at(target.value).view);

    const second = byId("b") ? find(results, View.get("b")) : -1;
    if (byId("b")) {
      fillMenu(byId("b"), [[-1, "no other"], ...choices(results)], second);
      byId("b").onchange = ({ target }) => View.set({ b: results[target.value]?.method });
    }
    View.keep({ ...first.view, b: results[second]?.method });
    return second < 0 || second === first.place ? [first] : [first, at(second)];
  }

  return {
    href,
    chips,
    inWords,
    signed,
    key,
    find,
    choices,
    choose,
    /** The names of those that the visitor has come with. */
    inView: () => [View.get("m"), View.get("b")].filter(Boolean),
    link: (result) => [
      element("a", { href: href(result.method) }, breakable(result.method)),
      ...chips(result),
    ],
  };
})();
