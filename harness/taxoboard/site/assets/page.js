"use strict";
// Draws a page whenever its view changes, and says so while its data is on the way or has failed to come.

const Page = (() => {
  /** A shorter wait would only flicker. */
  const NOTICED_AFTER_MS = 80;
  const main = byId("main");
  const plainTitle = document.title;
  let draw;
  let turn = 0;
  let slow = null;

  const tell = (text) => byId("message").append(element("p", { className: "notice" }, text));

  /** With `hidesFigures`, what scripts drew is hidden, since it may be of another method or N_train. */
  function showStatus(content, hidesFigures) {
    clearTimeout(slow);
    slow = null;
    byId("status").replaceChildren(...content);
    main.classList.toggle("waiting", hidesFigures);
  }

  async function patiently(work, text, hidesFigures) {
    slow ??= setTimeout(() => showStatus([text], hidesFigures), NOTICED_AFTER_MS);
    try {
      await work();
    } catch (error) {
      const retry = () => {
        main.focus({ preventScroll: true });
        redraw();
      };
      showStatus([error.message, pushButton("Try again", retry)], hidesFigures);
      console.error(error);
      return false;
    }
    showStatus([], false);
    return true;
  }

  function showExperiment() {
    const [asked, nTrain] = [View.get("n"), String(View.experiments[View.experiment()] ?? "")];
    if (asked !== null && asked !== nTrain)
      tell(`There are no results for N_train ${asked}${nTrain && `, so those for ${nTrain} are shown`}.`);
    for (const button of document.querySelectorAll("#experiments button")) {
      button.ariaPressed = button.value === nTrain;
      button.onclick = () => View.set({ n: button.value });
    }
    for (const section of document.querySelectorAll("section[data-n]"))
      section.classList.toggle("unchosen", section.dataset.n !== nTrain);
  }

  async function drawTables() {
    await Data.loadBoard();
    await draw();
  }

  async function run(own) {
    if (own !== turn) return;
    byId("message").replaceChildren();
    View.keep(null);
    Charts.forget();
    showExperiment();
    if (await patiently(drawTables, "Loading…", true)) {
      Scroll.settle();
      await patiently(Charts.flush, "Loading the charts…", false);
    }
    main.ariaBusy = own !== turn;
  }

  /** Changes that come in a burst, as from a slider, are drawn once. */
  function redraw() {
    Data.abandon();
    main.ariaBusy = true;
    setTimeout(run, 0, ++turn);
  }

  /** Call `drawView` now and whenever the view, the width or the colour scheme changes. */
  function start(drawView) {
    draw = drawView;
    let width = main.clientWidth;
    View.watch(redraw);
    addEventListener("resize", () => {
      if (main.clientWidth !== width) redraw();
      width = main.clientWidth;
    });
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", redraw);
    // On a phone the menu is one line, which scrolls.
    const current = document.querySelector("header [aria-current]");
    current.parentElement.scrollLeft = current.offsetLeft - (innerWidth - current.offsetWidth) / 2;
    // The link's own #main would replace the view.
    document.querySelector(".skip").onclick = (event) => {
      event.preventDefault();
      main.focus();
    };
    redraw();
  }

  return {
    start,
    redraw,
    tell,
    /** Open the page with its finding. */
    say: (...parts) => byId("finding").replaceChildren(...parts.flat()),
    /** Name in the tab what the page is about. */
    entitle: (...subjects) => (document.title = [...subjects.filter(Boolean), plainTitle].join(" · ")),
    /** The chosen N_train's own part of the page. */
    section: () => document.querySelector("section[data-n]:not(.unchosen)"),
  };
})();
