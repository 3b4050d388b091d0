// One game of the present version, with a button for each option.
import { button, el, menu } from "./elements.js";
import { Lane } from "./engine.js";
import { Pane } from "./pane.js";

const [FEW_OPTIONS, MOST_OPTIONS] = [12, 60];
const capitalised = (words) => words.replace(/^./, (letter) => letter.toUpperCase());

export class Play {
  #game = "";
  #rule = "";
  #people = "0";
  #advice = el("input", { type: "checkbox", onchange: () => this.#move(null) });
  #seats = el("span");
  #undo = button("Undo", () => this.#move("undo"));
  #again = button("New game", () => this.begin(this.version, this.world));

  constructor(parent) {
    this.switches = el("span.line", {}, this.#undo, this.#seats, el("label.switch", {}, this.#advice, "Advice"));
    parent.append(el("div.line", {}, this.#again, this.switches));
    this.pane = new Pane(parent, new Lane());
  }

  begin(version, world) {
    // Another rule may have other sides.
    if (world !== this.world || version.rule !== this.#rule) {
      [this.#people, this.#rule, this.switches.hidden] = ["0", version.rule, true];
      this.pane.say();
    }
    Object.assign(this, { version, world });
    this.#game = "";
    this.#move(null);
  }

  outdate() {
    this.version = null;
    this.pane.outdate();
  }

  #move(move) {
    if (!this.version) return;
    const people = this.#people ? this.#people.split(",").map(Number) : [];
    const request = { job: "play", version: this.version, game: this.#game, move, people, advise: this.#advice.checked };
    const hadFocus = this.pane.body.contains(document.activeElement);
    this.#undo.disabled = true;
    this.pane.ask(request, this.world, (turn) => this.#show(turn, hadFocus));
  }

  #show({ game, scene, sides }, takesFocus) {
    if (game && this.#people.split(",").some((side) => side >= sides.length)) {
      this.#people = "0"; // A setting has taken that side away.
      return this.begin(this.version, this.world);
    }
    this.#game = game;
    this.#undo.disabled = !scene.can_undo;
    this.#again.textContent = game ? "New game" : "Roll again";
    this.switches.hidden = !game;
    const seats = [...sides.map((name, at) => [String(at), `I play ${name}`])];
    seats.push([sides.map((_, at) => at).join(), "People play every side"], ["", "Watch"]);
    const reseat = (people) => {
      this.#people = people;
      this.#move(null);
    };
    this.#seats.replaceChildren(Object.assign(menu(seats, this.#people, reseat), { ariaLabel: "Who plays" }));
    const story = el("ol.story", { tabIndex: 0, ariaLabel: "The play so far" }, scene.story.map((line) => told(line, sides)));
    const ending = scene.ending.length > 0 && el("div.answer", {}, scene.ending.map((line) => el("p", {}, line)));
    const parts = [scene.story.length > 0 && story, scene.ask && this.#question(scene.ask, sides), ending];
    this.pane.body.replaceChildren(...parts.filter((part) => part));
    this.pane.root.classList.remove("stale");
    story.scrollTop = story.scrollHeight;
    if (takesFocus) (this.pane.body.querySelector("h3") ?? this.#again).focus({ preventScroll: true });
  }

  #question(ask, sides) {
    const who = ask.side === null ? "" : sides[ask.side];
    const title = (words) => el("h3", { tabIndex: -1 }, words);
    if (ask.calls) return el("div", {}, title(`Hand the screen to ${who}`), button(`I am ${who}`, () => this.#move("")));
    if (ask.looks) return el("div", {}, title(`A last look for ${who}`), button("I have seen it", () => this.#move("")));
    const options = ask.options.map((option, at) => ({ ...option, at }));
    if (options.length > FEW_OPTIONS) options.sort((one, other) => !one.verdict - !other.verdict || one.rank - other.rank);
    const [list, rest] = [el("div.options"), el("p.soft")];
    const narrow = (words) => {
      const fitting = options.filter(({ text }) => words.toLowerCase().split(",").every((each) => text.toLowerCase().includes(each.trim())));
      list.replaceChildren(...fitting.slice(0, MOST_OPTIONS).map((option) => this.#option(option)));
      rest.textContent = fitting.length > MOST_OPTIONS ? `${MOST_OPTIONS} of ${fitting.length} options are shown.` : "";
    };
    narrow("");
    const filter = el("input", { type: "text", placeholder: "Type to find an option", ariaLabel: "Find an option", oninput: () => narrow(filter.value) });
    const help = [ask.follows !== null && `${capitalised(sides[ask.follows])} has picked, so hand over the screen.`, ask.help, ask.advice];
    const notes = el("p.soft", {}, help.filter((each) => each).join(" "));
    return el("div", {}, title(who ? `${capitalised(who)}: ${ask.prompt}` : ask.prompt), options.length > FEW_OPTIONS && el("p", {}, filter), list, rest, notes);
  }

  #option({ text, worth, verdict, at }) {
    const advice = worth && el("small", {}, verdict ? `${worth} ★ ${verdict}` : worth);
    return el(verdict ? "button.best" : "button", { onclick: () => this.#move(String(at)) }, text, advice);
  }
}

function told({ kind, text, name, result, side, throws, privacy }, sides) {
  const dice = throws.flatMap(({ faces }) => faces.map((face) => (face.counts ? face.text : `(${face.text})`))).join(" ");
  const outcome = [dice, result].filter((each) => each).join(" = ");
  const words = name && outcome ? [`${name}: `, el("strong", {}, outcome)] : [text];
  const line = el("li", {}, side !== null && `${capitalised(sides[side])}, `, words, privacy && el("span.soft", {}, ` (${privacy})`));
  return Object.assign(line, { className: kind === "say" ? "told-say" : "" });
}
