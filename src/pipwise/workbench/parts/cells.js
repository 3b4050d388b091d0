// The cells of a sweep as a table of links. It is one stop for Tab, and the arrow keys move within it.
const MOVES = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] };

export default {
  template: `
    <div class="grid cells" role="region" :aria-label="grid.caption" @keydown="move">
      <table>
        <thead><tr><th v-for="(head, at) in grid.heads" scope="col" :class="side(at)">{{ head }}</th></tr></thead>
        <tbody>
          <tr v-for="(row, down) in grid.rows">
            <template v-for="(cell, at) in row">
              <th v-if="at < grid.labels" scope="row">{{ cell }}</th>
              <td v-else-if="typeof cell === 'string'" class="figure">{{ cell }}</td>
              <td v-else class="figure"><a
                :href="'/explore?' + cell[1]" :class="{ failed: cell[3] }" :title="cell[3] || cell[2]"
                :tabindex="stop === down + ',' + at ? 0 : -1"
                @focus="focused = [down, at]" @click.exact.prevent="$emit('pick', cell[1])"
              >{{ cell[0] }}</a><span v-if="cell[4]" class="interval">{{ cell[4] }}</span></td>
            </template>
          </tr>
        </tbody>
      </table>
    </div>`,
  props: { table: String },
  emits: ["pick"],
  data: () => ({ focused: [0, 0] }),
  computed: {
    grid() {
      return JSON.parse(this.table);
    },
    stop() {
      const rows = this.grid.rows;
      if (Array.isArray(rows[this.focused[0]]?.[this.focused[1]])) return this.focused.join();
      const down = rows.findIndex((row) => row.some(Array.isArray));
      return [down, rows[down]?.findIndex(Array.isArray)].join();
    },
  },
  methods: {
    side(at) {
      return at < this.grid.labels ? "" : "figure";
    },
    move(event) {
      const step = MOVES[event.key];
      if (!step || event.altKey || event.metaKey) return;
      event.preventDefault();
      const rows = this.$el.querySelector("tbody").rows;
      let [down, at] = this.focused;
      let cell;
      do cell = rows[(down += step[0])]?.cells[(at += step[1])];
      while (cell && !cell.querySelector("a"));
      cell?.querySelector("a").focus();
    },
  },
};
