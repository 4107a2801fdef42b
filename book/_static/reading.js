// Scrolls to a link's target, restores the reader's place and open folds, and marks boxes that scroll sideways.

// MathJax asks for its fonts last, and each that arrives then has the page laid out again.
if (window.MathJax) {
  const folder = new URL("mathjax/output/chtml/fonts/woff-v2/", document.currentScript.src);
  const fonts = "Zero Main-Regular Main-Bold Math-Italic AMS-Regular Size1-Regular Size2-Regular Size3-Regular";
  for (const font of fonts.split(" ")) {
    new FontFace("early", `url("${folder}MathJax_${font}.woff")`).load().catch(() => {});
  }
}

document.addEventListener("DOMContentLoaded", () => {
  const article = document.querySelector("article.bd-article");

  /** Resolves once formulas and fonts have given the page its final shape. */
  const settled = new Promise((resolve) => addEventListener("load", resolve))
    .then(() => window.MathJax?.startup?.promise)
    .then(() => document.fonts.ready);

  function closeDrawersAfterAChoice() {
    for (const drawer of document.querySelectorAll("dialog[id$=sidebar-modal]")) {
      drawer.addEventListener("click", ({ target }) => target.closest("a") && drawer.close());
    }
  }

  const PRINTED = ".cell_output pre, pre.live-stdout";

  /** A printed table must not wrap. It shows by its padding, its even lines or a line with no words. */
  function keepColumns() {
    for (const pre of article.querySelectorAll(PRINTED)) {
      const lines = pre.textContent.split("\n").filter(Boolean);
      const aligned = (line, i) => /  |\t|^\P{L}*$/u.test(line) || line.length === lines[i + 1]?.length;
      pre.classList.toggle("columns", lines.length > 1 && lines.some(aligned));
    }
  }

  /** The theme does this between measurements of each box, so the page is styled again for each. */
  function skipBoxesOnTab() {
    for (const box of article.querySelectorAll("pre, .cell_output > .output, .pst-scrollable-table-container")) {
      box.tabIndex = -1; // until it is found to scroll
    }
  }

  /** A box that scrolls sideways says so, and can be reached by keyboard. */
  function markWideBoxes() {
    const BOXES = "div.math, .wide-math, .pst-scrollable-table-container, .output.text_html, pre.columns";
    const showEdges = (box) => {
      box.classList.toggle("more-left", box.scrollLeft > 1);
      box.classList.toggle("more-right", box.scrollLeft + box.clientWidth < box.scrollWidth - 1);
    };
    // Each step measures everything before it changes anything, to lay the page out once.
    const mark = () => {
      keepColumns();
      const formulas = [...article.querySelectorAll("span.math:not(table *)")]; // a table scrolls as a whole
      const room = (math) => math.closest("p, li, dd")?.clientWidth || Infinity; // 0 in a closed fold
      const long = formulas.map((math) => math.querySelector("mjx-math")?.offsetWidth > room(math) - 32);
      formulas.forEach((math, i) => math.classList.toggle("wide-math", long[i]));
      for (const math of article.querySelectorAll("span.scrolls:not(.wide-math)")) {
        math.classList.remove("scrolls");
        math.removeAttribute("tabindex");
      }
      const boxes = [...article.querySelectorAll(BOXES)].filter((box) => !box.querySelector("figure"));
      const wide = boxes.map((box) => box.scrollWidth > box.offsetWidth + 1);
      boxes.forEach((box, i) => box.classList.toggle("scrolls", wide[i]));
      for (const box of boxes.filter((_, i) => wide[i])) {
        box.tabIndex = 0;
        showEdges(box);
      }
    };
    let waiting;
    const markSoon = () => {
      cancelAnimationFrame(waiting);
      waiting = requestAnimationFrame(mark);
    };
    article.addEventListener("scroll", ({ target }) => target.matches(".scrolls") && showEdges(target), true);
    settled.then(() => {
      mark();
      article.addEventListener("toggle", markSoon, true);
      article.addEventListener("printed", markSoon); // by a cell that the reader ran
      new ResizeObserver(markSoon).observe(article);
    });
  }

  /** The element that the address names, with every fold round it opened. */
  function uncoverTarget() {
    const target = document.querySelector(":target") ?? document.getElementById(location.hash.slice(1));
    for (let node = target; node; node = node.parentElement) {
      if (node.matches("details")) node.open = true;
    }
    return target;
  }

  /** Land on the anchor or, after Back or a reload, where the reader was. */
  function keepThePlace() {
    const folds = [...article.querySelectorAll("details.fold, details.hide")];
    const key = () => `place ${location.pathname}${location.hash}`;
    // The page may return at another height, without the results of its cells. So a place
    // is a block of the page and its distance from the top of the window.
    const blocks = [...article.querySelectorAll(":is(h1, h2, h3, p, li, .cell):not(.cell *, .question *)")];
    const placeOf = (block, scrolled) => ({
      block: blocks.indexOf(block),
      offset: block.getBoundingClientRect().top + scrollY - scrolled,
    });
    const placeAt = (scrolled) =>
      blocks
        .filter((block) => block.offsetHeight && !block.closest("details:not([open])"))
        .map((block) => placeOf(block, scrolled))
        .sort((a, b) => Math.abs(a.offset) - Math.abs(b.offset))[0];
    // Between the tap on a link and the hiding of the page, a phone may shift it.
    let [top, leftAt] = [scrollY, null];
    addEventListener("scroll", () => (top = scrollY), { passive: true });
    addEventListener("click", ({ target }) => {
      const link = target.closest("a[href]");
      const leaves = link && link.pathname !== location.pathname && !link.hasAttribute("download");
      const block = blocks.findLast((one) => one.contains(link));
      leftAt = leaves ? (block ? placeOf(block, scrollY) : placeAt(scrollY)) : null;
    });
    addEventListener("pagehide", () => {
      const place = { open: folds.map((fold) => fold.open), ...(leftAt ?? placeAt(top)), width: innerWidth };
      sessionStorage.setItem(key(), JSON.stringify(place));
    });
    addEventListener("hashchange", () => {
      if (document.querySelector("details:not([open]):target, details:not([open]) :target")) {
        uncoverTarget().scrollIntoView();
      }
    });

    const returning = performance.getEntriesByType("navigation")[0]?.type !== "navigate";
    const place = returning && JSON.parse(sessionStorage.getItem(key()));
    if (place?.open?.length === folds.length) folds.forEach((fold, i) => (fold.open = place.open[i]));
    const target = place ? null : uncoverTarget();

    let moved = false;
    for (const type of ["wheel", "touchmove", "keydown", "pointerdown"]) {
      addEventListener(type, () => ([moved, leftAt] = [true, null]), { passive: true });
    }
    const goBack = () => {
      const block = !moved && place?.width === innerWidth && blocks[place.block];
      if (block) scrollBy({ top: block.getBoundingClientRect().top - place.offset, behavior: "instant" });
    };
    settled.then(() => {
      new ResizeObserver(goBack).observe(article); // now, and again as the editors of edited cells arrive
      if (!moved) target?.scrollIntoView({ behavior: "instant" });
    });
  }

  function unfoldOnPaper() {
    let opened = [];
    addEventListener("beforeprint", () => {
      opened = [...article.querySelectorAll("details.fold:not([open])")];
      for (const fold of opened) fold.open = true;
    });
    addEventListener("afterprint", () => opened.forEach((fold) => (fold.open = false)));
  }

  closeDrawersAfterAChoice();
  if (!article) return;
  keepColumns();
  skipBoxesOnTab();
  markWideBoxes();
  unfoldOnPaper();
  keepThePlace();
});
