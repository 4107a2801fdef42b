// Sorts an article's elements into kinds. Under the same style sheets, elements of one kind
// get the same verdict from axe and change alike with the screen, so one stands for them all.
(() => {
  const { article } = audit;
  const INK = ["color", "fill", "-webkit-text-fill-color", "font-size", "font-weight", "text-shadow", "text-decoration-line"];
  const PAPER = ["background-color", "background-image", "opacity", "filter"];
  const CLEAR = "rgba(0, 0, 0, 0),none,1,none";
  const VALUE_MATTERS = /^(class|style|role|type|tabindex|lang|scope|aria-(?!label$|valuetext$).*)$/;
  const NAMES_OTHERS = /^(for|headers|aria-(labelledby|describedby|controls))$/;
  // Axe judges the children of these one by one, so any of them can be taken away.
  const LOOSE = ":is(section, details, div, figure, pre):not([role], [tabindex], .math)";

  const ownText = (node) => [...node.childNodes].map((child) => (child instanceof Text ? child.data.trim() : "")).join("");
  const values = (style, names) => names.map((name) => style.getPropertyValue(name)).join();

  /** What axe can tell from an attribute's value. */
  function gist({ name, value }) {
    const hasText = (id) => Boolean(document.getElementById(id)?.textContent.trim());
    if (NAMES_OTHERS.test(name)) return value.split(" ").map(hasText);
    return VALUE_MATTERS.test(name) ? value : Boolean(value.trim());
  }

  function markup(node) {
    const attributes = [...node.attributes].filter(({ name }) => !/^(id$|data-)/.test(name));
    return [node.localName, ...attributes.map((one) => `${one.name}=${gist(one)}`)].join(" ");
  }

  function content(node, style, paper) {
    // Axe passes no verdict on a single faint character, so that proves nothing of a longer text.
    const letters = node.matches("input, select, textarea") ? 2 : Math.min(ownText(node).length, 2);
    if (letters) return [letters, paper, values(style, INK)];
    const parts = node.matches(LOOSE) ? [] : [...node.children].map((child) => child.localName);
    return [Boolean(node.textContent.trim()), ...new Set(parts)];
  }

  const scrolls = (node) => /auto|scroll/.test(getComputedStyle(node).overflowX) && node.scrollWidth > node.clientWidth;

  /** Yield each element with its kind: its markup, that of all around it, and its paint. */
  function* classify(parent, around, under) {
    for (const node of parent.children) {
      if (node.matches("mjx-container")) continue;
      const style = getComputedStyle(node);
      const paper = under + values(style, PAPER).replace(CLEAR, "");
      const path = node.matches("section:not([role])") ? around : `${around} > ${markup(node)}`;
      const linkInText = node.matches("a") && Boolean(ownText(parent));
      // A coloured word of code looks the same in every listing.
      const place = node.matches("pre > span") ? markup(node) : path;
      yield { node, kind: [place, linkInText, scrolls(node), ...content(node, style, paper)].join("|") };
      yield* classify(node, path, paper);
    }
  }

  /** Yield each block that holds none of the `needed` elements. */
  function* spareBlocks(parent, needed) {
    for (const block of parent.children) {
      if (!needed.some((node) => block.contains(node))) {
        if (!block.matches("summary")) yield block;
      } else if (block.matches(LOOSE) && !scrolls(block)) {
        yield* spareBlocks(block, needed);
      }
    }
  }

  /** Keep the longest element of each kind that is not `known`, and little else. List those kinds. */
  audit.keepNewKinds = (known) => {
    const elements = [...classify(article, "", "")];
    const groups = Map.groupBy(elements, ({ kind }) => kind);
    for (const kind of known) groups.delete(kind);
    const longer = (a, b) => (ownText(b.node).length > ownText(a.node).length ? b : a);
    const samples = [...groups.values()].map((group) => group.reduce(longer).node);
    const needed = [...samples, ...article.querySelectorAll("style")];
    for (const block of [...spareBlocks(article, needed)]) block.remove();
    for (const { node } of elements) node.dataset.repeat = ""; // axe skips its contrast
    for (const node of samples) delete node.dataset.repeat;
    return [...groups.keys()];
  };

  audit.styleSheets = () =>
    [...document.querySelectorAll("link[rel=stylesheet], style:not([id^=MJX])")]
      .map((sheet) => sheet.href?.split("/").pop() ?? sheet.textContent);
})();
