"use strict";
// The board's data, loaded on demand through script tags, which work from the file system too.

const Data = (() => {
  const own = document.currentScript.src;
  let build = new URL(own).search;
  const received = new Map();
  const requests = new Map();

  let abandoned = 0;

  /** A failure is forgotten, so that asking again tries again. */
  function once(key, make) {
    if (!requests.has(key)) {
      requests.set(key, make());
      requests.get(key).catch(() => requests.delete(key));
    }
    const asked = abandoned;
    return requests.get(key).finally(() => asked < abandoned && new Promise(() => {}));
  }

  const script = (path, hasRun) =>
    new Promise((resolve, reject) => {
      const done = () => (hasRun() ? resolve() : reject(new Error(`${path} could not be loaded.`)));
      document.head.append(
        Object.assign(document.createElement("script"), { src: path + build, onload: done, onerror: done }),
      );
    });

  const load = (name, decode = (value) => value) =>
    once(name, async () => {
      await script(`data/${name}.js`, () => received.has(name));
      const value = received.get(name);
      received.delete(name);
      return decode(value);
    });

  function unpack(text, Type) {
    const letters = atob(text);
    const bytes = new Uint8Array(letters.length);
    for (let i = 0; i < bytes.length; i++) bytes[i] = letters.charCodeAt(i);
    return new Type(bytes.buffer);
  }

  /** A function from a place to whether its bit is set. */
  function unpackBits(text) {
    const bytes = unpack(text, Uint8Array);
    return (place) => Boolean(bytes[place >> 3] & (128 >> (place & 7)));
  }

  return {
    /** Whoever still waits for data is never answered, so that a late file cannot draw over a newer view. */
    abandon: () => (abandoned += 1),
    /** The boards of a suite share one copy, beside this file. */
    loadPlotly: () => once("plotly", () => script(new URL("plotly.min.js", own).href, () => window.Plotly)),
    loadBoard: () => load("board", (board) => (Data.board = board)),
    load,
    get build() {
      return build;
    },
    /** Forget what was loaded, since the site has been built anew. */
    renew(mark) {
      build = `?${mark}`;
      for (const key of requests.keys()) if (key !== "plotly") requests.delete(key);
    },
    unpack,
    unpackBits,
    unpackCategories: (text) => unpack(text, Data.board.ids.length < 2 ** 15 ? Int16Array : Int32Array),
    receive: (name, value) => received.set(name, value),

    /** Best first. A method's place in this list is its place in every other. */
    results: (experiment) => load(`results-${experiment}`),

    /** For each method, the recall on each category, NaN where untested. */
    recalls: (experiment) =>
      load(`recalls-${experiment}`, (text) => {
        const all = unpack(text, Float64Array);
        const size = Data.board.ids.length;
        return Array.from({ length: all.length / size }, (_, place) =>
          all.subarray(place * size, (place + 1) * size),
        );
      }),

    /** The verdict on the method at place `a` minus that at `b`, or null if the site has none. */
    async verdict(experiment, a, b) {
      const verdicts = await load(`verdicts-${experiment}-${Math.min(a, b)}`);
      const verdict = verdicts[Math.abs(a - b)] ?? null;
      if (a <= b || !verdict) return verdict;
      const turned = (interval) => interval && [-interval[1], -interval[0]];
      return {
        ...verdict,
        difference: verdict.difference && -verdict.difference,
        interval: turned(verdict.interval),
        boards: verdict.boards?.map((lead) => lead && [turned(lead[0]), lead[1]]),
      };
    },

    /** A test of whether the methods at two places really differ in a category, or null if the site has none. */
    async realDifferences(experiment, a, b) {
      const bits = (await load(`real-${experiment}`))[`${Math.min(a, b)} ${Math.max(a, b)}`];
      return bits === undefined ? null : unpackBits(bits);
    },
  };
})();

/** The mean of the numbers that are not NaN, or NaN. */
function mean(values) {
  let sum = 0;
  let size = 0;
  for (const value of values) {
    if (Number.isNaN(value)) continue;
    sum += value;
    size += 1;
  }
  return sum / size;
}

/** Each category's recall, averaged over the ranked methods. */
function meanRecalls(results, recalls) {
  const ranked = recalls.filter((_, place) => results[place].is_rival);
  return Float64Array.from(Data.board.ids, (_, category) => mean(ranked.map((own) => own[category])));
}
