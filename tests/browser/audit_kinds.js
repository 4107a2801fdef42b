// Sorts the elements on show into kinds, by markup and by paint, which are all that axe goes by.
// Elements of one kind get the same verdict, on any page and screen, so one stands for them all.
(() => {
  const INK = ["color", "fill", "webkitTextFillColor", "textShadow", "textDecorationLine"];
  const PAPER = ["backgroundColor", "backgroundImage", "opacity", "filter"];
  const CLEAR = "rgba(0, 0, 0, 0),none,1,none";
  const VALUE_MATTERS = /^(role|type|tabindex|lang|scope|aria-(?!label$|valuetext$).*)$/;
  const NAMES_OTHERS = /^(for|headers|aria-(labelledby|describedby|controls))$/;
  const PLAIN = /^(section|div|p|pre|span|em|strong|b|i|code)$/; // markup that means nothing to axe
  // Axe judges the children of these one by one, so any of them can be taken away.
  const LOOSE = ":is(section, details, div, figure, pre, dd, li):not([role], [tabindex], .math)";

  const samples = []; // for each screen so far, the longest element of each kind
  const scrollers = new Set(); // which must keep their contents, to keep scrolling

  /** How many characters an element holds outside its children. */
  function ownLength(node) {
    let length = 0;
    for (let child = node.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === Node.TEXT_NODE) length += child.data.trim().length;
    }
    return length;
  }

  /** What axe can tell from an attribute's value. */
  function gist(name, value) {
    const hasText = (id) => Boolean(document.getElementById(id)?.textContent.trim());
    if (NAMES_OTHERS.test(name)) return value.split(" ").map(hasText);
    if (name === "style") return value.match(/(spacing|line-height)[^;]*/g);
    return VALUE_MATTERS.test(name) ? value : Boolean(value.trim());
  }

  /** An element's tag and attributes, or "" if it is plain. */
  function markup(node) {
    const names = node.getAttributeNames().filter((name) => !/^(id$|class$|data-)/.test(name));
    if (!names.length && PLAIN.test(node.localName)) return "";
    return `<${node.localName} ${names.map((name) => `${name}=${gist(name, node.getAttribute(name))}`)}>`;
  }

  /** What gives an element its name, and its place in a list or a line. */
  function relatives(node) {
    const parent = node.parentElement;
    const inText = node.localName === "a" && ownLength(parent) > 0 && getComputedStyle(parent).color;
    const children = node.matches(LOOSE) ? [] : [...node.children].map((child) => child.localName);
    return [parent.localName, inText, Boolean(node.textContent.trim()), ...new Set(children)];
  }

  function paint(node, style, paper, length) {
    // Axe passes no verdict on a single faint character, so that proves nothing of a longer text.
    const letters = node.matches("input, select, textarea") ? 2 : Math.min(length, 2);
    if (!letters) return node.localName === "img" ? paper : ""; // a filter changes a picture's colours
    const large = parseFloat(style.fontSize) >= (style.fontWeight >= 700 ? 19 : 24); // may be fainter
    // Nor does it judge all texts in drawings or disabled controls, or those for screen readers.
    const holder = node.closest("svg, :disabled, [aria-disabled=true], [inert]")?.localName;
    const tiny = node.offsetWidth < 2;
    return [letters, large, holder, tiny, paper, ...INK.map((name) => style[name])].join();
  }

  function classify(parent, around, under, found) {
    for (const node of parent.children) {
      if (node.localName === "mjx-container" || !node.checkVisibility()) continue;
      const style = getComputedStyle(node);
      const paper = under + PAPER.map((name) => style[name]).join().replace(CLEAR, "");
      const own = markup(node);
      const scrolls = /auto|scroll/.test(style.overflowX) && node.scrollWidth > node.clientWidth;
      if (scrolls) scrollers.add(node);
      const length = ownLength(node);
      const colours = paint(node, style, paper, length);
      const structure = [around, own, own && relatives(node), scrolls, node.localName === "a" && colours];
      for (const kind of [structure.join("|"), colours]) {
        if (!found.has(kind) || length > found.get(kind).length) found.set(kind, { node, length });
      }
      classify(node, around + own, paper, found);
    }
    return found;
  }

  /** Yield each block that holds none of the `needed` elements. */
  function* spareBlocks(parent, needed) {
    for (const block of parent.children) {
      if (!needed.some((node) => block.contains(node))) {
        if (!block.matches("summary")) yield block;
      } else if (block.matches(LOOSE) && !scrollers.has(block)) {
        yield* spareBlocks(block, needed);
      }
    }
  }

  /** List the kinds that this screen shows. */
  audit.noteKinds = () => {
    samples.push(classify(audit.article, "", "", new Map()));
    return JSON.stringify([...samples.at(-1).keys()]); // a long list is slow to send
  };

  /** What could make another screen show this page differently from others: its styles, and what they select. */
  audit.styleHooks = () => {
    const sheets = [...document.querySelectorAll("link[rel=stylesheet], style:not([id^=MJX])")];
    const nodes = [...audit.article.querySelectorAll(":not(mjx-container *)")];
    const name = (node) => [node.localName, ...node.classList].join(".");
    return [
      ...sheets.map((sheet) => sheet.href?.split("/").pop() ?? sheet.textContent),
      ...new Set(nodes.map(name)),
    ];
  };

  /** Axe checks the contrast of only these elements. */
  function markRepeats(kept) {
    for (const node of audit.article.querySelectorAll("*")) node.toggleAttribute("data-repeat", !kept.includes(node));
  }

  /** Have axe check the contrast of one element of each kind. */
  audit.markRepeats = () => markRepeats([...classify(audit.article, "", "", new Map()).values()].map(({ node }) => node));

  /** Leave axe an element of each of these kinds, and little else. */
  audit.keepOnly = (kinds) => {
    const kept = kinds.flatMap((kind) => samples.flatMap((found) => found.get(kind)?.node ?? []));
    const styles = audit.article.querySelectorAll("style");
    for (const block of [...spareBlocks(audit.article, [...kept, ...styles])]) block.remove();
    for (const menu of document.querySelectorAll("nav:not(article *)")) menu.replaceChildren();
    for (const row of audit.article.querySelectorAll("tbody > tr")) {
      if (!kept.some((node) => row.contains(node))) row.style.visibility = "collapse"; // the table stays as wide
    }
    markRepeats(kept);
  };
})();
