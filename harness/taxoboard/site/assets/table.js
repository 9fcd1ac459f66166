"use strict";
// Tables that sort by any column, with the order kept in the view.

/** Missing values come last either way. */
function compareValues(a, b, descending) {
  if (Format.absent(a) || Format.absent(b)) return Format.absent(a) - Format.absent(b);
  const order = typeof a === "string" ? a.localeCompare(b, "en", { numeric: true }) : a - b;
  return descending ? -order : order;
}

/** The order that the view asks of a table: `key`, or `-key` for descending. */
function chosenOrder(name, fallback) {
  const order = View.get(name) ?? fallback;
  return { key: order.replace(/^-/, ""), descending: order.startsWith("-") };
}

function makeSortable(header, name, key, order, startsDescending) {
  const active = order.key === key;
  if (active) header.setAttribute("aria-sort", order.descending ? "descending" : "ascending");
  else header.removeAttribute("aria-sort");
  const descending = active ? !order.descending : startsDescending;
  header.querySelector("button").onclick = () => View.set({ [name]: descending ? `-${key}` : key });
}

/**
 * Show rows a page at a time. A column has a `title` and `show(row)`; with `key` and `value(row)` it
 * sorts, and with `number` it aligns right. The first column heads its rows.
 */
function showTable(
  host,
  { label, columns, rows, order: fallback = "", page = 25, empty = "Nothing matches.", className = "" },
) {
  if (!rows.length) return host.replaceChildren(element("p", { className: "empty" }, empty));
  const order = chosenOrder(host.id, fallback);
  const sorter = columns.find((column) => column.key === order.key);
  const sorted = sorter
    ? rows.toSorted((a, b) => compareValues(sorter.value(a), sorter.value(b), order.descending))
    : rows;
  const focused = [...host.querySelectorAll("th button")].indexOf(document.activeElement);
  const align = (column) => (column.number ? "number" : "");

  const headers = columns.map((column) => {
    const title = column.key ? element("button", { type: "button" }, column.title) : column.title;
    const header = element("th", { scope: "col", className: align(column) }, title);
    if (column.key) makeSortable(header, host.id, column.key, order, Boolean(column.number));
    return header;
  });
  const body = element("tbody");
  const cell = (row, column, index) =>
    element(
      index ? "td" : "th",
      { className: align(column), ...(index ? {} : { scope: "row" }) },
      column.show(row),
    );
  const line = (row) =>
    element(
      "tr",
      {},
      columns.map((column, index) => cell(row, column, index)),
    );
  const more = paged(host.id, body, sorted, page, line);

  const table = element("table", { className }, element("thead", {}, element("tr", {}, headers)), body);
  host.replaceChildren(
    element("div", { className: "scroll", role: "region", ariaLabel: label, tabIndex: 0 }, table),
    more,
  );
  host.querySelectorAll("th button")[focused]?.focus();
}
