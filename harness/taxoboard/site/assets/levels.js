"use strict";
// The leaderboard at the levels of the first tree. A level's standings are loaded only when it is chosen.

const Levels = (() => {
  const title = ({ depth, name, categories }) =>
    `${name ?? `Level ${depth}`}: ${Format.count(categories, "category", "categories")}`;

  /** Fill the menu, and return the chosen level, or null for the categories themselves. */
  function chosen() {
    const { levels = [], ids } = Data.board;
    if (!levels.length) return null;
    const depths = levels.map(({ depth }) => String(depth));
    const any = `All ${Format.count(ids.length, "category", "categories")}`;
    const place = chooseName("level", depths, { any, texts: levels.map(title) });
    if (place < 0 && View.get("level") !== null)
      Page.tell(`There is no level ${View.get("level")}, so all categories are shown.`);
    return levels[place] ?? null;
  }

  function columnsOf(rankBy, rows) {
    const figure = (key, field) => ({
      key: field,
      title: Data.board.measures[key].title,
      number: true,
      value: (row) => row[field],
      show: (row) => Format.withBar(key, row[field], null),
    });
    const range = ({ rank_range: ranks }) => (ranks && ranks[0] < ranks[1] ? ` (${ranks.join("–")})` : "");
    return [
      { key: "method", title: "Method", value: (row) => row.method, show: (row) => Methods.link(row) },
      {
        title: "Rank",
        number: true,
        show: (row) => [element("b", {}, String(row.rank ?? "–")), element("small", {}, range(row))],
      },
      figure(rankBy, "score"),
      { title: "95% interval", number: true, show: (row) => Format.span(rankBy, row.interval) },
      rankBy !== "accuracy" && figure("accuracy", "accuracy"),
      rows.some((row) => row.coarse_share) && figure("coarse_share", "coarse_share"),
      { title: "Rank on all categories", number: true, show: (row) => String(row.ownRank ?? "–") },
    ].filter(Boolean);
  }

  /** Show the standings at a level in place of the usual ones, or those again. It returns what it shows. */
  async function showStandings(level, results) {
    if (!byId("at-level")) return null;
    byId("at-level").hidden = !level;
    byId("at-categories").hidden = Boolean(level);
    if (!level) return null;

    const { rankBy, headline, rows } = await Data.load(`level-${View.experiment()}-${level.depth}`);
    const own = new Map(results.map((result) => [result.method, result]));
    const marked = rows.map((row) => ({
      ...row,
      marks: own.get(row.method).marks,
      ownRank: own.get(row.method).rank,
    }));
    const verdict = byId("at-level").querySelector(".verdict");
    verdict.textContent = headline;
    verdict.parentElement.hidden = !headline;
    showTable(byId("level-standings"), {
      label: `Standings at ${title(level)}`,
      columns: columnsOf(rankBy, rows),
      rows: marked,
      page: 50,
      note:
        `Each label and answer is taken up to its branch at this level, and all ${level.categories} weigh the same. ` +
        "The other pages are of all categories.",
      empty: "No method can be scored at this level.",
    });
    Page.entitle(title(level));
    return { rankBy, rows: marked };
  }

  async function drawAccuracies(results) {
    if (!byId("levels")) return;
    const { levels, ids } = Data.board;
    const accuracies = await Data.load(`levels-${View.experiment()}`);
    const shown = results.filter((result) => result.rank).slice(0, Charts.markers.length);
    const steps = [...levels, { depth: levels.length + 1, name: null, categories: ids.length }];
    const traces = shown.map((result, index) => {
      const own = [...accuracies[results.indexOf(result)], result.accuracy];
      return {
        ...Charts.series(index),
        name: Charts.name(result, 26),
        x: steps.map(({ depth }) => depth),
        y: own.map((accuracy) => accuracy && 100 * accuracy),
        hovertext: own.map(
          (accuracy, step) =>
            `${Charts.text(result.method)}<br>${Charts.text(title(steps[step]))}<br>${Format.percent(accuracy)}`,
        ),
      };
    });
    const ticks = {
      tickvals: steps.map(({ depth }) => depth),
      ticktext: steps.map(({ depth, name }) => Charts.text(name ?? String(depth))),
    };
    Charts.showKey("levels", shown);
    Charts.draw("levels", traces, {
      ...Charts.withLegend("levels", traces.length),
      xaxis: Charts.axis("Level of the tree, from its top down", ticks),
      yaxis: Charts.axis("Accuracy (%)"),
    });
  }

  return { chosen, showStandings, drawAccuracies };
})();
