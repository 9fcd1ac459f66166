"use strict";
// The corrections that a visitor has marked. They stay in this browser until they are downloaded.

const Marks = (() => {
  const KEY = `taxoboard marks ${location.pathname}`;

  /** A sandboxed frame has no storage, and its marks last as long as the page. */
  function stored(use) {
    try {
      return use(localStorage);
    } catch {
      return null;
    }
  }

  const read = () => stored((storage) => JSON.parse(storage.getItem(KEY)));

  /** By item's id: a category's id, or null to drop the item. */
  let marks = new Map(read());

  /** Starts from what is stored, since another tab may have marked more. */
  function change(edit) {
    marks = new Map(read() ?? marks);
    edit(marks);
    stored((storage) => storage.setItem(KEY, JSON.stringify([...marks])));
  }

  /** `relabel` takes off the ' that keeps a spreadsheet from running a cell. */
  const cell = (text) => `"${text.replace(/^[-=+@]/, "'$&").replaceAll('"', '""')}"`;

  function download() {
    const rows = [...marks].map(
      ([id, label]) => `${cell(id)},${label === null ? ",drop" : `${cell(label)},relabel`}\n`,
    );
    const href = URL.createObjectURL(new Blob(["\ufeffid,label,action\n", ...rows], { type: "text/csv" }));
    element("a", { href, download: "corrections.csv" }).click();
  }

  return {
    download,
    get: (id) => marks.get(id),
    size: () => marks.size,
    /** `undefined` takes the mark off. */
    set: (id, label) => change((all) => (label === undefined ? all.delete(id) : all.set(id, label))),
    clear: () => change((all) => all.clear()),
    /** Forget those that the board has taken up since they were made. */
    settle: ({ ids, labels }) =>
      change((all) =>
        ids.forEach((id, item) => all.get(id) === Data.board.ids[labels[item]] && all.delete(id)),
      ),
  };
})();
