// Runs before a page's scripts, and takes out elements that only repeat what others show.
// Formulas that are taken out go to `undrawn`, for `formulaErrors` to parse.
(() => {
  const SHORT = 44; // characters of TeX, which fit a phone's line
  window.undrawn = [];
  performance.setResourceTimingBufferSize(10_000); // so that `audit.weight` misses no file

  /** A displayed formula scrolls in its own box, and a short one in running text wraps like a word. */
  function harmless(math, tex) {
    if (math.closest("table, button, summary, pre, code")) return false;
    if (!/^\\\(.*\\\)$|^\\\[.*\\\]$/s.test(tex)) return false; // MathJax may not find it
    if (math.matches("div")) return math.matches(":is(section, details) > *");
    return tex.length < SHORT && math.matches(":is(p, p > .unbroken) > *");
  }

  function setFormulasAside() {
    if (!window.MathJax) return;
    const commands = new Set(); // the first use of each is drawn, since it may need a font
    for (const math of document.querySelectorAll("article .math")) {
      const tex = math.textContent.trim();
      const before = commands.size;
      for (const command of tex.match(/\\[a-zA-Z]+/g) ?? []) commands.add(command);
      if (commands.size > before || !harmless(math, tex)) continue;
      undrawn.push(tex);
      math.replaceWith("x");
    }
  }

  /** A listing keeps its text, and one word of each colour. */
  function uncolourCode() {
    for (const listing of document.querySelectorAll("article pre")) {
      const seen = new Set();
      for (const word of listing.querySelectorAll(":scope > span[class]")) {
        const colour = `${word.className} ${word.textContent.length > 1}`; // axe skips a single character
        if (seen.has(colour)) word.replaceWith(...word.childNodes);
        seen.add(colour);
      }
      listing.normalize();
    }
  }

  window.formulaErrors = async (formulas) => {
    const faults = [];
    for (const tex of formulas) {
      const markup = await MathJax.tex2mmlPromise(tex.slice(2, -2), { display: tex[1] === "[" });
      if (markup.includes("<merror")) faults.push(`formula: ${markup.match(/data-mjx-error="(.*?)"/)?.[1]} in ${tex}`);
    }
    return faults;
  };

  // The theme's scripts measure the page, which lays it out each time, and each folded listing by itself.
  const curtain = new CSSStyleSheet();
  const folds = new CSSStyleSheet();
  curtain.replaceSync("article { display: none !important }");
  folds.replaceSync("details:not([open]) :is(pre, .cell_output) { display: none }");
  document.adoptedStyleSheets = [curtain, folds];
  function lighten() {
    setFormulasAside();
    uncolourCode();
  }
  document.addEventListener("readystatechange", lighten, { once: true });
  addEventListener("DOMContentLoaded", () => (document.adoptedStyleSheets = [folds]));
})();
