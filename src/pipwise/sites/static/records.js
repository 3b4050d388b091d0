// A list of records, such as a party's heroes, with a box for each field.
import { button, el, menu } from "./elements.js";

const MOST_RECORDS = 40;

// Null if the text is not such a list, and so needs a plain box.
export function recordsIn(text, fields) {
  const isRecord = (each) => each?.constructor === Object && Object.keys(each).every((key) => fields.some(({ name }) => name === key));
  try {
    const records = JSON.parse(text || "[]");
    return records.length <= MOST_RECORDS && records.every(isRecord) ? records : null;
  } catch {
    return null;
  }
}

function typed(value) {
  if (Array.isArray(value) && value.every((each) => typeof each !== "object")) return value.join(", ");
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

function field({ name, kind, default: usual, choices, help }, record, onchange) {
  const value = Object.hasOwn(record, name) ? typed(record[name]) : "";
  const set = (text, isTyped) => {
    if (text) record[name] = text;
    else delete record[name];
    onchange(isTyped);
  };
  const options = kind === "switch" ? ["true", "false"] : kind === "choice" ? choices : null;
  const input = options
    ? menu([["", usual ?? ""], ...options.map((each) => [each, each])], value, set)
    : el("input", { type: "text", value, placeholder: usual ?? "", spellcheck: false, oninput: () => set(input.value.trim(), true) });
  return el("label", { title: help }, name.replaceAll("_", " "), input);
}

// `onchange` gets the whole list as text, which is `usual` once it is as that again, and whether it is being typed.
export function recordList(records, fields, usual, onchange) {
  const root = el("div");
  const shown = (list) => JSON.stringify(list?.map((record) => fields.map(({ name }) => typed(record[name] ?? ""))));
  const isUsual = () => usual && shown(records) === shown(recordsIn(usual, fields));
  const tell = (isTyped) => onchange(isUsual() ? usual : JSON.stringify(records), isTyped);
  const splice = (...how) => {
    records.splice(...how);
    draw();
    root.lastChild.firstChild.focus();
    tell(false);
  };
  const row = (record, at) => el("div.record", {}, fields.map((each) => field(each, record, tell)), button("Remove", () => splice(at, 1)));
  const add = button("Add one", () => splice(records.length, 0, { ...records.at(-1) }));
  const draw = () => root.replaceChildren(...records.map(row), el("div.line", {}, add));
  draw();
  return root;
}
