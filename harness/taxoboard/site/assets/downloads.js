"use strict";
// CSV files that a page makes itself.

const Csv = {
  /** A leading ' keeps a spreadsheet from running a text. `relabel` takes it off again. */
  cell: (value) =>
    typeof value === "string"
      ? `"${value.replace(/^[-=+@]/, "'$&").replaceAll('"', '""')}"`
      : String(value ?? ""),

  line: (values) => values.map(Csv.cell).join(","),

  /** The mark at the start tells a spreadsheet that it is UTF-8. */
  download(name, lines) {
    const file = new Blob(["\ufeff", ...lines.map((line) => `${line}\n`)], { type: "text/csv" });
    element("a", { href: URL.createObjectURL(file), download: name }).click();
  },
};
