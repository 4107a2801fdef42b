// Finds passages for search.js, in the Pagefind index that book/tools/search writes.
window.bookIndex = (() => {
  const FOLDER = new URL("_search/", location.href).href;
  const BATCH = 40; // passages that are fetched and ranked together
  const BRITISH = [
    [/(?<=\w{3})iz(?=e|ing|ation|able)/g, "is"],
    [/(?<=anal)yz/g, "ys"],
    [/\b(col|neighb|behavi|fav|hon)or/g, "$1our"],
    [/\b(cent|met)er(s?)\b/g, "$1re$2"],
    [/centered\b/g, "centred"],
    [/centering\b/g, "centring"],
    [/(label|model|cancel)(?=ed\b)/g, "$1l"],
    [/labelling/g, "labeling"], // as the book has it
    [/\bgray/g, "grey"],
    [/\blicense/g, "licence"],
    [/\bmath\b/g, "mathematics"],
  ];

  /** Lower case, with no accents on Latin letters and no possessive. */
  const simple = (text) =>
    text.toLowerCase().normalize("NFD").replace(/(?<=[a-z])\p{M}|['’]s\b/gu, "").normalize();
  const british = (text) => BRITISH.reduce((now, [from, to]) => now.replace(from, to), text);
  // Japanese and Chinese. In the index, each of their characters is a word.
  const UNSPACED = /[\u3005\u3041-\u30fa\u30fc\u4e00-\u9fff]+/g;
  const byCharacter = (text) => text.replace(UNSPACED, (run) => ` ${[...run].join(" ")} `);
  const restored = (text) => text.replace(/\u2063 (.) \u2063/g, "$1");
  const segmenter = new Intl.Segmenter(document.documentElement.lang, { granularity: "word" });
  const byWord = (text) =>
    text.replace(UNSPACED, (run) => ` ${[...segmenter.segment(run)].map(({ segment }) => segment).join(" ")} `);
  const words = (text) => text.match(/\d+(\.\d+)+|[\p{L}\p{N}]+/gu) ?? [];
  const normal = (text) => british(simple(text.normalize("NFKC"))).replace(/\brl\./g, "radlib.");
  /** The same for two texts that differ only in case, spelling, spaces and punctuation. */
  const key = (text) => ` ${words(byCharacter(normal(text))).join(" ")} `;

  const bytesOf = (text) => new Uint8Array(text.length).map((_, i) => text.charCodeAt(i));

  async function loadPagefind() {
    let source = `${FOLDER}pagefind.js`;
    const fromFile = location.protocol === "file:";
    if (fromFile) {
      // Such a page may neither import nor fetch, so one script brings every file.
      await new Promise((onload, onerror) => {
        const src = `${FOLDER}files.js`;
        document.head.append(Object.assign(document.createElement("script"), { src, onload, onerror }));
      });
      const base64 = (url) => SEARCH_FILES[url.match(/([^/?]*)(\?.*)?$/)[1]];
      const answer = async (url) => new Response(bytesOf(atob(base64(url))));
      const fetchOutside = fetch;
      window.fetch = (url, ...rest) => (`${url}`.includes("/_search/") ? answer(url) : fetchOutside(url, ...rest));
      source = `data:text/javascript;base64,${base64(source)}`;
    }
    const pagefind = await import(source);
    await pagefind.options({
      basePath: FOLDER,
      noWorker: true,
      ranking: { pageLength: 0.4, metaWeights: { page: 0.3 } },
    });
    const { name } = await pagefind.filters();
    return { pagefind, names: Object.keys(name).map((text) => [key(text), text]) };
  }

  async function fetchPassage(result) {
    const { meta, raw_content } = await result.data();
    const unescaped = raw_content.replaceAll("&lt;", "<").replaceAll("&gt;", ">");
    const [title, page, content] = [meta.title, meta.page, unescaped].map(restored);
    const text = content.slice(title.length).replace(/^[. ]+/, "");
    const aside = /-(proof|hint|solution)$|(glossary|bibliography|summary)\.html#/.test(meta.url);
    return { url: meta.url, title, titleKey: key(title), page, text, aside };
  }

  /** What a passage must hold to match a word. An English word may end differently. */
  const root = (word) => (/^[a-z]+$/.test(word) ? word.slice(0, Math.max(4, word.length * 0.6)) : word);

  /** Given a word that it lacks, Pagefind settles for any start of it, even one letter. */
  function holds({ page, title, text }, wanted) {
    const all = simple(`${page} ${title} ${text}`);
    return wanted.every((word) => all.includes(root(word)));
  }

  /** 2 if the title starts with what was asked, 1 if it holds that, and otherwise 0. */
  function closeness({ titleKey, aside }, asked) {
    const at = titleKey.indexOf(asked);
    return at < 0 ? 0 : at === 0 && !aside ? 2 : 1;
  }

  let engine;
  /** The passages that have the query as a name, then those that hold its words. */
  async function* find(query) {
    const { pagefind, names } = await (engine ??= loadPagefind());
    const asked = key(query);
    if (!asked.trim()) return;
    const closest = (a, b) => closeness(b, asked) - closeness(a, asked);
    const any = names.filter(([name]) => name === asked).map(([, text]) => text);
    const named = any.length ? (await pagefind.search(null, { filters: { name: { any } } })).results : [];
    yield* (await Promise.all(named.map(fetchPassage))).sort((a, b) => a.aside - b.aside || closest(a, b));

    const { results } = await pagefind.search(asked.trim());
    const wanted = words(byWord(normal(query)));
    const others = results.filter(({ id }) => !named.some((result) => result.id === id));
    while (others.length) {
      const batch = await Promise.all(others.splice(0, BATCH).map(fetchPassage));
      yield* batch.filter((passage) => holds(passage, wanted)).sort(closest);
    }
  }

  /** Where the query's words are. Japanese and Chinese are marked whole if the text has them so. */
  function matches(text, query) {
    const pieces = (run) => (text.includes(run) ? [run] : words(byWord(run)).filter((word) => word.length > 1));
    const patterns = words(normal(query).replace(UNSPACED, " $& ")).flatMap((word) => {
      if (word.match(UNSPACED)) return pieces(word);
      const ending = word.length > 2 ? "[a-z]*" : "(?![a-z\\d])";
      return `(?<![a-z\\d])${root(word).replaceAll(".", "\\.")}${ending}`;
    });
    const unaccented = text.replace(/[À-ž]/g, (letter) => letter.normalize("NFD")[0]);
    return patterns.length ? [...unaccented.matchAll(new RegExp(patterns.join("|"), "gi"))] : [];
  }

  return { find, matches, UNSPACED };
})();
