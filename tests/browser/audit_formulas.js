// Runs before a page's scripts, and leaves MathJax only the formulas that could break the layout.
// The others are parsed but not drawn. `undrawnFaults` lists those that have an error.
(() => {
  const SHORT = 40; // characters of TeX, which fit a phone's line
  const undrawn = new Map(); // from TeX to whether it is displayed

  /** A displayed formula scrolls in its own box, and a short one in running text wraps like a word. */
  function harmless(math, tex) {
    if (math.closest("table, button, summary, pre, code")) return false;
    if (math.matches("div")) return math.matches(":is(section, details) > *");
    return tex.length < SHORT && math.matches(":is(p, p > .unbroken) > *");
  }

  function setAside() {
    if (!window.MathJax) return;
    const commands = new Set(); // the first use of each is drawn, since it may need a font
    for (const math of document.querySelectorAll("article .math")) {
      const [, tex] = math.textContent.match(/^\s*\\[([](.*)\\[)\]]\s*$/s) ?? [];
      const before = commands.size;
      for (const command of tex?.match(/\\[a-zA-Z]+/g) ?? []) commands.add(command);
      if (!tex || commands.size > before || !harmless(math, tex)) continue;
      undrawn.set(tex, math.matches("div"));
      math.replaceWith("x");
    }
  }

  window.undrawnFaults = async () => {
    const faults = [];
    for (const [tex, display] of undrawn) {
      const [, error] = (await MathJax.tex2mmlPromise(tex, { display })).match(/data-mjx-error="(.*?)"/) ?? [];
      if (error) faults.push(`formula: ${error}`);
    }
    return faults;
  };
  document.addEventListener("readystatechange", setAside, { once: true });
})();
