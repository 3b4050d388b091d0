// What the visitor is working on. The address holds it, and a text of their own is also kept as a draft.
import contents from "./contents.js";
import { drafts, saveDraft } from "./drafts.js";
import { isCode, mayBeCode, nameOf, textOf } from "./library.js";
import { readHash, version } from "./links.js";
import { Trail } from "./trail.js";

const UNKEPT = "This browser will not keep your draft, so save it as a file, or copy its link.";

// Whether one edit took away most of a text, as when another is pasted over it.
function isReplaced(before, after) {
  const most = Math.min(before.length, after.length);
  let [start, end] = [0, 0];
  while (start < most && before[start] === after[start]) start += 1;
  while (start + end < most && before.at(-1 - end) === after.at(-1 - end)) end += 1;
  return start + end < before.length / 2;
}

export class Sheet {
  present = version();
  kept = null;
  draft = null;
  // No edit changes it, since Undo may bring back the text of a link.
  isTrusted = true;
  // Changes with each text that is opened, and not as it is edited.
  world = "";
  #origin = null;
  #replaced = null;
  #agreed = new Set([contents.starter]);
  #opened = 0;
  #arrivals = 0;
  #trail = new Trail(() => ({ present: this.present, kept: this.kept, agreed: this.#agreedHere() }));

  constructor(onnotice) {
    this.onnotice = onnotice;
  }

  trusts(code) {
    return !code || this.#agreed.has(code) || drafts().some((draft) => draft.isTrusted && draft.version.code === code);
  }

  #agreedHere() {
    const { present, kept } = this;
    return [this.isTrusted && (present.code || present.rule), kept && this.trusts(kept.code) && kept.code].filter((text) => text);
  }

  agreeTo(code) {
    this.#agreed.add(code);
    if (code === this.present.code) this.isTrusted = true;
    this.#store();
  }

  // From the address. It is false if another address has come in the meantime.
  async arrive() {
    const turn = ++this.#arrivals;
    const { ahead, agreed } = this.#trail.arrive();
    const linked = ahead ?? (await readHash(location.hash));
    if (turn !== this.#arrivals) return false;
    for (const text of agreed) this.#agreed.add(text);
    const present = linked?.present ?? drafts()[0]?.version ?? Sheet.first();
    this.kept = linked?.kept ?? null;
    this.#take(!present.code && isCode(present.rule) ? { ...present, rule: "", code: present.rule } : present);
    if (ahead) this.#trail.follow();
    return true;
  }

  clear() {
    this.kept = null;
    this.#take(version());
  }

  static first() {
    return version(contents.first ? { rule: contents.first } : { code: contents.starter });
  }

  // As a new page of the browser's history.
  async open(present, draft) {
    await this.#trail.branch();
    this.#take(present, draft);
    this.#trail.follow();
  }

  #take(present, draft = drafts().find((each) => each.version.code === present.code)) {
    const isTrusted = this.trusts(present.code || (mayBeCode(present.rule) ? present.rule : ""));
    Object.assign(this, { present, draft, isTrusted });
    this.#origin = !present.code && isCode(textOf(present)) ? present : null;
    this.#replaced = null;
    this.world = present.code ? `text ${++this.#opened}` : "site";
  }

  // Whether it is now another rule, and not the same one changed.
  edit(text) {
    const before = this.present;
    const wasCode = isCode(textOf(before));
    const isAnother = wasCode !== isCode(text) || (wasCode && isReplaced(textOf(before), text));
    if (isAnother) this.#leaveFor(text);
    if (this.#origin && text === textOf(this.#origin)) {
      this.present = { ...this.present, rule: this.#origin.rule, code: "" };
    } else if (isCode(text)) {
      this.present = { ...this.present, rule: this.present.code ? this.present.rule : nameOf(this.present), code: text };
      if (!before.code) this.world = `text ${++this.#opened}`;
    } else {
      this.present = version({ rule: text.trim(), goal: this.present.goal });
      this.world = "site";
    }
    this.#store();
    return isAnother;
  }

  // The rule that was in the box stays in its draft. Its settings go to a rule of the same name, or come back with its text.
  #leaveFor(text) {
    const returning = this.#replaced && textOf(this.#replaced) === text ? this.#replaced : null;
    const name = nameOf(this.present);
    const revised = name && isCode(text) && nameOf({ rule: name, code: text }) === name ? this.present : null;
    if (isCode(textOf(this.present))) this.#replaced = this.present;
    this.draft = drafts().find((each) => each.version.code === text);
    this.present = returning ?? revised ?? this.draft?.version ?? version();
  }

  change(changes) {
    this.present = { ...this.present, ...changes };
    if (this.draft) this.#store();
    else this.#trail.follow();
  }

  keep(kept) {
    this.kept = kept;
    if (kept?.code) this.#agreed.add(kept.code);
    this.#trail.follow();
  }

  #store() {
    if (this.present.code) {
      const saved = saveDraft(this.draft, this.present, this.isTrusted || this.trusts(this.present.code));
      if (!saved) this.onnotice(UNKEPT);
      this.draft = saved ?? this.draft;
    }
    this.#trail.follow();
  }

  link() {
    return this.#trail.link();
  }
}
