// A text area with line numbers, colours and indenting.
import { el } from "./elements.js";

const INDENT = "    ";
const LONGEST_COLOURED = 30_000;
const KEYWORDS = "and as break class continue def elif else False for from if import in is lambda None not or pass return True while";
const VERBS = "choose draw pool reveal roll rule say score show";
const TOKENS = new RegExp(
  [
    String.raw`(?<comment>#.*)`,
    String.raw`(?<string>"""[^]*?(?:"""|$)|"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?)`,
    String.raw`(?<keyword>\b(?:${KEYWORDS.replaceAll(" ", "|")})\b)`,
    String.raw`(?<verb>@?\b(?:${VERBS.replaceAll(" ", "|")})\b)`,
    String.raw`(?<number>\b\d+\b)`,
    String.raw`\w+|[^]`,
  ].join("|"),
  "g",
);

function colouredLines(text) {
  if (text.length > LONGEST_COLOURED) return text.split("\n").map((line) => el("div", {}, line));
  const lines = [el("div")];
  for (const token of text.matchAll(TOKENS)) {
    const kind = Object.keys(token.groups).find((name) => token.groups[name]);
    token[0].split("\n").forEach((part, at) => {
      if (at) lines.push(el("div"));
      if (part) lines.at(-1).append(kind ? el(`span.${kind}`, {}, part) : part);
    });
  }
  for (const line of lines) line.normalize();
  return lines;
}

export class Editor {
  #mayLeave = false;

  constructor(area, onchange) {
    this.area = area;
    this.colours = area.previousElementSibling;
    const frame = area.parentElement;
    frame.addEventListener("input", () => {
      this.#draw();
      onchange(this.area.value);
    });
    frame.addEventListener("scroll", () => this.#follow(), { capture: true });
    frame.addEventListener("keydown", (event) => this.#press(event));
  }

  // `name` is that of a rule to scroll to.
  show(text, name) {
    this.#renew();
    this.area.value = text;
    this.#draw();
    const lines = text.split("\n");
    const isLong = this.area.scrollHeight > this.area.clientHeight;
    const line = isLong ? lines.findIndex((each) => each.startsWith(`def ${name}(`)) : -1;
    this.area.scrollTo(0, Math.max(0, line - 1) * this.colours.firstChild.offsetHeight);
    this.#follow();
  }

  // Undo in the same text area would put parts of the last text into the next, even those of a link that was not run.
  #renew() {
    const [old, hadFocus] = [this.area, this.area === document.activeElement];
    old.replaceWith((this.area = old.cloneNode()));
    if (hadFocus) this.area.focus({ preventScroll: true });
  }

  mark(line) {
    this.colours.querySelector(".faulty")?.classList.remove("faulty");
    this.colours.children[line - 1]?.classList.add("faulty");
  }

  #draw() {
    this.colours.replaceChildren(...colouredLines(this.area.value));
    this.area.parentElement.style.setProperty("--lines", this.colours.children.length);
    this.#follow();
  }

  #follow() {
    this.colours.style.translate = `${-this.area.scrollLeft}px ${-this.area.scrollTop}px`;
  }

  // This way of typing is the one that Undo knows of.
  #type(text) {
    document.execCommand(text ? "insertText" : "delete", false, text);
  }

  #press(event) {
    const { value, selectionStart: start, selectionEnd: end } = this.area;
    const lineStart = start && value.lastIndexOf("\n", start - 1) + 1;
    const before = value.slice(lineStart, start);
    const mayLeave = this.#mayLeave || !value.includes("\n");
    if (event.key !== "Shift") this.#mayLeave = event.key === "Escape";
    if (event.ctrlKey || event.metaKey || event.altKey || event.isComposing) return;
    if (event.key === "Enter") {
      this.#type(`\n${before.match(/^[ \t]*/)[0]}${/:\s*$/.test(before) ? INDENT : ""}`);
    } else if (event.key === "Backspace" && start === end && /^( {4})+$/.test(before)) {
      this.area.selectionStart -= INDENT.length;
      this.#type("");
    } else if (event.key === "Tab" && !mayLeave && start === end && !event.shiftKey) {
      this.#type(INDENT);
    } else if (event.key === "Tab" && !mayLeave) {
      const lineEnd = `${value}\n`.indexOf("\n", Math.max(start, end - 1));
      const lines = value.slice(lineStart, lineEnd);
      const moved = event.shiftKey ? lines.replace(/^( {1,4}|\t)/gm, "") : lines.replace(/^(?=.)/gm, INDENT);
      this.area.setSelectionRange(lineStart, lineEnd);
      if (moved !== lines) this.#type(moved);
      this.area.setSelectionRange(lineStart, lineStart + moved.length);
    } else {
      return;
    }
    event.preventDefault();
  }
}
