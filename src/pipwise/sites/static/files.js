// What the visitor takes away: the rule as a file, and a report.
import { download, el, rebuilt } from "./elements.js";

const NOTHING_LOADS = "default-src 'none'; style-src 'unsafe-inline'";

export function fileName(words) {
  return words.replace(/[^\p{L}\p{N}_.]+/gu, "-").replace(/^[-.]+|[-.]+$/g, "").slice(0, 80) || "rule";
}

export function saveRule(name, text) {
  download(`${fileName(name)}.py`, text.endsWith("\n") ? text : `${text}\n`);
}

export function rulesThatRoll(pieces) {
  const name = (at) => (pieces.length > 1 ? `dice_${at + 1}` : "dice");
  const rules = pieces.map((piece, at) => `@rule\ndef ${name(at)}():\n    return roll(${JSON.stringify(piece)})\n`);
  return ["from pipwise import roll, rule\n", ...rules].join("\n\n");
}

// It is rebuilt as all else from the engine is, so that a rule cannot put a script into the file.
export async function saveReport(name, html) {
  const style = await (await fetch(document.getElementById("report-style").href)).text();
  const page = document.implementation.createHTMLDocument();
  page.documentElement.lang = "en";
  page.body.append(rebuilt(html, true));
  const encoding = el("meta");
  encoding.setAttribute("charset", "utf-8");
  page.head.append(
    encoding,
    el("meta", { httpEquiv: "Content-Security-Policy", content: NOTHING_LOADS }),
    el("meta", { name: "viewport", content: "width=device-width, initial-scale=1" }),
    el("title", {}, page.querySelector("h1").textContent),
    el("style", {}, style),
  );
  download(`${fileName(name)}-report.html`, `<!doctype html>\n${page.documentElement.outerHTML}\n`);
}
