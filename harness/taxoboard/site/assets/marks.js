"use strict";
// The corrections that a visitor has marked. They stay in this browser, for this board, until it takes them up.

const Marks = (() => {
  let key = null;
  /** By item's id: a category's id, or null to drop the item. */
  let marks = new Map();

  /** A sandboxed frame has no storage, and its marks last as long as the page. */
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  /** Another tab may have marked more. */
  function refresh() {
    marks = new Map(stored((storage) => JSON.parse(storage.getItem(key) ?? "[]")) ?? marks);
  }

  function change(edit) {
    refresh();
    edit(marks);
    stored((storage) => storage.setItem(key, JSON.stringify([...marks])));
  }

  /** Take this board's marks, and forget those on items that it has dropped, or labelled so, by now. */
  async function load() {
    const { identity, corrected } = await Data.load("marking");
    key = `taxoboard marks ${identity}`;
    change((all) => {
      for (const [id, label] of corrected) if (label === null || all.get(id) === label) all.delete(id);
    });
  }

  function download() {
    refresh();
    const lines = [...marks].map(
      ([id, label]) => `${Csv.line([id, label])},${label === null ? "drop" : "relabel"}`,
    );
    Csv.download("corrections.csv", ["id,label,action", ...lines]);
  }

  addEventListener("storage", (event) => event.key === key && Page.redraw());

  return {
    load,
    download,
    get: (id) => marks.get(id),
    size: () => marks.size,
    /** `undefined` takes the mark off. */
    set: (id, label) => change((all) => (label === undefined ? all.delete(id) : all.set(id, label))),
    clear: () => change((all) => all.clear()),
  };
})();
