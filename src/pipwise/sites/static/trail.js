// Keeps the address, and so the browser's history, in step with the sheet.
import { hashOf } from "./links.js";

const PAUSE = 250; // Browsers ignore a page that changes its address too often, as a slider would.
const AHEAD = `pipwise-site:${new URL(".", location.href).pathname}:ahead`;

// What the address does not hold yet, in case of a reload. Without storage, a reload may lose the last few keys.
function noteAhead(note) {
  try {
    sessionStorage.removeItem(AHEAD);
    if (note) sessionStorage.setItem(AHEAD, JSON.stringify(note));
  } catch {}
}

function notedAhead() {
  try {
    return JSON.parse(sessionStorage.getItem(AHEAD));
  } catch {
    return null;
  }
}

const newEntry = () => ({ entry: Math.random(), agreed: [] });

// An entry of the history also knows which of its texts the visitor wrote or agreed to run. No link can say that.
export class Trail {
  #timer = 0;
  #marks = 0;

  // `now` gives the `present` version, the `kept` one, and the texts that are `agreed`.
  constructor(now) {
    this.now = now;
  }

  arrive() {
    this.#forget();
    if (!history.state?.entry) history.replaceState(newEntry(), "");
    const noted = notedAhead();
    const ahead = noted && noted.entry === history.state?.entry ? noted : null;
    return { ahead, agreed: (ahead ?? history.state)?.agreed ?? [] };
  }

  follow() {
    this.#forget();
    this.#timer = setTimeout(() => this.#mark(), PAUSE);
    noteAhead({ ...this.now(), entry: history.state?.entry });
  }

  // Leaves the present entry complete, and begins another.
  async branch() {
    await this.#mark();
    history.pushState(newEntry(), "");
  }

  async link() {
    const { present, kept } = this.now();
    return new URL(await hashOf(present, kept), location.href).href;
  }

  #forget() {
    clearTimeout(this.#timer);
    this.#marks += 1;
  }

  async #mark() {
    this.#forget();
    const turn = this.#marks;
    const address = await this.link();
    if (turn !== this.#marks) return;
    history.replaceState({ ...history.state, agreed: this.now().agreed }, "", address);
    noteAhead(null);
  }
}
