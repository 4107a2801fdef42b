// Run, Stop, Edit and Reset under a chapter's cells. book/tools/live/controls.py writes their HTML.
import { words } from "./cell-words.js";
import { Chapter } from "./chapter.js";
import { button, element, showStatus } from "./dom.js";
import { saveEdit, savedEdit } from "./edits.js";
import { Output } from "./output.js";
import { Interrupted } from "./python.js";

const PLACEHOLDER = "...  # your code"; // in a coding task, where Edit puts the cursor

export function start(files) {
  const chapter = new Chapter(files);
  for (const bar of document.querySelectorAll(".live-bar")) chapter.cells.push(new Cell(bar, chapter));
  for (const cell of chapter.cells) cell.loadEdit();
  return chapter;
}

class Cell {
  #editor = null; // a promise, once it has been asked for
  #running = null;

  constructor(bar, chapter) {
    Object.assign(this, { bar, chapter, box: bar.closest(".cell"), id: bar.dataset.cell, index: chapter.cells.length });
    this.listing = this.box.querySelector(".cell_input pre");
    this.source = this.original = this.listing.textContent.replace(/\n$/, "");
    this.folded = this.box.matches(".tag_solution, .tag_hide-input");
    this.needs = new Set(JSON.parse(bar.dataset.needs));
    this.stored = JSON.parse(bar.dataset.stored ?? "[]");
    this.bookOutput = this.box.querySelector(".cell_output");
    if (!bar.matches(".live-controls")) return;

    this.status = bar.querySelector(".live-status");
    this.buttons = Object.fromEntries([...bar.querySelectorAll("button")].map((b) => [b.dataset.do, b]));
  }

  /** Cells have no numbers, so a message names one by its first line. */
  get firstLine() {
    const [line] = this.source.trim().split("\n");
    return line.length > 40 ? `${line.slice(0, 40).trimEnd()}…` : line;
  }

  run() {
    this.#running ??= this.#run().finally(() => (this.#running = null));
  }

  stop() {
    this.chapter.python.stop();
  }

  async edit(click) {
    this.#unfold();
    const untouched = !this.#editor;
    const corner = this.listing.getBoundingClientRect();
    const editor = await this.#openEditor();
    if (!editor) return;
    editor.focus();
    const at = this.source.indexOf(PLACEHOLDER);
    if (untouched && click) {
      const { x, y } = this.box.querySelector(".live-editor").getBoundingClientRect();
      editor.select(editor.positionAt(click.clientX + x - corner.x, click.clientY + y - corner.y));
    } else if (untouched && at >= 0) {
      editor.select(at, at + PLACEHOLDER.length);
    }
  }

