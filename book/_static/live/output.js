// The result of one run of a cell: what it printed, what it drew, and its error.
import { words } from "./cell-words.js";
import { button, element } from "./dom.js";
import { Figure } from "./figure.js";

export class Output {
  element = element("div", { class: "live-output", role: "group", "aria-label": words.output });
  #figures = [];
  #added = Promise.resolve();

  /** `cells` is the code that was run, down to `cell`. Its `version` is "" if it is the book's. */
  constructor(cell, cells, version) {
    Object.assign(this, { cell, cells, version });
    this.bookFigure = cell.bookOutput?.querySelector("figure.explore");
  }

  /** Whether Python is drawing for one of the sliders. */
  get drawing() {
    return this.#figures.some((figure) => figure.drawing);
  }

  /** Add an item of Python's news. Resolves when it is in place, since a picture must be decoded first. */
  add(item) {
    return (this.#added = this.#added.then(async () => {
      if (item.kind === "end") {
        if (item.failure) this.explain(item.failure, this.element);
      } else if (item.kind === "picture" || item.kind === "figure") {
        const figure = new Figure(this, item, this.#figures.length ? null : this.bookFigure);
        await figure.ready;
        this.#figures.push(figure);
        this.element.append(figure.element);
        if (this.element.isConnected) this.#announce(figure);
      } else {
        this.print(item, this.element);
      }
    }));
  }

  clear() {
    this.#added = this.#added.then(() => this.element.replaceChildren());
  }

  place() {
    this.cell.box.append(this.element);
    this.#figures.forEach((figure) => this.#announce(figure));
    this.#printed();
  }

  remove() {
    this.element.remove();
    const [first] = this.#figures;
    if (first?.replaces) first.replaces.id = first.element.id;
  }

  print({ kind, text }, parent) {
    const name = `live-${kind}`;
    if (!parent.lastElementChild?.classList.contains(name)) parent.append(element("pre", { class: name, tabindex: 0 }));
    parent.lastElementChild.append(text);
    this.#printed();
  }

  /** Show an error, with advice and a way to its line. */
  explain({ cell, line, text, kind }, parent) {
    const failed = this.cell.chapter.cells[cell];
    this.print({ kind: "error", text }, parent);
    const advice = element("p", { class: "live-advice" }, words.advice[kind] ?? "");
    const notebook = document.querySelector('.take-away a[href$=".ipynb"][download]');
    if (kind === "library" && notebook) advice.append(" ", element("a", { href: notebook.href, download: "" }, words.download));
    if (advice.textContent) parent.append(advice);
    if (failed !== this.cell) parent.append(button(words.goToCell, () => failed.visit(line)));
    else if (line) parent.append(button(words.goToLine(line), () => failed.visit(line)));
  }

  /** Links to the book's figure now lead to its replacement. figure-tools.js adds Enlarge and Save. */
  #announce(figure) {
    if (figure.replaces) {
      figure.element.id = figure.replaces.id;
      figure.replaces.removeAttribute("id");
    }
    figure.element.dispatchEvent(new Event("figure-added", { bubbles: true }));
  }

  /** reading.js keeps the columns of a printed table. */
  #printed() {
    this.element.dispatchEvent(new Event("printed", { bubbles: true }));
  }
}
