"use strict";
// Where a visitor was on a page. The browser would go back there too early, before the page is drawn.

const Scroll = (() => {
  history.scrollRestoration = "manual";
  const boxes = () => [...document.querySelectorAll(".scroll")];
  /** Not text boxes, whose focus would bring up a phone's keyboard. */
  const stops = () => [...document.querySelectorAll("main :is(a, button, select, summary, [tabindex='0'])")];
  /** From arriving at a view until it is drawn: the `position` that the history has for it, if any. */
  let arrival = { position: history.state, isNewPage: true };

  function position() {
    if (arrival) return arrival.position;
    return {
      top: scrollY,
      focus: stops().indexOf(document.activeElement),
      boxes: boxes().map((box) => [box.scrollLeft, box.scrollTop]),
    };
  }

  /** Go back to where the visitor was, or else to what a link sought, or else to the top. */
  function settle() {
    if (!arrival) return;
    const { position, isNewPage } = arrival;
    const sought = document.querySelector(".sought");
    arrival = null;
    if (position) {
      stops()[position.focus]?.focus({ preventScroll: true });
      scrollTo(0, position.top);
      boxes().forEach((box, index) => box.scrollTo(...(position.boxes[index] ?? [0, 0])));
    } else if (sought) {
      sought.scrollIntoView({ block: "center" });
      sought.querySelector("summary, a")?.focus({ preventScroll: true });
    } else if (!isNewPage) {
      byId("main").focus({ preventScroll: true });
      scrollTo(0, 0);
    }
  }

  // A browser takes what lies under a table's fixed header or names to be in sight.
  addEventListener("focusin", ({ target }) => {
    const box = target.closest?.("td, th")?.closest(".scroll");
    if (!box || !target.matches(":focus-visible")) return;
    const names = target.closest("tr").querySelector(".name");
    const top = target.closest("thead") ? 0 : box.querySelector("thead").offsetHeight;
    const left = !names || names.contains(target) ? 0 : names.offsetWidth;
    target.style.scrollMargin = `${top + 4}px 4px 4px ${left + 4}px`;
    target.scrollIntoView({ block: "nearest", inline: "nearest" });
    keepHeadersInSight();
  });

  /** A header sticks to the top of its box, and so must move down as far as that leaves the window. */
  function keepHeadersInSight() {
    for (const box of boxes()) {
      const { top, bottom } = box.getBoundingClientRect();
      box.style.setProperty("--out-of-sight", `${top < 0 && bottom > 0 ? -top - 1 : 0}px`);
    }
  }
  addEventListener("scroll", keepHeadersInSight, { passive: true });

  return { position, settle, arrive: () => (arrival = { position: history.state, isNewPage: false }) };
})();
