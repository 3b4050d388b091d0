// What the browser keeps for the editor: drafts, text that was dropped, and each file's settings.
//
// A draft lies in localStorage, where it outlasts its tab and where any tab may take it up. A tab also holds a copy of
// each draft that it works on, and puts that back if another tab discards the draft or types over it.
const VERSION = 1;
const MOST_DROPPED = 10;
const MOST_SAVED = 20;

// A browser may refuse all storage.
const read = (store, key) => {
  try {
    return window[store].getItem(key);
  } catch {
    return null;
  }
};
const write = (store, key, value) => {
  try {
    value === null ? window[store].removeItem(key) : window[store].setItem(key, value);
    return true;
  } catch {
    return false;
  }
};
const keysOf = (store) => {
  try {
    return Object.keys(window[store]);
  } catch {
    return [];
  }
};
const parsed = (store, key) => {
  try {
    return JSON.parse(read(store, key));
  } catch {
    return null;
  }
};
const isDraft = (found) => typeof found?.text === "string" && Array.isArray(found.source);
const stampOf = (found) => (isDraft(found) ? `${found.time} ${found.text.length}` : null);
const newestFirst = (one, other) => other.time - one.time;
const isOf = (source) => (draft) => String(draft.source) === String(source);

// A draft is its `source`, its `text`, the `time`, and `base`, the digest of the file that it was based on.
// One that is held also has `seen`, the stamp of what this tab last found or put under its `key`.
class Store {
  constructor(folder) {
    this.folder = folder;
    this.held = new Map(this.records("sessionStorage", "draft").map((draft) => [draft.key, draft]));
    this.restore();
    addEventListener("storage", ({ key }) => (key === null || this.held.has(key)) && this.restore());
    addEventListener("beforeunload", (event) => {
      if ([...this.held.values()].some((draft) => !draft.isKept)) event.preventDefault();
    });
  }

  name(...parts) {
    return JSON.stringify(["pipwise", this.folder, ...parts]);
  }
  records(store, kind) {
    const start = this.name(kind).slice(0, -1);
    const keys = keysOf(store).filter((key) => key.startsWith(start));
    return keys.map((key) => ({ ...parsed(store, key), key })).filter(isDraft).sort(newestFirst);
  }
  // Dropped text makes way, the oldest first.
  put(key, record) {
    const text = JSON.stringify(record);
    while (!write("localStorage", key, text)) {
      const oldest = this.records("localStorage", "dropped").pop();
      if (!oldest || !write("localStorage", oldest.key, null)) return false;
    }
    return true;
  }

  // Drafts.
  drafts(source) {
    const stored = this.records("localStorage", "draft").filter(({ key }) => !this.held.has(key));
    const all = [...this.held.values(), ...stored].sort(newestFirst);
    return source ? all.filter(isOf(source)) : all;
  }
  // The draft of a source that this tab had, or in a tab that is new to the source the newest.
  own(source) {
    const key = read("sessionStorage", this.name("own", source));
    return this.drafts(source).find((draft) => !key || draft.key === key);
  }
  takeUp(source) {
    const draft = this.own(source);
    if (draft && !this.held.has(draft.key)) this.hold(Object.assign(draft, { seen: stampOf(draft), isKept: true }));
    return draft;
  }
  // Have the source open with this draft, or with none.
  prefer(source, key = "none") {
    write("sessionStorage", this.name("own", source), key);
    for (const draft of [...this.held.values()].filter(isOf(source))) {
      if (draft.key !== key && draft.isKept) this.release(draft);
    }
  }
  // A change to a draft, or with no draft the first.
  keep(draft, source, base, text) {
    return this.store(Object.assign(draft ?? {}, { source, base, text, time: Date.now(), isTyped: true }));
  }
  store(draft) {
    const found = draft.key && stampOf(parsed("localStorage", draft.key));
    if (!draft.key || (found && found !== draft.seen)) {
      this.release(draft);
      draft.key = this.name("draft", crypto.randomUUID());
    }
    const { source, base, time, text } = draft;
    draft.isKept = this.put(draft.key, { source, base, time, text });
    if (draft.isKept) draft.seen = stampOf(draft);
    this.hold(draft);
    return draft;
  }
  hold(draft) {
    this.held.set(draft.key, draft);
    const copy = JSON.stringify({ ...draft, version: VERSION });
    if (!write("sessionStorage", draft.key, copy)) write("sessionStorage", draft.key, null);
    this.prefer(draft.source, draft.key);
  }
  release({ key }) {
    if (this.held.delete(key)) write("sessionStorage", key, null);
  }
  // Other tabs are told of a draft that was saved, so that they do not put it back.
  forget(draft, isSaved) {
    this.release(draft);
    if (stampOf(parsed("localStorage", draft.key)) !== draft.seen) return;
    const saved = [[draft.key, draft.seen], ...this.saved()].slice(0, MOST_SAVED);
    if (isSaved) write("localStorage", this.name("saved"), JSON.stringify({ version: VERSION, saved }));
    write("localStorage", draft.key, null);
  }
  saved() {
    return parsed("localStorage", this.name("saved"))?.saved ?? [];
  }
  // A tab that has only looked at a draft lets go of it once another tab has taken it further.
  restore() {
    for (const draft of [...this.held.values()]) {
      const found = stampOf(parsed("localStorage", draft.key));
      if (found === stampOf(draft)) continue;
      const [, saved] = this.saved().find(([key]) => key === draft.key) ?? [];
      if (saved === stampOf(draft) || (!draft.isTyped && (found || saved))) this.release(draft);
      else this.store(draft);
    }
  }

  // Text that was discarded or overwritten. It is kept only while there is room to spare.
  drop(source, base, text) {
    const before = this.records("localStorage", "dropped");
    const stay = before.filter((each) => each.text !== text).slice(0, MOST_DROPPED - 1);
    for (const each of before) if (!stay.includes(each)) write("localStorage", each.key, null);
    this.put(this.name("dropped", crypto.randomUUID()), { version: VERSION, source, base, time: Date.now(), text });
  }
  dropped() {
    const texts = this.drafts().map(({ text }) => text);
    return this.records("localStorage", "dropped").filter(({ text }) => !texts.includes(text));
  }
  // Have the source open with a draft or a dropped text, or with no key as it is saved.
  resume(source, key) {
    const dropped = this.dropped().find((each) => each.key === key);
    if (!dropped) return this.prefer(source, key ?? undefined);
    write("localStorage", key, null);
    this.keep(null, source, dropped.base, dropped.text);
  }

  // What was open last, and the settings that go with each source.
  get last() {
    return parsed("sessionStorage", this.name("last")) ?? this.drafts()[0]?.source;
  }
  set last(source) {
    write("sessionStorage", this.name("last"), JSON.stringify(source));
  }
  setups(source) {
    return parsed("localStorage", this.name("setups", source));
  }
  keepSetups(source, setups) {
    write("localStorage", this.name("setups", source), setups && JSON.stringify(setups));
  }
}

// One store lasts as long as the page, whichever view is shown.
let store;
export const storeOf = (folder) => (store ??= new Store(folder));
