// A figure that the reader's code drew. Its HTML follows book/tools/rendering/templates/figure.html.
import { words } from "./cell-words.js";
import { button, element, showStatus } from "./dom.js";
import { Interrupted } from "./python.js";

export class Figure {
  drawing = false;
  #inputs = [];
  #panels = element("div", { class: "panels" });
  #remarks = element("div", { class: "live-remarks", role: "status" });
  #status = element("span", { role: "status" });
  #notice = element("div", { class: "notice live-notice", hidden: "" }, this.#status);
  #alt;

  /** `item` is a lone picture, or a figure from `explore`. `replaces` is the book's figure, if any. */
  constructor(output, { picture, frame = { pictures: [picture], printed: [] }, ...item }, replaces) {
    Object.assign(this, { output, replaces, number: item.number });
    const { alt, caption } = texts(item, replaces, output.version !== "");
    this.#alt = alt;
    const label = replaces?.querySelector("figcaption > b")?.cloneNode(true);
    const sliders = (item.sliders ?? []).map(([name, labels], i) => this.#slider(name, labels, item.start[i]));
    this.stopper = button(words.stop, () => output.cell.stop());
    this.#notice.append(this.stopper);
    this.#panels.append(this.#notice);
    this.element = element(
      "figure",
      { class: "explore live-figure" },
      ...(sliders.length ? [element("div", { class: "sliders" }, ...sliders)] : []),
      this.#panels,
      this.#remarks,
      element("figcaption", {}, ...(label ? [label, " "] : []), caption),
    );
    this.ready = this.#show(frame);
  }

  #slider(name, labels, start) {
    const input = element("input", { type: "range", min: 0, max: labels.length - 1, value: start, "aria-label": name });
    const value = element("output");
    value.style.minWidth = `${labels.reduce((most, label) => Math.max(most, label.length), 0)}ch`;
    const showValue = () => input.setAttribute("aria-valuetext", (value.value = labels[input.value]));
    input.addEventListener("input", () => {
      showValue();
      if (!this.drawing) this.#follow();
    });
    showValue();
    this.#inputs.push(input);
    return element("label", {}, element("span", {}, name), input, value);
  }

  /** Draw until the picture matches the sliders. Positions passed meanwhile are skipped. */
  async #follow() {
    const { cell, cells } = this.output;
    const position = () => this.#inputs.map((input) => Number(input.value));
    const status = (text, percent) => showStatus(this.#status, text === words.running ? words.drawing : text, percent);
    this.#setDrawing(true);
    try {
      let details;
      do {
        details = { cells, number: this.number, position: position() };
        await this.#show(await cell.chapter.python.ask({ task: "redraw", details, draws: true }, { name: cell.firstLine, status }));
      } while (`${details.position}` !== `${position()}` && this.element.isConnected);
    } catch (error) {
      if (!(error instanceof Interrupted)) throw error;
      this.#showNothing(`${error.message} ${words.moveAgain}`);
    } finally {
      this.#setDrawing(false);
    }
  }

  #setDrawing(drawing) {
    if (document.activeElement === this.stopper) this.#inputs[0].focus({ preventScroll: true });
    this.drawing = drawing;
    this.#notice.hidden = !drawing;
    this.element.classList.toggle("live-drawing", drawing);
  }

  /** The old picture stays until every panel of the new one is ready. */
  async #show({ pictures, printed, failure }) {
    if (failure) {
      this.#showNothing(words.notDrawn);
      return this.output.explain(failure, this.#remarks);
    }
    const images = await Promise.all(pictures.map((picture, i) => image(picture, this.#altOf(picture, i)))).catch(() => null);
    if (!images) return this.#showNothing(words.badPicture);
    for (const old of this.#panels.querySelectorAll("img")) old.remove();
    this.#panels.prepend(...images);
    this.element.classList.remove("live-blank");
    this.#remarks.replaceChildren();
    for (const item of printed) this.output.print(item, this.#remarks);
  }

  /** The last picture would belong to other values, so a message takes its place. */
  #showNothing(why) {
    this.element.classList.add("live-blank");
    this.#remarks.replaceChildren(element("p", { class: "live-advice" }, why));
  }

  #altOf({ axes }, panel) {
    if (this.#alt) return panel ? words.panel(panel + 1) : this.#alt;
    const parts = axes.flatMap((ax) => Object.entries(ax).filter(([, text]) => text));
    return [words.yourPlot, ...parts.map(([part, text]) => words.parts[part](text.replaceAll("$", "")))].join(" ");
  }
}

/** Once the code has changed, the book's words may no longer be true. The reader's own are kept. */
function texts({ alt = "", caption = "" }, book, edited) {
  if (!book || !edited) return { alt, caption };
  const nodes = [...book.querySelector("figcaption").childNodes];
  const bookCaption = nodes.map((node) => node.data ?? "").join("").trim();
  return {
    alt: alt === book.querySelector(".panels img").alt ? "" : alt,
    caption: bookCaption.startsWith(caption) ? words.yourCaption : caption,
  };
}

/** In an <img> an SVG can run no script and fetch nothing. Opened alone, a data: address has no access to the site. */
async function image({ svg }, alt) {
  const made = element("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}`, alt });
  await made.decode();
  const [width, height] = [made.naturalWidth, made.naturalHeight].map((side) => Math.round(side / 2));
  Object.assign(made, { width, height });
  made.style.setProperty("--width", `${width}px`);
  return made;
}
