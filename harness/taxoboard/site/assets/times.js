"use strict";
// Times in the visitor's own zone, and a deadline that passes while the site stays as it was built.

const Times = (() => {
  const LONGEST_TIMEOUT_MS = 2 ** 31 - 1;
  const style = { dateStyle: "medium", timeStyle: "short" };

  /** A time in the visitor's zone, or null where that is UTC. */
  function local(time) {
    const date = new Date(time);
    return date.getTimezoneOffset() ? date.toLocaleString(undefined, style) : null;
  }

  function watchDeadline(notice) {
    const wait = new Date(notice.querySelector("time").dateTime) - Date.now();
    const words = notice.querySelector("[data-passed]");
    if (wait < 0) words.textContent = words.dataset.passed;
    else setTimeout(watchDeadline, Math.min(wait + 1000, LONGEST_TIMEOUT_MS), notice);
  }

  for (const time of document.querySelectorAll("time")) {
    const own = local(time.dateTime);
    if (own) time.append(` (${own} your time)`);
  }
  if (byId("deadline")) watchDeadline(byId("deadline"));

  return { local };
})();
