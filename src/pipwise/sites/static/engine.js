// The page's end of the engine. A lane does one job at a time, in a worker inside a sandboxed frame.
import contents from "./contents.js";
import { el } from "./elements.js";
import { atHand, dropSnapshot, keepSnapshot, keptSnapshot, loading, pack, packIfKept } from "./packs.js";

const POLICY = `default-src 'none'; script-src ${contents.sandboxHash} blob: 'unsafe-eval'; worker-src blob:`;
const FRAME = `<meta http-equiv="Content-Security-Policy" content="${POLICY}"><script>${contents.sandbox}</script>`;
const WORTH_WAITING = 400; // A job that is no longer wanted may end by itself this soon, since a new worker takes longer.
const MOST_NOTES = 200; // In a second. More would freeze the page.
const LONGEST_NOTE = 5_000_000;
const CHANGED = "The site has changed, so reload the page.";
let script = null;

class Sandbox {
  #frame = el("iframe", { sandbox: "allow-scripts", srcdoc: FRAME, hidden: true });
  #line = new MessageChannel();
  #brake = new MessageChannel();
  #isReady = false;
  #notes = { count: 0, since: 0 };
  world = null;
  onnote = () => {};

  constructor() {
    this.ready = new Promise((resolve, reject) => {
      this.#line.port1.onmessage = ({ data }) => {
        if (this.#isReady) return this.#hear(data);
        // Only this first message is sure to be Pipwise's own, since no rule has run yet.
        if (data.kind !== "ready") return dropSnapshot().finally(() => reject(new Error(data.content)));
        if (data.content) keepSnapshot(data.content);
        this.#isReady = true;
        resolve();
      };
      this.#boot().catch(reject);
    });
    this.ready.catch(() => {});
  }

  async #boot() {
    const loaded = new Promise((resolve) => (this.#frame.onload = resolve));
    document.body.append(this.#frame);
    script ??= fetch(new URL("worker.js", import.meta.url)).then((response) => (response.ok ? response.text() : Promise.reject(new Error(CHANGED))));
    script.catch(() => (script = null));
    const [runtime, engine, rules, snapshot, text] = await Promise.all([
      ...["runtime", "engine", "rules"].map(pack), keptSnapshot(), script, loaded, ...contents.large.map(packIfKept),
    ]);
    this.#frame.contentWindow?.postMessage(text, "*", [this.#line.port2, this.#brake.port2]);
    this.#line.port1.postMessage({ boot: { runtime, engine, rules, snapshot, large: contents.large } });
  }

  #hear(note) {
    const now = performance.now();
    if (now - this.#notes.since > 1000) this.#notes = { count: 0, since: now };
    const isSound = typeof note?.content === "string" && note.content.length < LONGEST_NOTE;
    if (++this.#notes.count > MOST_NOTES || !isSound) return this.onnote({ kind: "crashed", content: "It sent too much." });
    if (note.kind !== "wheel") return this.onnote(note);
    if (!contents.large.includes(note.content)) return;
    this.onnote({ kind: "progress", content: JSON.stringify(`Loading ${note.content}`) });
    pack(note.content).then(
      (wheel) => this.#line.port1.postMessage({ wheel, name: note.content }),
      (error) => this.onnote({ kind: "crashed", content: error.message }),
    );
  }

  // The large wheels go along if they have come, since a job that has to wait for one starts again.
  send(request) {
    const wheels = [...atHand].filter(([name]) => contents.large.includes(name));
    this.#line.port1.postMessage({ request: JSON.stringify(request), wheels });
  }

  close() {
    this.onnote = () => {};
    this.#line.port1.close();
    this.#brake.port1.postMessage(null);
    setTimeout(() => this.#frame.remove(), 500);
  }
}

// A job has a `request`, and a `world` that says whose code it runs: a worker serves only one, so that a rule from a
// link never meets a draft. Its `hear` gets each note, of which the last is done, failed or crashed.
export class Lane {
  #sandbox = null;
  #waiting = [];
  #running = null;
  #isSent = false;
  #timer = 0;

  warm() {
    this.#sandbox ??= new Sandbox();
  }

  add(job) {
    this.#waiting.push(job);
    this.#next();
  }

  drop(job) {
    this.#waiting = this.#waiting.filter((each) => each !== job);
    if (!job || job !== this.#running || job.isDropped) return;
    job.isDropped = true;
    if (this.#isSent) this.#timer = setTimeout(() => this.#finish(true), WORTH_WAITING);
  }

  #finish(isSpoilt) {
    clearTimeout(this.#timer);
    if (isSpoilt) this.#close();
    this.#running = null;
    this.#isSent = false;
    this.#next();
  }

  #close() {
    this.#sandbox?.close();
    this.#sandbox = null;
  }

  async #next() {
    if (this.#running || !this.#waiting.length) return;
    const job = (this.#running = this.#waiting.shift());
    if (this.#sandbox?.world && this.#sandbox.world !== job.world) this.#close();
    this.warm();
    const sandbox = this.#sandbox;
    const hear = (kind, content, printed) => {
      if (!job.isDropped) job.hear(kind, content, String(printed ?? ""));
      if (["done", "failed", "crashed"].includes(kind) && this.#running === job) this.#finish(kind === "crashed");
    };
    loading.onchange = () => hear("progress", `Loading the engine: ${(loading.bytes / 1e6).toFixed(1)} MB`);
    hear("progress", "Starting the engine");
    try {
      await sandbox.ready;
    } catch (error) {
      return hear("crashed", error.message);
    } finally {
      loading.onchange = () => {};
    }
    if (job.isDropped) return this.#finish(false);
    hear("progress", "Working");
    sandbox.onnote = ({ kind, content, printed }) => {
      try {
        if (this.#running === job) hear(kind, kind === "crashed" ? content : JSON.parse(content), printed);
      } catch (error) {
        hear("crashed", `Its reply could not be shown: ${error.message}`);
      }
    };
    sandbox.world = job.world;
    this.#isSent = true;
    sandbox.send(job.request);
  }
}
