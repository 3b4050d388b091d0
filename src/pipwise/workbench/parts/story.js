// The steps of a play, with dice drawn as dice.
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];
const OUTLINES = {
  d4: "20,2 39,37 1,37",
  d8: "20,1 39,20 20,39 1,20",
  d10: "20,1 38,17 38,25 20,39 2,25 2,17",
  d12: "20,1 39,15 32,38 8,38 1,15",
  d20: "20,1 37,10 37,30 20,39 3,30 3,10",
};

export default {
  template: `
    <ol class="story" :class="{ follows }" :tabindex="follows ? 0 : null" :aria-label="label" v-show="steps.length">
      <li v-for="line in steps" :class="'told-' + line.kind" :data-text="line.text">
        <template v-if="line.name || line.result">
          <span v-if="line.side !== null" class="whose" :class="'whose-' + line.side">{{ sides[line.side] }}</span>
          <span v-if="line.name" class="soft">{{ line.name }}</span>
          <span v-for="dice in line.throws" class="throw">
            <span v-if="dice.name" class="soft">{{ dice.name }}</span>
            <span v-for="face in dice.faces" class="die" :class="['die-' + shape(face), { dropped: !face.counts }]"
                  role="img" :aria-label="words(face)" :title="words(face)">
              <svg v-if="shape(face) === 'pips'" viewBox="0 0 40 40" aria-hidden="true">
                <rect x="1" y="1" width="38" height="38" rx="8" />
                <circle v-for="at in pips[face.text]" :cx="11 + 9 * (at % 3)" :cy="11 + 9 * Math.floor(at / 3)" r="3.4" />
              </svg>
              <svg v-else-if="outlines[face.shape]" viewBox="0 0 40 40" aria-hidden="true">
                <polygon :points="outlines[face.shape]" />
                <text x="20" :y="face.shape === 'd4' ? 31 : 26">{{ face.text }}</text>
              </svg>
              <span v-else class="face">{{ face.text === "blank" && face.shape !== "card" ? "" : face.text }}</span>
              <small v-if="face.marks && face.marks !== 'dropped'">{{ face.marks }}</small>
            </span>
            <span v-if="dice.more" class="soft">and {{ dice.more.toLocaleString("en") }} more</span>
          </span>
          <strong v-if="line.result">{{ line.throws.length ? "= " : "" }}{{ line.result }}</strong>
          <em v-if="line.privacy" class="soft">{{ line.privacy }}</em>
        </template>
        <template v-else>{{ line.text }}</template>
      </li>
    </ol>`,
  props: { lines: String, titles: String, label: String, follows: Boolean },
  data: () => ({ pips: PIPS, outlines: OUTLINES }),
  computed: {
    sides() {
      return JSON.parse(this.titles);
    },
    steps() {
      return JSON.parse(this.lines);
    },
  },
  mounted() {
    this.follow();
  },
  watch: {
    lines() {
      this.$nextTick(this.follow);
    },
  },
  methods: {
    follow() {
      if (this.follows) this.$el.scrollTop = this.$el.scrollHeight;
    },
    shape(face) {
      return face.shape === "pips" && !/^([0-6]|blank)$/.test(face.text) ? "plain" : face.shape;
    },
    words(face) {
      const blank = face.text === "" || (face.shape === "pips" && face.text === "0");
      return (blank ? "blank" : face.text) + (face.marks ? `, ${face.marks}` : "");
    },
  },
};
