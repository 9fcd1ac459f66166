"use strict";
// A confusion matrix, sparse and by rows, and the ClassSim that follows from it. Column −1 is no answer.

class Confusions {
  /** Rates come in single precision, so anything closer than this is equal. */
  static TIE = 1e-7;

  /** A method's matrices by kind; `place` may be "mean". */
  static load(experiment, place) {
    const decode = (kinds) =>
      Object.fromEntries(Object.entries(kinds).map(([kind, given]) => [kind, new Confusions(given)]));
    return Data.load(`confusions-${experiment}-${place}`, decode);
  }

  constructor({ starts, columns, rates }) {
    this.size = Data.board.ids.length;
    this.starts = Data.unpack(starts, Uint32Array);
    this.columns = Data.unpackCategories(columns);
    this.rates = Data.unpack(rates, Float32Array);
  }

  isAnswered(row) {
    return this.starts[row] < this.starts[row + 1];
  }

  forEach(visit) {
    for (let row = 0; row < this.size; row++) {
      for (let i = this.starts[row]; i < this.starts[row + 1]; i++)
        visit(row, this.columns[i], this.rates[i]);
    }
  }

  rate(row, column) {
    let low = this.starts[row];
    let high = this.starts[row + 1];
    while (low < high) {
      const middle = (low + high) >> 1;
      if (this.columns[middle] === column) return this.rates[middle];
      if (this.columns[middle] < column) low = middle + 1;
      else high = middle;
    }
    return 0;
  }

  /** What a category is mistaken for, the commonest first. */
  mistakes(row) {
    const found = [];
    for (let i = this.starts[row]; i < this.starts[row + 1]; i++) {
      if (this.columns[i] !== row) found.push({ answer: this.columns[i], rate: this.rates[i] });
    }
    return found.sort((a, b) => b.rate - a.rate);
  }

  /** Visit each pair of categories with a ClassSim above 0 once, the lower position first. */
  forEachPair(visit) {
    this.forEach((row, column, rate) => {
      if (column < 0 || column === row) return;
      const back = this.rate(column, row);
      if (row < column) visit(row, column, (rate + back) / 2);
      else if (!back) visit(column, row, rate / 2);
    });
  }

  /** For each category, its three most similar. */
  get nearest() {
    if (!this.nearestFound) {
      const lists = (this.nearestFound = Array.from({ length: this.size }, () => []));
      const offer = (own, other, value) => keepBest(lists[own], 3, value, other, other);
      this.forEachPair((a, b, value) => {
        offer(a, b, value);
        offer(b, a, value);
      });
    }
    return this.nearestFound;
  }

  /** The pairs that the trees call a bad mistake, the most similar first. */
  get confusedButFar() {
    if (!this.farFound) {
      const [pairs, highest] = [[], Trees.cost(0, -1)];
      this.forEachPair((a, b, value) => Trees.cost(a, b) >= highest && pairs.push({ a, b, value }));
      this.farFound = sortPairs(pairs, -1);
    }
    return this.farFound;
  }

  /** The pairs that are siblings in a tree, the least similar first. */
  get closeButDistinct() {
    if (!this.closeFound) {
      const pairs = new Map();
      for (const tree of Trees.all)
        for (const [a, b] of tree.siblings())
          if (this.isAnswered(a) && this.isAnswered(b))
            pairs.set(a * this.size + b, { a, b, value: (this.rate(a, b) + this.rate(b, a)) / 2 });
      this.closeFound = sortPairs([...pairs.values()], 1);
    }
    return this.closeFound;
  }

  /** Categories linked by chains of pairs above the threshold, the largest group first. */
  mergeGroups(threshold) {
    const leader = Array.from({ length: this.size }, (_, category) => category);
    const find = (category) => {
      while (leader[category] !== category) category = leader[category] = leader[leader[category]];
      return category;
    };
    const above = threshold + Confusions.TIE;
    // A pair's ClassSim is no more than the higher of its two rates.
    this.forEach((row, column, rate) => {
      if (column >= 0 && rate > above && (rate + this.rate(column, row)) / 2 > above)
        leader[find(row)] = find(column);
    });
    const groups = Map.groupBy(leader.keys(), find);
    return [...groups.values()].filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  }
}

/** By value, ascending if `sign` is 1; equals in the categories' order. */
const sortPairs = (pairs, sign) =>
  pairs.sort((x, y) =>
    Math.abs(x.value - y.value) > Confusions.TIE ? sign * (x.value - y.value) : x.a - y.a || x.b - y.b,
  );

/** Keep in `list` the few items of highest value; among equals, those of lowest `position`. */
function keepBest(list, few, value, position, item) {
  const beats = (other) =>
    Math.abs(value - other.value) > Confusions.TIE ? value > other.value : position < other.position;
  let place = list.length;
  while (place > 0 && beats(list[place - 1])) place -= 1;
  if (place < few) {
    list.splice(place, 0, { value, position, item });
    list.length = Math.min(list.length, few);
  }
}
