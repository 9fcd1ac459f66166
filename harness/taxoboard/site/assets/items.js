"use strict";
// The test items that the site holds of one experiment, the hardest first, and the methods' answers to them.

class Items {
  static exist = (experiment = View.experiment()) => Data.board.galleries.includes(experiment);

  /** Whether a result's answers to them are there too. With no result, it is those of all methods. */
  static existFor = (result) => Items.exist() && !result?.self_scored;

  static load = (experiment) => Data.load(`items-${experiment}`, (given) => new Items(experiment, given));

  /** The page that lists those which a view picks. */
  static href = (view) => View.link("items", { show: "hardest", b: null, ...view });

  /** The items of category `truth` that were given the `answer`, which may be −1 for none. */
  static cellHref = (truth, answer, more = {}) =>
    Items.href({
      c: Data.board.ids[truth],
      ...(answer < 0 ? { none: 1 } : { as: Data.board.ids[answer] }),
      ...more,
    });

  constructor(experiment, { total, totalSuspects, weakness, ids, texts, right, ...arrays }) {
    /** For each method that has answers, in order, a test of whether it gets an item right. */
    this.right = right.map(Data.unpackBits);
    Object.assign(this, { experiment, total, totalSuspects, weakness, ids, texts });
    for (const key of ["labels", "rivals"]) this[key] = Data.unpackCategories(arrays[key]);
    for (const key of ["shareRight", "rivalShare"]) this[key] = Data.unpack(arrays[key], Float32Array);
    for (const key of ["pictures", "suspects", "starts"]) this[key] = Data.unpack(arrays[key], Int32Array);
  }

  /** The places of the methods that have answers by item. A matrix has none. */
  static answering = (results) => [...results.keys()].filter((place) => !results[place].self_scored);

  /** One method's `of(item)`, over trials or runs, and whether it `gives(item, category)`. */
  answers(place) {
    return Data.load(`answers-${this.experiment}-${place}`, ({ runs, answers, claims }) => {
      const all = Data.unpackCategories(answers);
      const of = (item) => all.subarray(runs * this.starts[item], runs * this.starts[item + 1]);
      const pairs = claims === undefined ? null : Data.unpack(claims, Int32Array);
      const claimed = new Set();
      for (let i = 0; i < pairs?.length; i += 2) claimed.add(`${pairs[i]} ${pairs[i + 1]}`);
      return {
        of,
        hasClaims: Boolean(pairs),
        gives: (item, category, byClaims) =>
          pairs && byClaims ? claimed.has(`${item} ${category}`) : of(item).includes(category),
      };
    });
  }
}

/** Answers as [category, times], the commonest first. */
const tallied = (answers) =>
  [...Map.groupBy(answers, (answer) => answer)]
    .map(([answer, all]) => [answer, all.length])
    .sort((a, b) => b[1] - a[1] || a[0] - b[0]);

const thumbnail = (picture, alt) =>
  element("img", { src: `thumbnails/${picture}.jpg${Data.build}`, alt, loading: "lazy" });
