"use strict";
// What a page shows is kept after the # of its address, so that it can be shared and Back works.

const View = (() => {
  const params = () => new URLSearchParams(location.hash.slice(1));
  const get = (key) => params().get(key);
  const encode = (view) =>
    new URLSearchParams(Object.entries(view).filter(([, value]) => value !== null && value !== ""));
  const here = (changes) => `#${encode({ ...Object.fromEntries(params()), ...changes })}`;

  /** Typing and sliding `replace` the last step, so that Back does not retrace every key. */
  function set(changes, { replace = false } = {}) {
    if (replace) location.replace(here(changes));
    else location.hash = here(changes);
  }

  /** Keep in the address something that is already on the page. */
  function note(changes) {
    history.replaceState(history.state, "", here(changes));
    document.querySelector("main").dataset.drawn = location.hash;
  }

  /** The place of the chosen N_train; by default the largest. */
  function experiment() {
    const { experiments } = Data.board;
    const chosen = experiments.indexOf(Number(get("n")));
    return chosen < 0 ? experiments.length - 1 : chosen;
  }

  function tell(text) {
    Object.assign(document.getElementById("message"), { textContent: text, hidden: !text });
  }

  function showExperiment() {
    const nTrain = String(Data.board.experiments[experiment()]);
    for (const button of document.querySelectorAll("#experiments button")) {
      button.setAttribute("aria-pressed", button.value === nTrain);
      button.onclick = () => set({ n: button.value });
    }
    for (const section of document.querySelectorAll("section[data-n]"))
      section.classList.toggle("unchosen", section.dataset.n !== (nTrain === "null" ? "" : nTrain));
    for (const link of document.querySelectorAll("a[data-keeps-n]")) link.hash = encode({ n: get("n") });
  }

  /** Call `draw` now and whenever the view, the width or the colour scheme changes; never two at once. */
  function start(draw) {
    const main = document.querySelector("main");
    let queue = Promise.resolve();
    let waiting = 0;
    let width = main.clientWidth;

    function redraw() {
      waiting += 1;
      main.setAttribute("aria-busy", true);
      queue = queue.then(async () => {
        try {
          if (waiting === 1) {
            tell("");
            showExperiment();
            await draw();
          }
        } catch (error) {
          tell(`This view could not be shown. ${error.message}`);
          console.error(error);
        }
        waiting -= 1;
        main.setAttribute("aria-busy", waiting > 0);
        main.dataset.drawn = waiting ? "…" : location.hash;
      });
    }

    addEventListener("hashchange", redraw);
    addEventListener("resize", () => {
      if (main.clientWidth !== width) redraw();
      width = main.clientWidth;
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    // The link's own #main would replace the view.
    document.querySelector(".skip").onclick = (event) => {
      event.preventDefault();
      main.focus();
    };
    View.redraw = redraw;
    redraw();
  }

  return {
    get,
    set,
    note,
    tell,
    start,
    experiment,
    /** The chosen N_train's own part of the page. */
    section: () => document.querySelector("section[data-n]:not(.unchosen)"),
    /** A suite has no page for a method, but a row for it on its page of boards. */
    methodHref: (m) => View.link(Data.board.boards ? "boards" : "method", { m }),
    link: (page, view) => `${page}.html#${encode({ n: get("n"), ...view })}`,
  };
})();
