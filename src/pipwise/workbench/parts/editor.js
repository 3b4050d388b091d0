// The code editor. The browser holds the text, and keeps each change as a draft at once, with or without a server.
import { storeOf } from "draft_store";

const PAUSE = 700;
const PATIENCE = 5000;
const SCREENFUL = 30;
const PART = 100_000; // Characters in one message. The socket takes a million bytes, and a character can need eight.

const NO_ROOM = "This browser has no room to keep your changes. Save before you leave.";
const NO_ANSWER = "This was not saved, because Pipwise does not answer. Save again once it does.";
const NO_ANSWER_YET = "This is not saved yet, because Pipwise has not answered.";

// Offers the words while a name is typed, but not in text or a comment, or after a dot.
const complete = (context, options) => {
  const word = context.matchBefore(/[\w.]+/);
  if (!word || word.text.includes(".") || context.tokenBefore(["String", "FormatString", "Comment"])) return null;
  return { from: word.from, options, validFor: /^\w*$/ };
};
// Completion binds Enter, and the bundle exports none of its commands, so Tab borrows that binding.
const acceptCompletion = (CM, view) => {
  const bindings = view.state.facet(CM.keymap).find((each) => each.some(({ key }) => key === "Ctrl-Space"));
  return bindings.find(({ key }) => key === "Enter").run(view);
};

