"use strict";
// The leaderboard at the levels of the first tree. A level's standings are loaded only when it is chosen.

const Levels = (() => {
  const title = ({ depth, name, categories }) =>
    `${name ?? `Level ${depth}`}: ${Format.categories(categories)}`;

  /** Fill the menu, and return the chosen level, or null for the categories themselves. */
  function chosen(section) {
    const { levels = [], ids } = Data.board;
    if (!levels.length) return null;
    const level = levels.find(({ depth }) => String(depth) === View.get("level")) ?? null;
    const menu = section.querySelector("[name=level]");
    const choices = [
      ["", `All ${Format.categories(ids.length)}`],
      ...levels.map((each) => [each.depth, title(each)]),
    ];
    fillMenu(menu, choices, level?.depth ?? "");
    menu.onchange = () => View.set({ level: menu.value });
    if (!level && View.get("level") !== null)
      Page.tell(`There is no level ${View.get("level")}, so all categories are shown.`);
    return level;
  }

  function columnsOf(rankBy, rows) {
    const figure = (key, field) =>
      figureColumn(
        field,
        Data.board.measures[key].title,
        (row) => row[field],
        (value) => Format.score(key, value),
      );
    const range = ({ rank_range: ranks }) => (ranks && ranks[0] < ranks[1] ? ` (${ranks.join("–")})` : "");
    return [
      { key: "method", title: "Method", value: (row) => row.method, show: Methods.link },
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

  /**
   * Show the standings at the chosen level in place of the usual ones, or those again. It returns null, or
   * the level with its `title`, `rankBy`, `rows` of the `shown` results, and `headline` if that is about those.
   */
  async function showStandings(section, shown) {
    const level = chosen(section);
    const host = section.querySelector("[data-at-level]");
    host.hidden = !level;
    for (const part of section.querySelectorAll("[data-of-categories]")) part.hidden = Boolean(level);
    if (!level) return null;

    const { rankBy, headline, rows: all } = await Data.load(`level-${View.experiment()}-${level.depth}`);
    const own = new Map(shown.map((result) => [result.method, result]));
    const rows = all
      .filter(({ method }) => own.has(method))
      .map((row) => ({
        ...row,
        [rankBy]: row.score,
        ranking_interval: row.interval,
        marks: own.get(row.method).marks,
        ownRank: own.get(row.method).rank,
      }));
    const sorted = showTable(host, {
      label: `Standings at ${title(level)}`,
      columns: columnsOf(rankBy, rows),
      rows,
      page: 50,
      note:
        "Each label and answer is taken up to its branch at this level, " +
        `and ${Data.board.measures.accuracy.name} weighs all ${level.categories} the same. ` +
        "The other pages are of all categories.",
      empty: "No method that is shown can be scored at this level.",
    });
    Page.entitle(title(level));
    const hasLeaders = all.slice(0, 2).every(({ method }) => own.has(method));
    return { ...level, title: title(level), rankBy, rows, sorted, headline: hasLeaders ? headline : null };
  }

  function download({ depth, rankBy, sorted }) {
    const header = "method,n_train,level,rank,rank_by,score,interval_low,interval_high,accuracy";
    const nTrain = View.experiments[View.experiment()];
    const line = ({ method, rank, score, interval, accuracy }) =>
      Csv.line([method, nTrain, depth, rank, rankBy, score, interval?.[0], interval?.[1], accuracy]);
    Csv.download("standings.csv", [header, ...sorted.map(line)]);
  }

  async function drawAccuracies(results, shown) {
    if (!byId("levels")) return;
    const { levels, ids } = Data.board;
    const accuracies = await Data.load(`levels-${View.experiment()}`);
    const steps = [...levels, { depth: levels.length + 1, name: null, categories: ids.length }];
    const ranked = shown.filter((result) => result.rank);
    const traces = Charts.lines("levels", ranked).map(({ result, look }) => {
      const own = [...accuracies[results.indexOf(result)], result.accuracy];
      return {
        ...look,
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
    Charts.draw("levels", traces, {
      ...Charts.withLegend("levels", traces.length),
      xaxis: Charts.axis("Level of the tree, from its top down", ticks),
      yaxis: Charts.axis("Mean recall of its branches (%)"),
    });
  }

  return { showStandings, download, drawAccuracies };
})();
