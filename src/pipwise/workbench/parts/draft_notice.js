// Only the browser knows of drafts, so it is the browser that tells of one.
import { storeOf } from "draft_store";

export default {
  template: `
    <div v-if="notice" class="note line draft-notice" role="status">
      <span>{{ notice.words }}</span>
      <q-btn unelevated no-caps color="primary" label="Open the draft" @click="resume" />
    </div>`,
  props: { folder: String, notices: Array },
  data: () => ({ notice: null }),
  mounted() {
    this.store = storeOf(this.folder);
    addEventListener("storage", this.look);
    this.look();
  },
  unmounted() {
    removeEventListener("storage", this.look);
  },
  methods: {
    look() {
      this.notice = this.notices.find(({ source }) => this.store.drafts(source).length);
    },
    resume() {
      const { source } = this.notice;
      const draft = this.store.own(source) ?? this.store.drafts(source)[0];
      this.store.resume(source, draft?.key);
      this.$emit("resumed", Object.fromEntries([source]));
    },
  },
};
