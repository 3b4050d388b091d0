// What the visitor is working on. The address holds it, and a text of their own is also kept as a draft.
import contents from "./contents.js";
import { drafts, saveDraft } from "./drafts.js";
import { isCode, nameOf, textOf } from "./library.js";
import { hashOf, readHash, version } from "./links.js";

const UNKEPT = "This browser will not keep your draft, so save it as a file, or copy its link.";
const PAUSE = 250; // Browsers limit how often an address may change.

export class Sheet {
  present = version();
  kept = null;
  draft = null;
  isTrusted = true;
  // Changes with each text that is opened, and not as it is edited.
  world = "";
  #origin = null;
  #agreed = new Set([contents.starter]);
  #opened = 0;
  #timer = 0;
  #marks = 0;

  constructor(onnotice) {
    this.onnotice = onnotice;
  }

  trusts(code) {
    return !code || this.#agreed.has(code) || drafts().some((draft) => draft.isTrusted && draft.version.code === code);
  }

  agreeTo(code) {
    this.#agreed.add(code);
    if (code === this.present.code) {
      this.isTrusted = true;
      this.#store();
    }
  }

  // From the address. After a reload the draft may be some keys ahead of it.
  async arrive() {
    this.#forgetMark();
    const linked = await readHash(location.hash);
    const all = drafts();
    const ahead = all.find(({ id, time }) => id === history.state?.draft && time === history.state.time);
    const draft = ahead ?? (linked ? all.find((each) => each.version.code === linked.present.code) : all[0]);
    this.kept = linked?.kept ?? null;
    this.#take(ahead?.version ?? linked?.present ?? draft?.version ?? Sheet.first(), draft);
  }

  clear() {
    this.kept = null;
    this.#take(version(), null);
  }

  static first() {
    return version(contents.first ? { rule: contents.first } : { code: contents.starter });
  }

  // As a new page of the browser's history.
  async open(present, draft = null) {
    await this.#mark();
    history.pushState(null, "");
    this.#take(present, draft);
    this.#remember();
  }

  #take(present, draft) {
    Object.assign(this, { present, draft: draft ?? null, isTrusted: this.trusts(present.code) });
    this.#origin = !present.code && isCode(textOf(present)) ? present : null;
    this.world = present.code ? `text ${++this.#opened}` : "site";
  }

  edit(text) {
    const before = this.present;
    if (this.#origin && text === textOf(this.#origin)) {
      this.present = { ...before, rule: this.#origin.rule, code: "" };
    } else if (isCode(text)) {
      this.present = { ...before, rule: nameOf(before), code: text };
      if (!before.code) this.world = `text ${++this.#opened}`;
    } else {
      // The rule is gone from the box, and its draft stays as it last was. Undo may bring it back, so it gains no trust.
      const isStillDice = !isCode(textOf(before));
      this.present = version({ rule: text.trim(), goal: isStillDice ? before.goal : "" });
      Object.assign(this, { draft: null, world: "site" });
    }
    this.#store();
  }

  change(changes) {
    this.present = { ...this.present, ...changes };
    if (this.draft) this.#store();
    else this.#remember();
  }

  keep(kept) {
    this.kept = kept;
    if (kept?.code) this.#agreed.add(kept.code);
    this.#remember();
  }

  #store() {
    if (this.present.code) {
      const saved = saveDraft(this.draft, this.present, this.isTrusted);
      if (!saved) this.onnotice(UNKEPT);
      this.draft = saved ?? this.draft;
    }
    this.#remember();
  }

  #remember() {
    this.#forgetMark();
    this.#timer = setTimeout(() => this.#mark(), PAUSE);
    this.#place(location.href);
  }

  #forgetMark() {
    clearTimeout(this.#timer);
    this.#marks += 1;
  }

  #place(address) {
    try {
      history.replaceState(this.present.code && this.draft ? { draft: this.draft.id, time: this.draft.time } : null, "", address);
    } catch {
      // Safari refuses more than a hundred changes in ten seconds. The next one catches up.
    }
  }

  async #mark() {
    this.#forgetMark();
    const turn = this.#marks;
    const address = await this.link();
    if (turn === this.#marks) this.#place(address);
  }

  async link() {
    return new URL(await hashOf(this.present, this.kept), location.href).href;
  }
}
