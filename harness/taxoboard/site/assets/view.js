"use strict";
// What a page shows is kept after the # of its address, so that it can be shared and Back works.

const View = (() => {
  /** Browsers refuse a page that rewrites its address many times a second. */
  const WRITE_AFTER_MS = 150;
  const { dataset } = document.querySelector("main");
  const experiments = JSON.parse(dataset.experiments);
  const pageLinks = document.querySelectorAll('a[href$=".html"]:not([rel])');
  let hash = location.hash;
  let methods = null;
  let timer;
  let onChange;

  const params = () => new URLSearchParams(hash.slice(1));
  const get = (key) => params().get(key);
  function encode(view) {
    const given = Object.entries(view).filter(([, value]) => (value ?? "") !== "");
    return given.length ? `#${new URLSearchParams(given)}` : "";
  }
  const withChanges = (changes) => encode({ ...Object.fromEntries(params()), ...changes });

  function write() {
    clearTimeout(timer);
    history.replaceState(Scroll.position(), "", hash || "#");
  }

  function writeSoon() {
    clearTimeout(timer);
    timer = setTimeout(write, WRITE_AFTER_MS);
  }

  /** Keep in the address something that is already on the page. */
  function note(changes) {
    hash = withChanges(changes);
    writeSoon();
  }

  /** Typing and sliding `replace` the last step, so that Back does not retrace every key. */
  function set(changes, { replace = false } = {}) {
    if (replace) note(changes);
    else {
      write();
      hash = withChanges(changes);
      history.pushState(history.state, "", hash || "#");
    }
    onChange();
  }

  /** What every link carries: N_train, and the methods that are shown. */
  const kept = () => ({
    n: experiments.includes(Number(get("n"))) ? get("n") : null,
    ...(methods ?? { m: get("m"), mean: get("mean"), b: get("b") }),
  });

  /** Say which methods the page shows, as `m`, `mean` and `b`. Null stands for those of the address. */
  function keep(shown) {
    methods = shown;
    for (const link of pageLinks) {
      link.setAttribute("href", link.getAttribute("href").split("#")[0] + encode(kept()));
      addFilters(link);
    }
  }

  /** The leaderboard's filters and order. Other pages carry them as one value, `list`, and hand them back. */
  function leaderboardView() {
    if (dataset.page !== "index") return Object.fromEntries(new URLSearchParams(get("list") ?? ""));
    return Object.fromEntries(
      [...params()].filter(([key]) => !["n", "m", "mean", "b", "list"].includes(key)),
    );
  }

  /** Put them in a link, if that leads to a page of this board. */
  function addFilters(link) {
    const [, page, own] = /^(\w+)\.html(?:#(.*))?$/.exec(link.getAttribute("href")) ?? [];
    if (!page) return;
    const filters = page === "index" ? leaderboardView() : { list: encode(leaderboardView()).slice(1) };
    const view = encode({ ...Object.fromEntries(new URLSearchParams(own)), ...filters });
    link.setAttribute("href", `${page}.html${view}`);
  }

  function leaveBy(link) {
    addFilters(link);
    write();
  }

  function watch(listener) {
    onChange = listener;
    addEventListener("popstate", () => {
      clearTimeout(timer);
      hash = location.hash;
      Scroll.arrive();
      onChange();
    });
    addEventListener("scroll", writeSoon, { capture: true, passive: true });
    addEventListener("click", ({ target }) => target.closest("a") && leaveBy(target.closest("a")), {
      capture: true,
    });
  }

  /** The place of the chosen N_train; by default the largest. */
  function experiment() {
    const chosen = experiments.indexOf(Number(get("n")));
    return chosen < 0 ? experiments.length - 1 : chosen;
  }

  return {
    get,
    set,
    note,
    keep,
    watch,
    experiments,
    experiment,
    /** Whether the address has caught up with the view. */
    isWritten: () => hash === location.hash,
    link: (page, view = {}) => `${page}.html${encode({ ...kept(), ...view })}`,
    go(href) {
      const link = element("a", { href });
      leaveBy(link);
      location.href = link.href;
    },
  };
})();
