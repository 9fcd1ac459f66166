"use strict";
// Figures as people read them, rounded as the command line rounds them.

const Format = (() => {
  const ABSENT = "–";
  const NUDGE = 1 + 1e-12;
  const absent = (value) => value === null || value === undefined || Number.isNaN(value);

  const fixed = (value, places = 2) =>
    absent(value) ? ABSENT : (value * NUDGE).toFixed(places).replace(/^-(?=[0.]+$)/, "");
  const points = (fraction, places = 2) => (absent(fraction) ? ABSENT : fixed(100 * fraction, places));
  const percent = (fraction, places = 2) => (absent(fraction) ? ABSENT : `${points(fraction, places)}%`);

  /** A measure's figure, without its percent sign. */
  const number = (key, value) => {
    const measure = Data.board.measures[key];
    return (measure.percent ? points : fixed)(value, measure.places);
  };

  /** The same with it. */
  const score = (key, value) =>
    number(key, value) + (Data.board.measures[key].percent && !absent(value) ? "%" : "");
  const withBar = (key, value, bar) =>
    absent(bar) ? score(key, value) : `${number(key, value)} ± ${score(key, bar)}`;
  return {
    number,
    score,
    /** A result's figure on any measure. The ranking measure has its bar, as in the table of standings. */
    figure: (key, result) => withBar(key, result[key], key === Data.board.rankBy ? result.ranking_bar : null),
    absent,
    fixed,
    points,
    percent,
    signed: (fraction, places = 1) => points(fraction, places).replace(/^(?=.*[1-9])(?=\d)/, "+"),
    span: (key, interval) => (interval ? interval.map((end) => number(key, end)).join(" to ") : ABSENT),
    whole: (number) => number.toLocaleString("en"),
    count: (number, noun, plural = `${noun}s`) => `${Format.whole(number)} ${number === 1 ? noun : plural}`,
    categories: (number) => Format.count(number, "category", "categories"),
    /** Follows the name of one of some `values`, if others equal it. */
    ties(values, value) {
      const others =
        values.filter((each) => !absent(each) && Math.abs(each - value) <= Data.board.tie).length - 1;
      return others > 0 ? ` (tied with ${Format.count(others, "other")})` : "";
    },
    /** Names often differ only in how they end, so that is kept. */
    clip(text, longest) {
      const letters = [...text];
      const tail = Math.floor(longest / 3);
      return letters.length <= longest
        ? text
        : [...letters.slice(0, longest - tail - 1), "…", ...letters.slice(-tail)].join("");
    },
  };
})();
