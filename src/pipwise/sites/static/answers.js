// The right-hand side of the page: the answer, and each question that is open under it.
import { Comparison } from "./comparison.js";
import { el } from "./elements.js";
import { Lane } from "./engine.js";
import { saveReport } from "./files.js";
import { nameOf, storedAnswer } from "./library.js";
import { Pane } from "./pane.js";
import { Play } from "./play.js";

const STUDIES = ["card", "review", "worth", "pace"];
const SETTLING = 600; // The studies wait this long after an answer, in case a slider is still moving.
const TOO_LARGE = {
  sampled: "This rule is too large to solve in a browser, so the figures are an estimate.",
  stored: "This rule is too large to solve in a browser, so these figures were worked out when the site was built.",
};
const $ = (id) => document.getElementById(id);

export class Answers {
  #lane = new Lane();
  #answer = new Pane($("answer"), this.#lane);
  #studies = new Map(STUDIES.map((part) => [part, new Pane($(part), this.#lane)]));
  #play = new Play($("play"));
  #report = new Pane($("report"), new Lane());
  #asked = new Set();
  #isAnswered = false;
  #isLarge = false;
  #timer = 0;

  // The events are `outline`, `fault` and `answer`.
  constructor(sheet, on) {
    Object.assign(this, { sheet, on });
    this.#lane.warm();
    this.#answer.onfault = (fault) => {
      $("more").hidden = true;
      this.#glance(fault.message);
      on.fault(fault);
    };
    const keep = (isKept) => {
      sheet.keep(isKept ? sheet.present : null);
      this.#compare();
    };
    const trust = () => {
      sheet.agreeTo(sheet.kept.code);
      this.#compare();
    };
    this.comparison = new Comparison($("compare"), keep, trust);
    for (const part of [...STUDIES, "play", "compare"]) $(part).ontoggle = () => this.#follow(part);
    $("report").querySelector("button").onclick = () => this.#writeReport();
    $("glance").onclick = () => $("answer").scrollIntoView({ behavior: "smooth" });
    new IntersectionObserver(([seen]) => ($("glance").style.visibility = seen.boundingClientRect.top < innerHeight * 0.7 ? "hidden" : ""), {
      rootMargin: "100000px 0px -30% 0px",
    }).observe($("answer"));
  }

  // Dims every figure, and gives up the work on it.
  outdate() {
    clearTimeout(this.#timer);
    this.#isAnswered = false;
    this.#asked.clear();
    for (const each of [this.#answer, ...this.#studies.values(), this.#play, this.comparison.pane]) each.outdate();
    this.#report.say();
  }

  // In place of an answer.
  say(words) {
    this.outdate();
    this.#answer.say(el("p.soft", {}, words));
    this.#glance("");
    $("more").hidden = true;
  }

  ask(isEdited) {
    this.outdate();
    const { present, world } = this.sheet;
    const stored = storedAnswer(present);
    const request = { job: "answer", version: present, is_edited: isEdited, is_stored: Boolean(stored) };
    let outline = null;
    this.#answer.ask(request, world, (result, isLast) => {
      if (!isLast) return this.on.outline((outline = result));
      this.#show(stored ?? result.html, outline, stored ? "stored" : result.is_sampled && "sampled");
    });
  }

  #show(html, outline, whyLarge) {
    this.#answer.showMarkup(html);
    this.#glance(this.#answer.body.querySelector(".sentence")?.textContent ?? "");
    [this.#isAnswered, this.#isLarge] = [true, Boolean(whyLarge)];
    if (whyLarge) {
      const saving = outline.command.includes(".py:") ? "save the rule as a file, " : "";
      const told = el("p", {}, `${TOO_LARGE[whyLarge]} To solve it on a desktop, ${saving}install Pipwise and run:`);
      this.#answer.body.querySelector(".answer")?.after(el("div.missing", {}, told, el("pre", {}, outline.command)));
    }
    $("more").hidden = false;
    for (const part of STUDIES) $(part).hidden = outline.about.is_notation;
    if (this.sheet.kept) $("compare").open = true;
    this.#timer = setTimeout(() => [...STUDIES, "play", "compare"].forEach((part) => this.#follow(part)), SETTLING);
    this.on.answer(this.#answer.body.querySelector("h2")?.textContent);
  }

  #glance(words) {
    Object.assign($("glance"), { textContent: words.slice(0, 140), hidden: !words });
  }

  // A question is worked on once it is open.
  #follow(part) {
    if (!this.#isAnswered || !$(part).open || $(part).hidden || this.#asked.has(part)) return;
    this.#asked.add(part);
    const { present, world } = this.sheet;
    if (part === "play") return this.#play.begin(present, world);
    if (part === "compare") return this.#compare();
    const pane = this.#studies.get(part);
    const study = () => pane.ask({ job: "study", version: present, part }, world);
    if (!this.#isLarge) return study();
    const button = el("button", { onclick: study }, "Estimate it");
    pane.say(el("div.line", {}, button, el("span.soft", {}, "For a rule of this size it takes a minute or so, and is rough.")));
  }

  #compare() {
    const { kept, present, world } = this.sheet;
    this.comparison.show(kept, !kept || this.sheet.trusts(kept.code), this.#isAnswered ? present : null, world);
  }

  #writeReport() {
    const { present, world } = this.sheet;
    if (!this.sheet.isTrusted && present.code) return;
    this.#report.ask({ job: "report", version: present }, world, async (html) => {
      await saveReport(nameOf(present) || present.rule, html);
      this.#report.say(el("p.soft", {}, "The report is among your downloads."));
    });
  }
}
