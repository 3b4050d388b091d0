// Shows the result of its newest job, and how far the next one is. A result that is out of date is dimmed.
import { button, el, rebuilt } from "./elements.js";

export class Pane {
  #status = el("span");
  #trouble = el("div");
  #job = null;
  body = el("div.result");
  onfault = () => {};

  constructor(parent, lane) {
    this.lane = lane;
    const working = el("div.working", { role: "status" }, this.#status, button("Stop", () => this.#stop()));
    this.root = el("div.pane", { ariaBusy: "false" }, working, this.#trouble, this.body);
    parent.append(this.root);
  }

  // `show` gets each result, and whether it is the last. By default a result is HTML.
  ask(request, world, show = (html) => this.showMarkup(html)) {
    this.outdate();
    this.again = () => this.ask(request, world, show);
    this.#status.textContent = "Waiting";
    this.root.ariaBusy = "true";
    this.#job = { request, world, hear: (...note) => this.#hear(show, ...note) };
    this.lane.add(this.#job);
  }

  showMarkup(html) {
    this.body.replaceChildren(rebuilt(html));
    this.root.classList.remove("stale");
  }

  #hear(show, kind, content, printed) {
    const job = this.#job;
    if (kind === "progress") return void (this.#status.textContent = content);
    if (kind === "partial") return show(content, false);
    if (kind === "done") show(content, true);
    else if (kind === "failed") this.#fail(content);
    else if (kind === "crashed") {
      const hint = "The rule may have used all the memory, or the engine could not be fetched.";
      this.#fail({ message: "The engine stopped", details: content, hint }, button("Try again", this.again));
    } else return;
    if (this.#job !== job) return; // Showing it has begun another.
    this.#job = null;
    this.root.ariaBusy = "false";
    if (printed) this.body.append(el("p.soft", {}, "The rule printed:"), el("pre.printed", {}, printed.slice(0, 4000)));
  }

  #fail(fault, wayOut) {
    const { message, details, hint } = fault;
    const parts = [el("p", {}, el("strong", {}, message)), details && el("pre", {}, details), hint && el("p", {}, hint)];
    this.body.replaceChildren();
    this.root.classList.remove("stale");
    this.#trouble.replaceChildren(el("div.fault", { role: "alert" }, parts, wayOut && el("p", {}, wayOut)));
    this.onfault(fault);
  }

  #stop() {
    this.outdate();
    this.#trouble.append(el("div.line", {}, el("span.soft", {}, "Stopped."), button("Start again", this.again)));
  }

  // Gives up the job.
  outdate() {
    this.lane.drop(this.#job);
    this.#job = null;
    this.#trouble.replaceChildren();
    this.root.ariaBusy = "false";
    this.root.classList.add("stale");
  }

  // In place of a result.
  say(...content) {
    this.outdate();
    this.body.replaceChildren(...content);
    this.root.classList.remove("stale");
  }
}
