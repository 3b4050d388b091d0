// Ties the editor, the settings and the answers to what the visitor is working on.
import { Answers } from "./answers.js";
import contents from "./contents.js";
import { deleteDraft, drafts } from "./drafts.js";
import { Editor } from "./editor.js";
import { el } from "./elements.js";
import { rulesThatRoll, saveRule } from "./files.js";
import { fillMenu, isCode, nameOf, textOf } from "./library.js";
import { BadLink, LONGEST_TEXT, version } from "./links.js";
import { keepAll } from "./packs.js";
import { Settings } from "./settings.js";
import { Sheet } from "./sheet.js";

const TYPING = 500;
const TOO_LONG = "This text is longer than 200,000 characters, which is more than a link can hold. Use Pipwise on a desktop.";
const $ = (id) => document.getElementById(id);
let timer = 0;
let isEdited = false;
let keeping = null;
let dice = { text: "", pieces: [] }; // How the engine last parted some notation.

const sheet = new Sheet(notice);
const editor = new Editor($("text"), (text) => {
  if (sheet.edit(text)) settings.hide();
  isEdited = true;
  refresh(TYPING);
});
const settings = new Settings($("settings"), () => sheet.present, (changes, isTyped) => {
  sheet.change(changes);
  refresh(isTyped ? TYPING : 0);
});
const answers = new Answers(sheet, {
  outline(outline) {
    const { present } = sheet;
    const kept = Object.fromEntries(Object.entries(present.settings).filter(([name]) => Object.hasOwn(outline.settings, name)));
    if (isEdited) sheet.change({ settings: kept, rule: present.code ? String(outline.name) : present.rule });
    isEdited = false;
    if (outline.dice.length) dice = { text: present.rule, pieces: outline.dice };
    settings.show(outline);
  },
  fault({ file, line }) {
    document.title = "Pipwise";
    editor.mark(sheet.present.code && String(file).endsWith("/my_rule.py") ? line : 0);
    keepForOffline();
  },
  answer(title) {
    document.title = title ? `${title} - Pipwise` : "Pipwise";
    keepForOffline();
  },
});

function notice(...content) {
  $("notice").replaceChildren(...content);
  $("notice").hidden = !content.length;
}

// The large libraries are fetched only now, so that they do not hold up the first answer.
function keepForOffline() {
  keeping ??= keepAll().then((isKept) => isKept && ($("offline").textContent = "It now works offline too."), () => (keeping = null));
}

function refresh(delay = 0) {
  const { rule, code } = sheet.present;
  const isGated = Boolean(code) && !sheet.isTrusted;
  clearTimeout(timer);
  editor.mark(0);
  $("gate").hidden = !isGated;
  if (isGated || !(rule || code) || code.length > LONGEST_TEXT) {
    settings.hide();
    document.title = "Pipwise";
    const empty = code ? TOO_LONG : "Type some dice, such as 4d6kh3, or open an example.";
    return answers.say(isGated ? "Nothing has been run. To see the answer, press Run it." : empty);
  }
  answers.outdate();
  timer = setTimeout(() => answers.ask(isEdited), delay);
}

function show() {
  isEdited = false;
  editor.show(textOf(sheet.present), sheet.isTrusted ? nameOf(sheet.present) : "");
  settings.hide();
  fillMenu($("open"), sheet.draft);
  refresh();
}

async function arrive() {
  notice();
  try {
    if (await sheet.arrive()) show();
  } catch (error) {
    if (!(error instanceof BadLink)) throw error;
    sheet.clear();
    show();
    notice(error.message);
  }
}

async function open(present, draft) {
  notice();
  await sheet.open(present, draft);
  show();
}

function pick(choice) {
  const [kind, name] = choice.split(/:(.*)/);
  const draft = drafts().find(({ id }) => id === name);
  $("open").value = "";
  if (kind === "rule") open(version({ rule: name }));
  if (kind === "draft" && draft) open(draft.version, draft);
  if (kind === "new") open(version({ code: contents.starter }));
  if (kind === "delete" && sheet.draft && confirm("Delete this draft from the browser?")) {
    deleteDraft(sheet.draft);
    open(Sheet.first());
  }
}

async function load(file) {
  if (file.size > 4 * LONGEST_TEXT) return notice(TOO_LONG);
  const code = (await file.text()).replace(/\r\n?/g, "\n");
  if (/[\0\ufffd]/.test(code)) return notice(`${file.name} is not plain text in UTF-8. Save it so, or paste its text into the box.`);
  if (!isCode(code)) return notice(`${file.name} holds no rule. A rule has @rule above its def.`);
  notice();
  await sheet.open(version({ code }));
  sheet.agreeTo(code);
  show();
}

function save() {
  const text = textOf(sheet.present);
  if (!text) return notice("The box is empty, so there is nothing to save.");
  if (isCode(text)) return saveRule(nameOf(sheet.present), text);
  saveRule("dice", rulesThatRoll(dice.text === text ? dice.pieces : [text]));
}

async function copyLink() {
  const link = sheet.link();
  try {
    // Safari allows the clipboard only within the click, and the link takes a moment.
    const text = link.then((address) => new Blob([address], { type: "text/plain" }));
    await navigator.clipboard.write([new ClipboardItem({ "text/plain": text })]);
    $("copy").textContent = "Copied";
    setTimeout(() => ($("copy").textContent = "Copy link"), 2000);
  } catch {
    const box = el("input", { type: "text", value: await link, readOnly: true, ariaLabel: "The link" });
    notice("The browser would not copy it, so copy the link from here:", box);
    box.select();
  }
}

$("help").querySelector("dl").append(...Object.entries(contents.crib).flatMap(([line, told]) => [el("dt", {}, line), el("dd", {}, told)]));
$("open").onfocus = () => fillMenu($("open"), sheet.draft);
$("open").onchange = () => pick($("open").value);
$("copy").onclick = copyLink;
$("load").onclick = () => $("file").click();
$("file").onchange = () => load($("file").files[0]).finally(() => ($("file").value = ""));
$("save").onclick = save;
$("run").onclick = () => {
  sheet.agreeTo(sheet.present.code);
  refresh();
};
addEventListener("popstate", arrive);
arrive();