  async reset() {
    if (this.#running || this.output?.drawing) this.stop();
    await this.#running;
    (await this.#editor)?.replace(this.original); // which Undo can take back
    this.#show(null);
    this.#changed(this.original);
    this.#say(words.reset);
    this.buttons.run.focus();
  }

  /** Bring the cell into view, and put the cursor in it, at the end of `line` if that is given. */
  async visit(line) {
    this.#unfold();
    if (!line || !this.buttons) this.box.scrollIntoView({ block: "center" });
    if (!this.buttons) return;
    await this.edit();
    if (line) (await this.#editor)?.select(this.source.split("\n").slice(0, line).join("\n").length);
  }

  /** Load the edit that this browser has stored. */
  loadEdit() {
    const saved = this.buttons && savedEdit(this.id);
    if (saved?.original === this.original) {
      this.#changed(saved.source);
      this.listing.textContent = saved.source; // until the editor arrives
      this.#openEditor();
    } else if (saved) {
      this.#say(words.outdated);
      this.restore = button(words.restore, async () => {
        this.#unfold();
        const editor = await this.#openEditor();
        editor?.replace(saved.source);
        editor?.focus();
      });
      this.status.before(this.restore);
    }
  }

  /** `changed` lists the cells whose code has changed since this one's result was made. */
  markStale(changed) {
    const result = this.output?.element ?? this.bookOutput;
    const noted = Boolean(result) && changed.some((cell) => cell !== this);
    this.box.classList.toggle("live-stale", changed.length > 0);
    if (noted && !this.note) this.bar.after((this.note = element("p", { class: "live-note" }, words.stale)));
    if (!noted) this.note = this.note?.remove();
  }

  async #run() {
    const { python } = this.chapter;
    const cells = this.chapter.code();
    const draws = Boolean(this.bookOutput?.querySelector("figure"));
    const on = { name: this.firstLine, status: this.#say };
    let output, began, needed;
    const news = (item) => {
      if (item.kind === "step") {
        began = performance.now();
        needed = item.cell === this.index ? null : this.chapter.cells[item.cell];
        this.#say(needed ? words.earlier(needed.firstLine, item.number, item.count - 1) : words.running);
      } else if (item.kind === "again") {
        output.clear();
      } else {
        output.add(item).then(() => this.#running && this.#show(output));
      }
    };
    this.#showBusy(true);
    try {
      const versions = await this.chapter.survey(cells, draws, on);
      output = new Output(this, cells.slice(0, this.index + 1), versions[this.index]);
      const failure = await python.ask({ task: "run", details: output.cells, draws }, { ...on, news });
      await output.add({ kind: "end", failure });
      this.#show(output);
      if (!failure) this.#say(words.done((performance.now() - began) / 1000));
      else this.#say(failure.cell === this.index ? words.failed : words.earlierFailed(this.chapter.cells[failure.cell].firstLine));
      this.#reveal();
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      const inNeeded = needed && error.message === words.stopped;
      this.#say(inNeeded ? words.stoppedIn(needed.firstLine) : error.message);
      if (inNeeded) this.status.after((this.goTo = button(words.goToCell, () => needed.visit())));
    } finally {
      this.#showBusy(false);
    }
  }

  /** Put `output` in place of the result that is shown. Null brings the book's back. */
  #show(output) {
    if (this.output === output) return;
    this.box.querySelector("dialog[open]")?.close(); // an enlarged figure
    this.output?.remove();
    this.output = output;
    output?.place();
    this.box.classList.toggle("live-ran", Boolean(output));
    this.#showState();
  }

  /** In a long cell the buttons float over the code, and the result may be far below. */
  #reveal() {
    const floating = this.bar.getBoundingClientRect().top < innerHeight;
    const { element } = this.output;
    if (floating && element.getBoundingClientRect().top > innerHeight - 24) {
      element.scrollIntoView({ block: "nearest", behavior: "instant" });
    }
  }

  #unfold() {
    for (let fold = this.listing; (fold = fold.parentElement.closest("details")); ) fold.open = true;
  }

  #say = (text, percent) => {
    this.goTo?.remove(); // to the cell that the last message named
    showStatus(this.status, text, percent);
  };

  #showBusy(busy) {
    const { run, stop } = this.buttons;
    if (document.activeElement === stop) run.focus({ preventScroll: true });
    run.setAttribute("aria-disabled", busy);
    stop.hidden = !busy;
    this.box.classList.toggle("live-busy", busy);
  }

  #showState() {
    this.buttons.reset.hidden = this.source === this.original && !this.output;
    this.chapter.markStale();
  }

  #changed(source) {
    this.source = source;
    this.restore?.remove();
    const saved = saveEdit(this.id, this.original, source);
    if (!this.#running) this.#say(saved ? words.edited : words.notSaved);
    this.#showState();
  }

  /** Resolves to the editor, or to nothing if it cannot be loaded. */
  #openEditor() {
    return (this.#editor ??= import(`${this.chapter.files.large}editor.js`).then(
      (module) => this.#placeEditor(module),
      () => this.#say(words.noEditor),
    ));
  }

  #placeEditor({ createEditor }) {
    const holder = element("div", { class: "live-editor highlight" });
    const keys = element("div", { id: `live-keys-${this.id}`, class: "live-keys" }, words.keys);
    const shown = this.listing.closest(".cell_input > *");
    shown.after(holder);
    shown.hidden = true;
    const attributes = { "aria-label": words.editor, "aria-describedby": keys.id };
    const editor = createEditor(holder, this.source, attributes, {
      change: (source) => this.#changed(source),
      run: () => this.run(),
      leave: () => this.buttons.run.focus(),
    });
    const tools = Object.entries(words.commands).map(([name, label]) => {
      const control = button(label, () => editor.command(name));
      control.addEventListener("mousedown", (event) => event.preventDefault()); // or a phone's keyboard closes
      return control;
    });
    holder.append(keys);
    this.bar.append(element("span", { class: "live-tools" }, ...tools));
    this.buttons.edit.hidden = true;
    return editor;
  }
}
