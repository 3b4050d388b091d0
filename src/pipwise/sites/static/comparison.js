// Sets the present version beside one that was kept.
import { button, el } from "./elements.js";
import { Lane } from "./engine.js";
import { Pane } from "./pane.js";

export class Comparison {
  #about = el("div");

  // `onkeep` is told whether to keep the present version, or none.
  constructor(parent, onkeep, ontrust) {
    Object.assign(this, { onkeep, ontrust });
    parent.append(this.#about);
    this.pane = new Pane(parent, new Lane());
  }

  // `present` is null while it may not be run.
  show(kept, isTrusted, present, world) {
    const keep = button(kept ? "Keep the present version instead" : "Keep this version", () => this.onkeep(true));
    keep.disabled = !present;
    const tools = el("div.line", {}, keep, kept && button("Forget it", () => this.onkeep(false)));
    this.#about.replaceChildren(tools);
    if (!kept) {
      this.pane.say(el("p", {}, "Keep this version, and then change the rule or its settings to see what differs."));
    } else if (!isTrusted) {
      const warning = el("p", {}, "The other version came in a link, and has not been run. Read it first.");
      this.pane.say(el("div.missing", {}, warning, el("pre", {}, kept.code), el("p", {}, button("Run the other version", this.ontrust, ".primary"))));
    } else if (!present) {
      this.pane.say();
    } else if (JSON.stringify(kept) === JSON.stringify(present)) {
      this.pane.say(el("p", {}, "This version is kept as A. Now change the rule or its settings, or open another."));
    } else {
      tools.append(el("span.soft", {}, "A is the kept version, and B the present one."));
      this.pane.ask({ job: "compare", first: kept, later: present }, `${world} ${kept.code}`);
    }
  }
}
