"use strict";
// A served leaderboard takes in new entries while it is being looked at.

(() => {
  const ASK_EVERY_MS = 3000;
  const main = byId("main");
  let version = null;

  /** What only a new page can show: another N_train, or the final standings. */
  const frameOf = (page) =>
    [
      page.querySelector("main").dataset.experiments,
      page.querySelector("nav").textContent,
      page.querySelector("main > .notice time")?.dateTime,
      page.querySelectorAll("figure").length,
    ].join();

  function swap(part, fresh) {
    const boxes = (host) => [...host.querySelectorAll(".scroll")];
    const positions = boxes(part).map((box) => [box.scrollLeft, box.scrollTop]);
    fresh.className = part.className;
    part.replaceWith(fresh);
    boxes(fresh).forEach((box, index) => box.scrollTo(...(positions[index] ?? [0, 0])));
  }

  function takeTables(page) {
    const focusedHref = document.activeElement.closest("main a")?.getAttribute("href");
    const parts = (from) => [...from.querySelectorAll("section[data-n], table.by-n-train")];
    const fresh = parts(page);
    parts(document).forEach((part, place) => swap(part, fresh[place]));
    const focused = [...main.querySelectorAll("a")].find((link) => link.getAttribute("href") === focusedHref);
    focused?.focus({ preventScroll: true });
  }

  async function update() {
    const { headers } = await fetch(location.pathname, { method: "HEAD", cache: "no-store" });
    const latest = headers.get("ETag");
    if (latest && latest === version) return;
    const response = await fetch(location.pathname, { cache: "no-store" });
    if (!response.ok) return;
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const { build } = page.querySelector("main").dataset;
    version = latest;
    if (build === main.dataset.build) return;
    if (frameOf(page) !== frameOf(document)) return location.reload();
    main.dataset.build = build;
    takeTables(page);
    Data.renew(build);
    Page.redraw();
  }

  async function keepUpdating() {
    const isTyping = document.activeElement.matches("input, select");
    // If the server is away, the next try will do.
    if (!document.hidden && !isTyping) await update().catch(() => {});
    setTimeout(keepUpdating, ASK_EVERY_MS);
  }

  if ("served" in main.dataset) setTimeout(keepUpdating, ASK_EVERY_MS);
})();
