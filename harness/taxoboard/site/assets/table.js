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

/** Fill `list` with the first of `rows`, and return a button for more. The view keeps how many show. */
function paged(name, list, rows, page, make) {
  const more = element("button", { type: "button", className: "more" });
  function extend(size) {
    list.append(...rows.slice(list.children.length, size).map(make));
    const left = rows.length - list.children.length;
    Object.assign(more, { hidden: !left, textContent: `Show more (${Format.whole(left)} left)` });
  }
  more.onclick = () => {
    const first = list.children.length;
    extend(first + 4 * page);
    View.note({ [`${name}-shown`]: list.children.length });
    Object.assign(list.children[first], { tabIndex: -1 }).focus({ preventScroll: true });
  };
  extend(Math.max(page, Number(View.get(`${name}-shown`)) || 0));
  return more;
}

/**
 * Show rows a page at a time, and return them all in order. A column has a `title` and `show(row)`; with `key`
 * and `value(row)` it sorts, and with `number` it aligns right, and sorts the highest first unless it
 * `isLowestFirst`. The first column heads its rows, and stays in sight.
 */
function showTable(
  host,
  {
    label,
    columns,
    rows,
    order: fallback = "",
    page = 25,
    empty = "Nothing matches.",
    className = "",
    isChosen = () => false,
    note = "",
  },
) {
  if (!rows.length) {
    host.replaceChildren(element("p", { className: "empty" }, empty));
    return rows;
  }
  const order = chosenOrder(host.id, fallback);
  const sorter = columns.find((column) => column.key === order.key);
  const sorted = sorter
    ? rows.toSorted((a, b) => compareValues(sorter.value(a), sorter.value(b), order.descending))
    : rows;
  const focused = [...host.querySelectorAll("th button")].indexOf(document.activeElement);
  const { scrollLeft = 0, scrollTop = 0 } = host.querySelector(".scroll") ?? {};
  const classOf = (column, index) => (index ? (column.number ? "number" : "") : "name");

  const headers = columns.map((column, index) => {
    const title = column.key ? element("button", { type: "button" }, column.title) : column.title;
    const header = element("th", { scope: "col", className: classOf(column, index) }, title);
    if (column.key)
      makeSortable(header, host.id, column.key, order, Boolean(column.number && !column.isLowestFirst));
    return header;
  });
  const cell = (row, column, index) =>
    element(
      index ? "td" : "th",
      { className: classOf(column, index), ...(index ? {} : { scope: "row" }) },
      column.show(row),
    );
  const line = (row) =>
    element(
      "tr",
      { className: isChosen(row) ? "chosen" : "" },
      columns.map((column, index) => cell(row, column, index)),
    );
  const body = element("tbody");
  const more = paged(host.id, body, sorted, page, line);
  const table = element("table", { className }, element("thead", {}, element("tr", {}, headers)), body);
  const box = element("div", { className: "scroll", role: "region", ariaLabel: label, tabIndex: 0 }, table);
  host.replaceChildren(box, element("p", { className: "note" }, note), more);
  if (scrollLeft || scrollTop) box.scrollTo(scrollLeft, scrollTop);
  host.querySelectorAll("th button")[focused]?.focus({ preventScroll: true });
  return sorted;
}

/** A column that sorts by a figure, and shows it in a `format`. */
const figureColumn = (key, title, value, format) => ({
  key,
  title,
  number: true,
  value,
  show: (row) => format(value(row), row),
});
