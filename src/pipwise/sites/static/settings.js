// The controls that a rule's parameters make, with the goal and how each side plays.
import { button, el, menu } from "./elements.js";
import { recordList, recordsIn } from "./records.js";

const YES = ["true", "yes", "on", "1", "y"];
let count = 0;

function labelled(words, help, input, ...beside) {
  const id = (input.id = `control-${count++}`);
  const label = el("label", { htmlFor: id }, words);
  return el("div.control", {}, label, el("div.line", {}, ...beside, input), help && el("p.soft", {}, help));
}

function box(value, placeholder, onchange) {
  const input = el("input", { type: "text", value, placeholder, spellcheck: false, autocapitalize: "off" });
  return Object.assign(input, { oninput: () => onchange(input.value.trim(), true) });
}

// `onchange` gets the new text, and whether it is being typed.
function control({ name, kind, default: usual, help, takes, mark, choices, slider, is_list, fields }, given, onchange) {
  const words = name.replaceAll("_", " ");
  const about = [help || (["text", "counts", "choices"].includes(kind) ? takes : ""), mark && `(a ${mark})`].filter((each) => each).join(" ");
  const value = given ?? usual ?? "";
  if (kind === "switch") {
    const input = el("input", { type: "checkbox", checked: YES.includes(value.toLowerCase()) });
    input.onchange = () => onchange(String(input.checked));
    return el("div.control", {}, el("label.switch", {}, input, words), about && el("p.soft", {}, about));
  }
  const records = kind === "records" && recordsIn(value, fields);
  if (records) {
    const parts = [el("legend", {}, words), about && el("p.soft", {}, about), recordList(records, fields, usual, onchange)];
    return el("fieldset.control", {}, parts);
  }
  if (kind === "choice") return labelled(words, about, menu(choices.map((each) => [each, each]), value, onchange));
  const range = slider && el("input", { type: "range", min: slider[0], max: slider[1], step: slider[2], value });
  const input = box(value, is_list ? "none" : (usual ?? ""), (text, isTyped) => {
    if (range && text) range.value = text;
    onchange(text || (is_list ? "" : usual), isTyped);
  });
  if (range) Object.assign(range, { ariaLabel: `${words} slider`, oninput: () => onchange((input.value = range.value)) });
  return labelled(words, about, input, range);
}

const valuesOf = ({ settings, goal, policies }) => JSON.stringify([settings, goal, policies]);

export class Settings {
  #drawnFor = "";
  #values = "";

  // `onchange` gets the changes to the version, and whether they are being typed.
  constructor(root, present, onchange) {
    Object.assign(this, { root, present });
    this.onchange = (changes, isTyped) => {
      if (this.#values === valuesOf(present())) this.#values = valuesOf({ ...present(), ...changes });
      onchange(changes, isTyped);
    };
  }

  hide() {
    this.root.hidden = true;
    this.#drawnFor = "";
  }

  // They are drawn anew only for other controls, or values that did not come from them, so that a slider can be dragged.
  show(outline) {
    const { present } = this;
    const { about, rules, choosers } = outline;
    const theirs = new Map(present().policies.flatMap((way) => about.arguments[way] ?? []).map((each) => [each.name, each]));
    const drawnFor = JSON.stringify([about, rules, choosers, [...theirs.keys()]]);
    if (drawnFor === this.#drawnFor && valuesOf(present()) === this.#values) return;
    [this.#drawnFor, this.#values] = [drawnFor, valuesOf(present())];
    const reset = () => {
      this.onchange({ settings: {}, goal: "", policies: [] });
      this.#drawnFor = "";
      this.show(outline);
    };
    const pick = (rule) => {
      this.onchange({ rule, settings: {}, goal: "", policies: [] });
      this.#drawnFor = "";
      for (const other of this.root.querySelectorAll(":scope > [data-name]")) other.remove();
    };
    const goal = box(present().goal, "such as outcome >= 3", (text) => this.onchange({ goal: text }, true));
    const parts = [
      el("h2", {}, "Settings"),
      rules.length > 1 && labelled("Rule", "", menu(rules.map((each) => [each, each]), outline.name, pick)),
      ...[...about.controls, ...theirs.values()].map((each) => this.#control(each, present)),
      labelled("Goal", "Something else to ask about, or to play for", goal),
      ...this.#ways(about, Math.max(choosers, present().policies.findLastIndex((way) => way) + 1), present),
      el("div.line", {}, button("Reset the settings", reset)),
    ];
    this.root.replaceChildren(...parts.filter((part) => part));
    this.root.hidden = false;
  }

  #control(about, present) {
    const given = Object.hasOwn(present().settings, about.name) ? present().settings[about.name] : undefined;
    const made = control(about, given, (text, isTyped) => {
      const { [about.name]: _, ...settings } = present().settings;
      made.classList.toggle("changed", text !== about.default);
      this.onchange({ settings: text === about.default ? settings : { ...settings, [about.name]: text } }, isTyped);
    });
    made.classList.toggle("changed", given !== undefined);
    made.dataset.name = about.name;
    return made;
  }

  #ways(about, sides, present) {
    const ways = [["", "best play"], ["sloppy-20", "sloppy play (20% at random)"], ...Object.keys(about.policies).map((name) => [name, name])];
    return Array.from({ length: Math.min(sides, 8) }, (_, side) => {
      const change = (way) => {
        const policies = Array.from({ length: sides }, (_, at) => (at === side ? way : (present().policies[at] ?? "")));
        const kept = new Set([...about.controls, ...policies.flatMap((each) => about.arguments[each] ?? [])].map(({ name }) => name));
        const settings = Object.fromEntries(Object.entries(present().settings).filter(([name]) => kept.has(name)));
        this.onchange({ policies: policies.some((each) => each) ? policies : [], settings });
      };
      return labelled(`Side ${side} plays by`, "", menu(ways, present().policies[side] ?? "", change));
    });
  }
}
