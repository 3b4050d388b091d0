// What a person is asked: options, dice to type, or to hand the screen over. Nothing of one question outlives it.
const FEW = 12;
const PAGE = 48;
const wordsOf = (text) => text.toLowerCase().match(/-?\d+|[^\s\d,.;:()]+/g) ?? [];
const fits = (part, word) => part === word || (!/\d/.test(part) && word.startsWith(part));
const fresh = () => ({ typed: "", search: "", picked: [], most: PAGE, handed: false });

export default {
  template: `
    <div class="prompt" v-show="ask || ending.length" @keydown="(e) => e.repeat && e.key === 'Enter' && e.preventDefault()">
      <div v-if="!ask" class="ending" role="status">
        <h2 ref="first" tabindex="-1">{{ ending[0] }}</h2>
        <p v-for="line in ending.slice(1)">{{ line }}</p>
      </div>
      <div v-else-if="ask.calls" class="hand-over" :key="'call' + ask.key">
        <h2 ref="first" tabindex="-1">Hand the screen to {{ parsed.names[ask.side] }}</h2>
        <p class="soft">What comes next is for their eyes alone.</p>
        <button type="button" class="go" @click="answer('')">I am {{ parsed.names[ask.side] }}</button>
      </div>
      <div v-else-if="ask.looks" class="hand-over" :key="ask.key">
        <h2 ref="first" tabindex="-1">A last look for {{ parsed.names[ask.side] }}</h2>
        <p class="soft">The play is over. The story above has what you were told in private.</p>
        <button type="button" class="go" @click="answer('')">I have seen it</button>
      </div>
      <div v-else-if="ask.follows !== null && !handed" class="hand-over" :key="'over' + ask.key">
        <h2 ref="first" tabindex="-1">{{ parsed.titles[ask.follows] }} has picked</h2>
        <p class="soft">The pick stays hidden until every pick is made. Hand the screen to {{ parsed.names[ask.side] }}.</p>
        <button type="button" class="go" @click="takeOver">I am {{ parsed.names[ask.side] }}</button>
      </div>
      <form v-else-if="!ask.options.length" :key="'dice' + ask.key" @submit.prevent="typed.trim() && answer(typed)">
        <h2>{{ ask.prompt }}</h2>
        <p class="soft">{{ ask.help }}</p>
        <div class="line">
          <input ref="first" v-model="typed" :aria-label="ask.draws ? 'Your cards' : 'Your dice'" maxlength="10000"
                 autocomplete="off" spellcheck="false" :aria-invalid="!!ask.refusal" />
          <button class="go">Enter</button>
          <button type="button" @click="answer('')">{{ ask.draws ? "Draw for me" : "Roll for me" }}</button>
        </div>
      </form>
      <div v-else :key="ask.key">
        <h2 ref="first" tabindex="-1">
          <span v-if="ask.side !== null" class="whose" :class="'whose-' + ask.side">{{ parsed.titles[ask.side] }}</span>
          {{ ask.prompt }}
        </h2>
        <p v-if="ask.help" class="soft">{{ ask.help }}</p>
        <div v-if="many" class="line narrowing">
          <label>Search <input v-model="search" type="search" autocomplete="off" spellcheck="false" /></label>
          <label v-for="(name, at) in ask.pickers">{{ name }}
            <select v-model="picked[at]" :aria-label="name">
              <option :value="undefined">any</option>
              <option v-for="value in values[at]">{{ value }}</option>
            </select>
          </label>
        </div>
        <div class="options" role="group" aria-label="Options">
          <button v-for="option in found.slice(0, most)" :key="option.at" type="button" class="option"
                  :class="{ best: option.verdict }" @click="answer(String(option.at))">
            <span class="words">{{ option.text }}</span>
            <span v-if="option.worth" class="worth">{{ option.worth }}</span>
            <span v-if="option.verdict" class="how-good"><span aria-hidden="true">★ </span>{{ option.verdict }}</span>
          </button>
        </div>
        <div v-if="many" class="line">
          <span class="soft" role="status">{{ count }}</span>
          <button v-if="found.length > most" type="button" @click="most *= 4">Show more</button>
        </div>
        <p v-if="ask.advice" class="advice soft">{{ ask.advice }}</p>
      </div>
      <p v-if="ask?.refusal" class="refusal" role="alert">{{ ask.refusal }}</p>
    </div>`,
  props: { scene: String },
  emits: ["answer"],
  data: () => ({ ...fresh(), leads: false }),
  computed: {
    parsed() {
      return JSON.parse(this.scene);
    },
    ask() {
      return this.parsed.ask;
    },
    ending() {
      return this.parsed.ending;
    },
    many() {
      return this.ask.options.length > FEW;
    },
    values() {
      const inOrder = (a, b) => (isNaN(a - b) ? 0 : a - b);
      return this.ask.pickers.map((_, at) => [...new Set(this.ask.options.map((o) => o.fields[at]))].sort(inOrder));
    },
    found() {
      const wanted = wordsOf(this.search);
      let found = this.ask.options.map((option, at) => ({ ...option, at }));
      found = found.filter((o) => this.picked.every((value, at) => value === undefined || o.fields[at] === value));
      if (wanted.length) {
        found.forEach((option) => (option.words = wordsOf(option.text)));
        found = found.filter((o) => wanted.every((part) => o.words.some((word) => fits(part, word))));
        const inRow = found.filter((o) => o.words.some((_, at) => wanted.every((p, n) => fits(p, o.words[at + n] ?? ""))));
        found = inRow.length ? inRow : found;
      }
      return this.many ? found.sort((a, b) => a.rank - b.rank) : found;
    },
    count() {
      const shown = Math.min(this.found.length, this.most).toLocaleString("en");
      const order = this.ask.options[0].worth ? ", the best first" : "";
      return `${shown} of ${this.ask.options.length.toLocaleString("en")} options${order}`;
    },
  },
  mounted() {
    if (this.parsed.leads) this.lead();
  },
  watch: {
    parsed(now, before) {
      if (now.ask?.key !== before.ask?.key) Object.assign(this, fresh());
      if (this.leads || now.leads) this.$nextTick(this.lead);
    },
  },
  methods: {
    answer(text) {
      this.leads = true;
      this.$emit("answer", [this.ask.key, text.trim()]);
    },
    takeOver() {
      this.handed = true;
      this.$nextTick(this.lead);
    },
    // The focus goes to the question and never to an option, where it would tell of a pick or invite one.
    lead() {
      this.leads = false;
      this.$refs.first?.focus();
      this.$refs.first?.select?.();
    },
  },
};