// Three texts are told apart: the editor's own, `start` as it was opened or last saved, and `disk` as the file is now.
// `base` is the digest of the file that the editor's text stems from. A save that finds another asks first.
export default {
  template: `
    <div class="editor">
      <Teleport v-if="source" to="#editor-status">
        <span class="status" role="status" :data-saved="status === 'Saved'">{{ status }}</span>
      </Teleport>
      <p v-if="unanswered" class="note" role="alert">
        {{ unanswered }} {{ dirty && !warning ? "Your changes are kept in this browser as a draft." : "" }}
      </p>
      <p v-if="warning" class="note" role="alert">{{ warning }}</p>
      <div ref="holder" class="code"></div>
    </div>`,
  props: { folder: String, longest: Number, follows: Boolean, words: Object },
  data: () => ({ source: null, base: "", disk: null, dirty: false, connected: true, warning: "", unanswered: "" }),
  computed: {
    status() {
      if (this.dirty) return "Unsaved changes";
      if (this.base !== this.disk.digest) return this.disk.digest ? "Changed elsewhere" : "Deleted elsewhere";
      if (!this.base) return "Not saved yet";
      return this.connected ? "Saved" : "Not connected";
    },
  },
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
    for (const event of ["connect", "disconnect"]) window.socket.on(event, this.checkSocket);
    this.store = storeOf(this.folder);
    const { last } = this.store;
    const drafted = this.store.drafts().map(({ source }) => source);
    this.$emit("ready", { last: Object.fromEntries(last ? [last] : []), drafted });
  },
  unmounted() {
    this.listening.abort();
    for (const event of ["connect", "disconnect"]) window.socket.off(event, this.checkSocket);
    clearTimeout(this.timer);
    clearTimeout(this.waiting);
    this.view?.destroy();
  },
  methods: {
    colours() {
      return this.CM.themes[this.$q.dark.isActive ? "githubDark" : "githubLight"];
    },
    text() {
      return this.view.state.doc.toString();
    },
    checkSocket() {
      this.connected = window.socket.connected;
    },

    // Drafts.
    list() {
      const when = (time) => new Date(time).toLocaleString([], { dateStyle: "medium", timeStyle: "medium" });
      const listed = (all) => all.map(({ key, source, time }) => [key, ...source, when(time)]);
      const others = this.store.drafts().filter((draft) => draft !== this.draft);
      this.$emit("listed", { dirty: this.dirty, drafts: listed(others), dropped: listed(this.store.dropped()) });
    },
    resume(key, source) {
      this.store.resume(source, key);
      this.$emit("resumed", Object.fromEntries([source]));
    },
    keep(isSaved) {
      const text = this.text();
      if (text === this.disk.text) this.start = this.disk;
      this.dirty = text !== this.start.text;
      if (this.dirty) {
        this.draft = this.store.keep(this.draft, this.source, this.base, text);
      } else {
        if (this.draft) this.store.forget(this.draft, isSaved);
        this.store.prefer(this.source);
        this.draft = null;
        this.base = this.start.digest;
      }
      this.warn();
    },
    warn() {
      this.warning = this.draft && !this.draft.isKept ? NO_ROOM : "";
    },
    report() {
      this.$emit("state", { dirty: this.dirty, behind: this.base !== this.disk.digest, turn: this.turn });
    },

    // What the server asks for.
    settle(source, text, digest) {
      const file = { text, digest };
      Object.assign(this, { source, start: file, disk: file, base: digest, unanswered: "" });
      this.store.last = source;
    },
    open(source, text, digest) {
      this.settle(source, text, digest);
      this.draft = this.store.takeUp(source);
      this.base = this.draft?.base ?? digest;
      this.build(this.draft?.text ?? text);
      this.dirty = this.text() !== text;
      this.dirty ? this.warn() : this.keep(true);
      const others = this.store.drafts(source).some((draft) => ![text, this.text()].includes(draft.text));
      this.$emit("opened", { others, setups: this.store.setups(source) });
      this.report();
    },
    saved(source, text, digest, turn) {
      if (this.source[0] !== "file") this.store.keepSetups(this.source, null);
      this.settle(source, text, digest);
      if (turn === this.turn) this.replace(text);
      this.keep(true);
      this.report();
    },
    // Undoing this brings back the old base with the old text, so that saving then asks.
    load(source, text, digest) {
      clearTimeout(this.timer);
      if (this.dirty) this.store.drop(this.source, this.base, this.text());
      this.replace(text, digest === this.base ? [] : [this.rebasing.of(digest)]);
      this.settle(source, text, digest);
      this.keep();
      this.report();
    },
    // The file has changed. Its text is null if it is gone, or cannot be read.
    found(text, digest) {
      if (text === null && !this.dirty) this.store.drop(this.source, this.base, this.text());
      this.disk = { text, digest };
      if (text === this.text()) this.keep(true);
      this.report();
    },
    overwritten(source, text, digest) {
      this.store.drop(source, digest, text);
    },
    keepSetups(source, setups) {
      this.store.keepSetups(source, setups);
    },
    answered() {
      clearTimeout(this.waiting);
      this.unanswered = "";
    },
    replace(insert, effects = []) {
      if (insert === this.text()) return;
      const anchor = Math.min(this.view.state.selection.main.head, insert.length);
      const changes = { from: 0, to: this.view.state.doc.length, insert };
      this.replacing = true;
      this.view.dispatch({ changes, effects, selection: { anchor }, annotations: this.CM.isolateHistory.of("full") });
      this.replacing = false;
    },
    send(purpose) {
      if (!this.view) return;
      if (purpose === "run") clearTimeout(this.timer);
      if (purpose.startsWith("save")) {
        this.answered();
        if (!window.socket.connected) {
          this.unanswered = NO_ANSWER;
          return;
        }
        this.waiting = setTimeout(() => (this.unanswered = NO_ANSWER_YET), PATIENCE);
      }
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
    rebasings({ effects }) {
      return effects.filter((effect) => effect.is(this.rebasing));
    },
    changed(update) {
      this.turn += 1;
      if (this.replacing) return;
      this.base = update.transactions.flatMap(this.rebasings).pop()?.value ?? this.base;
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
      this.rebasing = CM.StateEffect.define();
      this.marking = CM.StateEffect.define();
      this.marks = CM.StateField.define({
        create: () => CM.Decoration.none,
        update: (marks, { effects, changes }) => effects.find((each) => each.is(this.marking))?.value ?? marks.map(changes),
        provide: (field) => CM.EditorView.decorations.from(field),
      });
      const words = Object.entries(this.words).map(([label, info]) => ({ label, info, type: "function" }));
      const completions = [{ autocomplete: (context) => complete(context, words) }];
      const keys = [
        { key: "Enter", run: CM.insertNewlineAndIndent },
        { key: "Tab", run: (view) => acceptCompletion(CM, view) },
      ];
      const extensions = [
        CM.Prec.highest(CM.keymap.of(keys)),
        CM.basicSetup,
        CM.keymap.of([CM.indentWithTab]),
        CM.indentUnit.of(/^\t/m.test(doc) && !/^ {4}/m.test(doc) ? "\t" : "    "),
        CM.EditorView.lineWrapping,
        CM.EditorView.contentAttributes.of({ "aria-label": "The text of the rule", "aria-describedby": "editor-keys" }),
        CM.EditorState.transactionFilter.of(this.fits),
        CM.EditorView.updateListener.of((update) => update.docChanged && this.changed(update)),
        CM.invertedEffects.of((change) => this.rebasings(change).map(() => this.rebasing.of(this.base))),
        this.python,
        CM.EditorState.languageData.of(() => completions),
        this.theme.of(this.colours()),
        this.marks,
      ];
      this.view = new CM.EditorView({ doc, extensions, parent: this.$refs.holder });
    },
  },
};
