// The checks that run inside a page. Each returns a list of faults, as "kind: detail".
(() => {
  const article = document.querySelector("article") ?? document.querySelector("main") ?? document.body;
  const all = (selector, root = article) => [...root.querySelectorAll(selector)];
  const brief = (text) => text.trim().replace(/\s+/g, " ").slice(0, 120);
  const nextFrame = () => new Promise(requestAnimationFrame);

  function prose(root) {
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    const found = [];
    while (walker.nextNode()) {
      const { parentElement, data } = walker.currentNode;
      const skipped = "pre, code, script, style, noscript, .math, mjx-container, .katex";
      if (!parentElement.closest(skipped)) found.push(data);
    }
    return found;
  }

  const matching = (root, kind, pattern) =>
    prose(root)
      .filter((text) => pattern.test(text))
      .map((text) => `${kind}: ${brief(text.slice(Math.max(0, text.search(pattern) - 30)))}`);

  const RAW = /:::|```|\{(prf:\w+|ref|numref|doc|cite\S*|exercise|solution)\}|:(label|class|func|meth):|\]\(\S+\)|\*\*\w|<\/?(details|summary)/;
  const markup = (root = article) => matching(root, "raw markup", RAW);

  const formulas = () => [
    ...all("mjx-merror").map((node) => `formula: ${node.dataset.mjxError ?? node.textContent}`),
    ...all(".math")
      .filter((node) => !node.querySelector("mjx-container"))
      .map((node) => `formula: not typeset, ${brief(node.textContent)}`),
    ...matching(article, "formula", /\$|\\[([]|\\[a-zA-Z]{2,}/),
  ];

  function images() {
    const faults = [];
    for (const image of all("img", document)) {
      const source = image.getAttribute("src")?.slice(0, 80);
      const words = [...new Intl.Segmenter([], { granularity: "word" }).segment(image.alt)].filter((s) => s.isWordLike).length;
      if (words < 3 || /\.(png|jpe?g|webp|svg|gif)$/i.test(image.alt)) {
        faults.push(`alt text: "${image.alt}" for ${source}`);
      }
      if (image.complete && !image.naturalWidth) faults.push(`broken image: ${source}`);
    }
    return faults;
  }

  /** The page must not scroll sideways, nor hide what is too wide for it. */
  function overflow() {
    const width = document.documentElement.clientWidth;
    const culprits = [];
    (function search(parent) {
      for (const node of parent.children) {
        if (node.matches("mjx-assistive-mml") || !node.checkVisibility()) continue;
        const wide = node.getBoundingClientRect().right > width + 1;
        const scrolls = /auto|scroll/.test(getComputedStyle(node).overflowX);
        const code = node.matches("pre:not(.scrolls[tabindex='0'])") && node.scrollWidth > node.clientWidth + 1;
        if (wide || code) culprits.push(`<${node.localName} class="${node.classList}"> ${brief(node.textContent)}`);
        else if ((!scrolls || node.querySelector("pre")) && !node.matches("svg, mjx-math")) search(node);
      }
    })(article);
    const extra = document.documentElement.scrollWidth - width;
    if (extra > 0 && !culprits.length) culprits.push(`the page is ${extra} px too wide`);
    return culprits.map((culprit) => `sideways scroll: ${culprit}`);
  }

  const needlessBoxes = () =>
    all(".wide-math, span.math.scrolls")
      .filter((math) => math.checkVisibility() && math.offsetWidth < 100)
      .map((math) => `needless scroll: ${brief(math.textContent)}`);

  /** A printed table's rows must not wrap. Padding with spaces shows that it is one. */
  const wrappedTables = () =>
    all(".cell_output pre, pre.live-stdout")
      .filter((pre) => {
        const rows = pre.textContent.trimEnd().split("\n");
        const style = getComputedStyle(pre);
        const height = pre.clientHeight - parseFloat(style.paddingTop) - parseFloat(style.paddingBottom);
        return rows.length > 1 && /\S  +\S/.test(pre.textContent) && height > (rows.length + 0.5) * parseFloat(style.lineHeight);
      })
      .map((pre) => `wrapped table: ${brief(pre.textContent)}`);

  /** With the top of a task's code in view, so is Run. A cell that cannot run links to the download. */
  function cells() {
    const faults = all(".live-jupyter:not(:has(a[download][href$='.ipynb']))").map((bar) => `no download: ${brief(bar.textContent)}`);
    const top = scrollY;
    for (const task of all(".tag_task:has([data-do=run])")) {
      task.scrollIntoView({ behavior: "instant" });
      if (task.querySelector("[data-do=run]").getBoundingClientRect().bottom > innerHeight) faults.push(`out of reach: Run of ${brief(task.textContent)}`);
    }
    scrollTo({ top, behavior: "instant" }); // before another part of the page is painted
    return faults;
  }

  /** Text must keep clear of both sides of the screen. */
  function margins() {
    const width = document.documentElement.clientWidth;
    const touches = (node) => {
      const { left, right } = node.getBoundingClientRect();
      const scrolls = () => node.closest("[tabindex='0']");
      return right - left > 1 && (left < 12 || (right > width - 12 && right <= width + 1)) && !scrolls();
    };
    const first = all("h1, h2, p, li, figcaption").find(touches);
    return first ? [`no margin: ${brief(first.textContent)}`] : [];
  }

  /** Put a picture over the first figure's, styled as that one is. */
  async function overlay(src) {
    const [model] = all("figure.explore .panels img");
    const image = Object.assign(model.cloneNode(), { src, id: "overlay" });
    image.style.cssText += "position: fixed; z-index: 9999; left: 0; top: 0; width: 300px; height: 20px";
    await image.decode();
    model.after(image);
  }

  const pictures = (figure) => all(".panels img", figure);
  const sources = (figure) => pictures(figure).map((image) => image.currentSrc).join();
  const state = (figure) => (figure.matches(".explore") ? sources(figure) : figure.outerHTML);
  const others = (figure) => all("figure").filter((f) => f !== figure).map(state).join();
  const title = (figure) => brief(figure.querySelector("figcaption")?.textContent ?? "").slice(0, 40);

  function geometry(figure) {
    const frame = figure.getBoundingClientRect();
    const boxes = pictures(figure).map((image) => {
      const { x, y, width, height } = image.getBoundingClientRect();
      return [x - frame.x, y - frame.y, width, height];
    });
    return [frame.height, ...boxes.flat()];
  }

  /** Watch a slider's figure on every animation frame, until its next picture is there. */
  function watch(input, patience) {
    const figure = input.closest("figure");
    const before = { sources: sources(figure), others: others(figure) };
    const shape = geometry(figure);
    const kinds = new Set();
    let deadline = Infinity;
    async function follow() {
      do {
        await nextFrame();
        const shown = pictures(figure);
        const visible = (image) =>
          image.naturalWidth && image.checkVisibility({ opacityProperty: true, visibilityProperty: true });
        if (!shown.length || !shown.every(visible)) kinds.add("picture blanks");
        else if (geometry(figure).some((v, i) => Math.abs(v - shape[i]) > 0.5)) kinds.add("picture jumps");
        if (sources(figure) !== before.sources && shown.every((image) => image.complete)) break;
      } while (performance.now() < deadline);
    }
    const followed = follow();
    return async () => {
      deadline = performance.now() + patience;
      await followed;
      if (sources(figure) === before.sources) kinds.add("dead control");
      if (others(figure) !== before.others) kinds.add("shared state");
      const where = `${title(figure)}, ${input.getAttribute("aria-label")} at step ${input.value}`;
      return [...kinds].map((kind) => `${kind}: ${where}`);
    };
  }

  /** The same for any other control, which must change its figure or the article at once. */
  function watchOther(control) {
    const scope = control.closest("figure") ?? article;
    const before = [scope.outerHTML, others(scope)];
    const name = brief(control.getAttribute("aria-label") ?? control.textContent);
    return async () => {
      await nextFrame();
      if (scope.outerHTML === before[0]) return [`dead control: ${name}`];
      return scope === article || others(scope) === before[1] ? [] : [`shared state: ${name}`];
    };
  }

  let controls = [];

  /** Note the controls for `focus`, and return the key that works each. */
  function findControls(selector, onlyShown) {
    const shown = (control) => control.checkVisibility({ visibilityProperty: true }) && control.offsetWidth && control.offsetHeight;
    controls = all(selector, document).filter((control) => !onlyShown || shown(control));
    return controls.map(({ type, value, max }) => (type !== "range" ? "Enter" : value === max ? "ArrowLeft" : "ArrowRight"));
  }

  function focus(i) {
    controls[i].focus({ preventScroll: true }); // a scroll is slow to paint
    return controls[i];
  }

  const NAMING = "a, button, th, summary, label, h1, h2, h3, h4";

  /** Time goes on elements, and most belong to formulas. Each keeps only its width. */
  function thinFormulas() {
    const formulas = all("mjx-container").filter((node) => !node.closest(NAMING));
    const widths = formulas.map((node) => node.firstElementChild.getBoundingClientRect().width);
    formulas.forEach((node, i) => {
      const block = document.createElement("mjx-math");
      block.style.cssText = `display: inline-block; width: ${widths[i]}px; height: 1em`;
      node.replaceChildren(block);
    });
  }

  /** The bytes of the page and of each file that it has loaded, from the cache or not. */
  function weight() {
    const files = ["navigation", "resource"].flatMap((type) => performance.getEntriesByType(type));
    const sizes = new Map(files.map((file) => [file.name, file.encodedBodySize]));
    return [...sizes.values()].reduce((sum, size) => sum + size);
  }

  async function settle() {
    await window.MathJax?.startup?.promise;
    await document.fonts.ready;
    await nextFrame();
    await nextFrame(); // reading.js answers a fold's opening one frame later
  }

  window.audit = {
    article, cells, markup, overlay, findControls, focus, watch, watchOther, settle, thinFormulas, weight,
    unfold: () => all("details").forEach((node) => (node.open = true)),
    read: () => [...formulas(), ...markup(), ...images(), ...overflow(), ...needlessBoxes(), ...wrappedTables(), ...margins()],
    attributes: (selector, name) => all(selector, document).map((node) => node.getAttribute(name)),
    links: (selector = "a[href]") => [...new Set(all(selector, document).map((link) => link.href))],
  };
})();
