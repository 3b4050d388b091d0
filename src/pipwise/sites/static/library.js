// The rules that come with the site, and the menu that opens them and the drafts.
import contents from "./contents.js";
import { drafts } from "./drafts.js";
import { el } from "./elements.js";

const ENTRIES = contents.groups.flatMap((group) => group.rules);
const CODE = /^\s*(@rule|(def|class|import|from) )/m;

export function isCode(text) {
  return CODE.test(text);
}

// Whether a text that is not a rule yet could do something once an edit makes it one. It would take a call and a long name.
export function mayBeCode(text) {
  return text.includes("(") && /[\p{L}_]{4}/u.test(text);
}

// What the editor shows for a version. A link may leave out the name of a file's rule.
export function textOf({ rule, code }) {
  const source = ENTRIES.find((entry) => entry.rule === rule)?.source ?? rule.replace(/(?<=\.py):[^:]*$/, "");
  return code || (Object.hasOwn(contents.texts, source) ? contents.texts[source] : rule);
}

// The rule's name in its own text.
export function nameOf({ rule, code }) {
  const names = [...textOf({ rule, code }).matchAll(/^@rule[^]*?^def (\p{ID_Continue}+)/gmu)].map((found) => found[1]);
  const named = rule.split(/[.:]/).pop();
  return names.includes(named) ? named : (names.at(-1) ?? "");
}

// The answer that was worked out when the site was built, if there is one for just this version.
export function storedAnswer({ rule, code, settings, goal, policies }) {
  const isUsual = !code && !goal && !policies.length && !Object.keys(settings).length;
  return isUsual && Object.hasOwn(contents.answers, rule) ? contents.answers[rule] : null;
}

// An option's value is `new`, `delete`, `draft:` and an id, or `rule:` and a name.
export function fillMenu(select, draft) {
  const option = (value, words) => el("option", { value }, words);
  const when = (time) => new Date(time).toLocaleString("en-GB", { dateStyle: "medium", timeStyle: "short" });
  const own = drafts().map(({ id, version, time }) => option(`draft:${id}`, `${nameOf(version) || "rule"} (${when(time)})`));
  select.replaceChildren(
    option("", own.length ? "Open an example or a draft" : "Open an example"),
    option("new", "A new rule"),
    ...(own.length ? [el("optgroup", { label: "Your drafts" }, own, draft && option("delete", "Delete this draft"))] : []),
    ...contents.groups.map(({ title, rules }) =>
      el("optgroup", { label: title }, rules.map(({ rule, label }) => option(`rule:${rule}`, label))),
    ),
  );
}
