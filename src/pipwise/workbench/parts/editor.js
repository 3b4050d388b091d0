// The code editor. The browser holds the text, and keeps each change as a draft at once, with or without a server.
const PAUSE = 700;
const SCREENFUL = 30;
const PART = 100_000; // Characters in one message. The socket takes a million bytes, and a character can need eight.

const parsed = (text) => {
  try {
    return JSON.parse(text);
  } catch {
    return null;
  }
};
// Offers the words while a name is typed, but not in text or a comment, or after a dot.
const complete = (context, options) => {
  const word = context.matchBefore(/[\w.]+/);
  if (!word || word.text.includes(".") || context.tokenBefore(["String", "FormatString", "Comment"])) return null;
  return { from: word.from, options, validFor: /^\w*$/ };
};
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

export default {
  template: `
    <div class="editor">
      <p v-if="warning" class="note" role="alert">{{ warning }}</p>
      <div ref="holder" class="code"></div>
    </div>`,
  props: { folder: String, longest: Number, follows: Boolean, words: Object },
  data: () => ({ warning: "" }),
  watch: {
    "$q.dark.isActive"() {
      this.view?.dispatch({ effects: this.theme.reconfigure(this.colours()) });
    },
  },
  async mounted() {
    this.listening = new AbortController();
    this.CM = await import("nicegui-codemirror");
    this.python = await this.CM.languages.find((each) => each.name === "Python").load();
    const { signal } = this.listening;
    if (signal.aborted) return;
    addEventListener("keydown", this.shortcut, { signal, capture: true });
    addEventListener("storage", (event) => this.typed && [this.key, null].includes(event.key) && this.keep(), { signal });
    addEventListener("beforeunload", (event) => this.unkept && event.preventDefault(), { signal });
    const last = parsed(read("sessionStorage", this.name("last"))) ?? this.drafts()[0]?.source;
    this.$emit("ready", Object.fromEntries(last ? [last] : []));
  },
  unmounted() {
    this.listening.abort();
    clearTimeout(this.timer);
    this.view?.destroy();
  },
  methods: {
    name(...parts) {
      return JSON.stringify(["pipwise", this.folder, ...parts]);
    },
    colours() {
      return this.CM.themes[this.$q.dark.isActive ? "githubDark" : "githubLight"];
    },
    text() {
      return this.view.state.doc.toString();
    },

    // Drafts. Each has a key of its own, so two tabs on one file never write over each other.
    drafts() {
      const start = this.name("draft").slice(0, -1);
      let keys = [];
      try {
        keys = Object.keys(localStorage).filter((key) => key.startsWith(start));
      } catch {}
      return keys
        .map((key) => ({ ...parsed(read("localStorage", key)), key }))
        .filter((draft) => typeof draft.text === "string" && Array.isArray(draft.source))
        .sort((one, other) => other.time - one.time);
    },
    list() {
      const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "short" });
      const others = this.drafts().filter((draft) => draft.key !== this.key);
      this.$emit("listed", { drafts: others.map(({ key, source, time }) => [key, ...source, when(time)]) });
    },
    prefer(key, source) {
      write("sessionStorage", this.name("own", source), key);
    },
    resume(key, source) {
      this.prefer(key, source);
      this.$emit("resumed", Object.fromEntries([source]));
    },
    owns() {
      return this.key && read("localStorage", this.key) === this.stored;
    },
    forget() {
      if (this.owns()) write("localStorage", this.key, null);
      this.key = null;
    },
    keep() {
      const text = this.text();
      this.dirty = text !== this.clean;
      this.unkept = false;
      if (this.dirty) {
        const key = this.owns() ? this.key : this.name("draft", crypto.randomUUID());
        const stored = JSON.stringify({ source: this.source, base: this.base, time: Date.now(), text });
        this.unkept = !write("localStorage", key, stored);
        if (!this.unkept) Object.assign(this, { key, stored }).prefer(key, this.source);
      } else {
        this.forget();
        this.prefer("none", this.source);
        this.base = this.digest;
      }
      this.warning = this.unkept ? "This browser has no room to keep your changes. Save before you leave." : "";
    },
    report() {
      this.$emit("state", { dirty: this.dirty, base: this.base, turn: this.turn });
    },

    // What the server asks for.
    settle(source, text, digest) {
      Object.assign(this, { source, clean: text, digest, base: digest });
      write("sessionStorage", this.name("last"), JSON.stringify(source));
    },
    open(source, text, digest) {
      this.settle(source, text, digest);
      const all = this.drafts().filter((draft) => String(draft.source) === String(source));
      const own = read("sessionStorage", this.name("own", source));
      const draft = own ? all.find(({ key }) => key === own) : all[0];
      if (draft) {
        Object.assign(this, { key: draft.key, stored: read("localStorage", draft.key), base: draft.base });
        this.prefer(draft.key, source);
      }
      this.build(draft?.text ?? text);
      this.dirty = this.text() !== text;
      if (!this.dirty) this.keep();
      this.$emit("opened", { dirty: this.dirty, base: this.base, others: all.length - Boolean(draft) });
    },
    saved(source, text, digest, turn) {
      const unchanged = turn === this.turn;
      this.settle(source, text, digest);
      if (unchanged) this.replace(text);
      this.keep();
      this.report();
    },
    load(source, text, digest) {
      clearTimeout(this.timer);
      this.saved(source, text, digest, this.turn);
    },
    replace(insert) {
      if (insert === this.text()) return;
      const anchor = Math.min(this.view.state.selection.main.head, insert.length);
      this.replacing = true;
      this.view.dispatch({ changes: { from: 0, to: this.view.state.doc.length, insert }, selection: { anchor } });
      this.replacing = false;
    },
    send(purpose) {
      if (!this.view) return;
      if (purpose === "run") clearTimeout(this.timer);
      const text = this.text().toWellFormed?.() ?? this.text();
      let start = 0;
      do {
        const end = start + PART + (text.codePointAt(start + PART - 1) > 0xffff);
        const { base, turn } = this;
        this.$emit("part", { purpose, base, turn, start, size: text.length, text: text.slice(start, end) });
        start = end;
      } while (start < text.length);
    },
    mark(number, turn, shows) {
      if (!this.view) return;
      const { Decoration, EditorView } = this.CM;
      const { doc } = this.view.state;
      const from = number && turn === this.turn ? doc.line(Math.min(number, doc.lines)).from : null;
      const marks = from === null ? [] : [Decoration.line({ class: "faulty" }).range(from)];
      const effects = [this.marking.of(Decoration.set(marks))];
      if (shows && marks.length) effects.push(EditorView.scrollIntoView(from, { y: "nearest", yMargin: 60 }));
      this.view.dispatch({ effects });
    },
    reveal(rule) {
      const anchor = this.text().indexOf(`\ndef ${rule}(`) + 1;
      const effects = this.CM.EditorView.scrollIntoView(anchor, { y: "center" });
      if (anchor && this.view.state.doc.lines > SCREENFUL) this.view.dispatch({ selection: { anchor }, effects });
    },
    visit(number) {
      const { doc } = this.view.state;
      const marked = this.view.state.field(this.marks).iter();
      const line = marked.value ? doc.lineAt(marked.from) : doc.line(Math.min(number, doc.lines));
      this.view.dispatch({ selection: { anchor: line.to }, scrollIntoView: true });
      this.view.focus();
    },

    shortcut(event) {
      const purpose = { s: "save", enter: "run" }[event.key?.toLowerCase()];
      if (!purpose || !(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey) return;
      event.preventDefault();
      event.stopPropagation();
      if (!event.repeat && !document.activeElement.closest(".q-dialog")) this.send(purpose);
    },
    changed() {
      this.turn += 1;
      if (this.replacing) return;
      this.typed = true;
      this.keep();
      this.report();
      clearTimeout(this.timer);
      this.timer = setTimeout(() => this.follows && this.send("follow"), PAUSE);
    },
    fits(change) {
      if (change.newDoc.length <= Math.max(this.longest, change.startState.doc.length) || this.replacing) return change;
      this.warning = `That was not put in: the editor holds ${this.longest.toLocaleString("en")} characters at most.`;
      return [];
    },
    build(doc) {
      const { CM } = this;
      this.turn = 0;
      this.theme = new CM.Compartment();
      this.marking = CM.StateEffect.define();
      this.marks = CM.StateField.define({
        create: () => CM.Decoration.none,
        update: (marks, { effects, changes }) => effects.find((each) => each.is(this.marking))?.value ?? marks.map(changes),
        provide: (field) => CM.EditorView.decorations.from(field),
      });
      const words = Object.entries(this.words).map(([label, info]) => ({ label, info, type: "function" }));
      const completions = [{ autocomplete: (context) => complete(context, words) }];
      const extensions = [
        CM.basicSetup,
        CM.keymap.of([CM.indentWithTab]),
        CM.indentUnit.of(/^\t/m.test(doc) && !/^ {4}/m.test(doc) ? "\t" : "    "),
        CM.EditorView.lineWrapping,
        CM.EditorView.contentAttributes.of({ "aria-label": "The text of the rule", "aria-describedby": "editor-keys" }),
        CM.EditorState.transactionFilter.of(this.fits),
        CM.EditorView.updateListener.of((update) => update.docChanged && this.changed()),
        this.python,
        CM.EditorState.languageData.of(() => completions),
        this.theme.of(this.colours()),
        this.marks,
      ];
      this.view = new CM.EditorView({ doc, extensions, parent: this.$refs.holder });
    },
  },
};
