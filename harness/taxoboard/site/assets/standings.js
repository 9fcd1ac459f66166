"use strict";
// The standings, which are in the page already. This makes all that goes with them follow the view.

const Standings = (() => {
  const rowsOf = (section) => [...section.querySelector(".standings tbody").rows];
  const methodOf = (row) => row.cells[1].dataset.value;

  function sort(table) {
    const order = chosenOrder("sort", "rank");
    const headers = [...table.tHead.rows[0].cells];
    for (const header of headers.filter((each) => each.dataset.key)) {
      const { key, order: best } = header.dataset;
      const isSpeed = key.startsWith("fact.") && Facts.isMoreBetter(key.slice("fact.".length));
      makeSortable(header, "sort", key, order, best === "descending" || isSpeed);
    }
    const header = headers.find((each) => each.dataset.key === order.key) ?? headers[0];
    function value(row) {
      const text = row.cells[header.cellIndex].dataset.value;
      return header.classList.contains("number") ? parseFloat(text) : text || null;
    }
    table.ranked ??= [...table.tBodies[0].rows];
    const sorted = table.ranked.toSorted((a, b) => compareValues(value(a), value(b), order.descending));
    // Moving a row would take the focus from a link in it.
    if (sorted.some((row, place) => row.sectionRowIndex !== place)) table.tBodies[0].append(...sorted);
  }

  /** Hide the rows of the methods that are not `shown`, in every table of the page. */
  function showRows(section, shown, results) {
    const names = new Set(shown.map((result) => result.method));
    const isFiltered = shown.length < results.length;
    for (const row of rowsOf(section)) row.hidden = !names.has(methodOf(row));
    for (const row of document.querySelectorAll("tr[data-method]"))
      row.hidden = isFiltered && !names.has(row.dataset.method);
    section.querySelector("[data-shown]").textContent = isFiltered
      ? `${shown.length} of ${Format.count(results.length, "method")} shown. Ranks are among all of them.`
      : "";
  }

  /** Each method is compared with the first that is shown, and that one with the second. */
  function linkRivals(section, shown) {
    for (const row of rowsOf(section)) {
      const link = row.querySelector("[data-compare]");
      if (!link) continue;
      const rival = shown.find((result) => result.method !== methodOf(row));
      link.hidden = !rival;
      link.href = View.link("compare", { a: methodOf(row), b: rival?.method, m: null });
      link.ariaLabel = `Compare ${methodOf(row)} with ${rival?.method}`;
    }
  }

  /** The menu leads to methods that are shown: those that the visitor came with, or else the first. */
  function linkMenu(shown) {
    const names = shown.map((result) => result.method);
    const [a, b] = new Set([...Methods.inView().filter((name) => names.includes(name)), ...names]);
    View.keep({ m: a });
    document.querySelector('nav [href^="compare.html"]')?.setAttribute("href", View.link("compare", { b }));
  }

  /** In the tables of every N_train, a name leads to the chosen one, or else to the last that it entered. */
  function linkNames() {
    const chosen = View.experiments[View.experiment()];
    for (const row of document.querySelectorAll(".by-n-train tbody tr")) {
      const figure =
        row.querySelector(`[data-n="${chosen}"]`) ?? [...row.querySelectorAll("[data-n]")].at(-1);
      if (figure) row.querySelector("th a").href = figure.href;
    }
  }

  /** Mark the results on the Pareto front of a fact. With no `key`, there is none. */
  function markFront(section, { key = null, front = [] }) {
    const names = new Set(front.map((result) => result.method));
    for (const row of rowsOf(section)) {
      row.querySelector(".front")?.remove();
      const chip = element("span", { className: "mark front" }, "Pareto front");
      if (names.has(methodOf(row))) row.querySelector(".below").append(" ", chip);
    }
    section.querySelector("[data-front]").textContent = front.length
      ? `On the Pareto front, no method that is shown is better both in its score and in ${key}.`
      : "";
  }

  /** For some rows in order of rank, where no test of the first two is at hand. */
  function plainFinding(rows, key) {
    const [first, second] = rows.filter((row) => row.rank);
    if (!first) return rows.length ? "No method that is shown is ranked." : "No method fits.";
    const score = `its ${Data.board.measures[key].name} is ${Format.score(key, first[key])}`;
    if (!second) return `${first.method} is the only ranked method shown, and ${score}.`;
    const leads = second.rank === first.rank ? "shares the lead of" : "leads";
    return `${first.method} ${leads} those shown, and ${score}.`;
  }

  /** The headline is on the first two methods that are shown, at the `level` if there is one. */
  async function showHeadline(section, shown, results, level) {
    const box = section.querySelector(".headline");
    const say = (sentence, ...more) =>
      box.replaceChildren(element("p", { className: "verdict" }, sentence), ...more);
    box.asBuilt ??= [...box.childNodes];
    if (level) {
      const where = element("p", {}, `At ${level.title}.`);
      return say(level.headline ?? plainFinding(level.rows, level.rankBy), where);
    }
    if (shown.length === results.length) return box.replaceChildren(...box.asBuilt);

    const [a, b] = shown.filter((result) => result.rank);
    if (!b || Data.board.overallOnly) return say(plainFinding(shown, Data.board.rankBy));
    const verdict = await Data.verdict(View.experiment(), results.indexOf(a), results.indexOf(b));
    const href = View.link("compare", { a: a.method, b: b.method, m: null });
    say(verdict.sentence, element("a", { href }, "See where they differ"));
  }

  /** The rows that are shown, in their order, with the columns of results.csv. */
  async function download(section, results) {
    const [header, ...lines] = await Data.load(`csv-${View.experiment()}`);
    const lineOf = new Map(results.map((result, place) => [result.method, lines[place]]));
    const shown = rowsOf(section).filter((row) => !row.hidden);
    Csv.download("standings.csv", [header, ...shown.map((row) => lineOf.get(methodOf(row)))]);
  }

  return { sort, showRows, linkRivals, linkMenu, linkNames, markFront, showHeadline, download };
})();
