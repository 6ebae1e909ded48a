// Trial lists and responses as CSV, for the page and the server alike.

// What is saved with each answer, after the list's own columns.
export const MEASURES = ["response", "rt_ms", "replays", "zoom", "dropped_frames", "player", "time"];

export const fileName = (participant) => `participant-${String(participant).padStart(3, "0")}.csv`;

// An object for each row. It takes a list that a spreadsheet has saved again, too.
export function parse(text) {
  const separator = text.match(/[,;\t]/)?.[0] ?? ",";
  const cell = new RegExp(`(?:"((?:[^"]|"")*)"|([^${separator}\r\n]*))(${separator}|\r\n?|\n|$)`, "g");
  const lines = [[]];
  for (const [, quoted, bare, end] of text.replace(/^\ufeff/, "").matchAll(cell)) {
    lines.at(-1).push((quoted?.replaceAll('""', '"') ?? bare).trim());
    if (end !== separator) lines.push([]);
  }
  const [names, ...rows] = lines.filter((cells) => cells.some(Boolean));
  return rows.map((cells) => Object.fromEntries(names.flatMap((name, i) => (name ? [[name, cells[i] ?? ""]] : []))));
}

function format(value) {
  const text = String(value ?? "NA");
  const safe = /^[=+\-@\t\r]/.test(text) && Number.isNaN(Number(text)) ? `'${text}` : text;
  return /[",\r\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

const line = (cells) => `${cells.map(format).join(",")}\n`;

// A paddle's place against the landing place, in metres; nothing for other questions.
export function scores(row, { response }) {
  if (!("landing_x" in row)) return {};
  const [landing, width] = [row.landing_x, row.paddle_width].map((text) => Number(text.replace(",", ".")));
  const error = Number((response - landing).toFixed(6));
  return { error, abs_error: Math.abs(error), caught: Number(Math.abs(error) <= width / 2) };
}

export const header = (row) => line([...Object.keys(row), ...MEASURES, ...Object.keys(scores(row, {}))]);
export const record = (row, answer) =>
  line([...Object.values(row), ...MEASURES.map((name) => answer[name]), ...Object.values(scores(row, answer))]);
