"use strict";
// A confusion matrix, sparse and by rows, with the lists that the build made from it. Column −1 is no answer.

class Confusions {
  /** Rates come in single precision, so anything closer than this is equal. */
  static TIE = 1e-7;

  /** A method's matrices by kind; `place` may be "mean". */
  static load(experiment, place) {
    const decode = (kinds) =>
      Object.fromEntries(Object.entries(kinds).map(([kind, given]) => [kind, new Confusions(given)]));
    return Data.load(`confusions-${experiment}-${place}`, decode);
  }

  constructor({ starts, columns, rates, costliest, nearest, far, close }) {
    Object.assign(this, { costliest, nearest, far, close });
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

  classSim(a, b) {
    return (this.rate(a, b) + this.rate(b, a)) / 2;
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
      if (column >= 0 && rate > above && this.classSim(row, column) > above) leader[find(row)] = find(column);
    });
    const groups = Map.groupBy(leader.keys(), find);
    return [...groups.values()].filter((group) => group.length > 1).sort((a, b) => b.length - a.length);
  }
}
