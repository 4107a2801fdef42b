// TeX to SVG with MathJax, for mathjax.py. Each line of JSON read gets one in reply.
import { createInterface } from "node:readline";

const lines = createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const reply = (value) => process.stdout.write(`${JSON.stringify(value)}\n`);
console.log = console.warn = () => {}; // MathJax's own messages are not replies

// The first line holds MathJax's scripts, since this process may read no file.
for (const script of JSON.parse((await lines.next()).value)) globalThis.eval(script);
const { mathjax: { mathjax }, adaptors, handlers, input, output } = MathJax._;
const adaptor = adaptors.liteAdaptor.liteAdaptor();
handlers.html_ts.RegisterHTMLHandler(adaptor);

// JupyterLab's packages, less those that make links, need a browser or hide errors.
const packages = input.tex.AllPackages.AllPackages.filter(
  (name) => !["action", "bussproofs", "html", "noerrors"].includes(name),
);
const svg = new output.svg_ts.SVG({
  fontCache: "global",
  font: new output.svg.fonts.tex_ts.TeXFont(),
});

// \mmlToken and a few others can set these without any package.
function disarm({ data }) {
  data.root.walkTree((node) => {
    for (const name of ["href", "id", "class", "style", "fontfamily"]) {
      delete node.attributes?.getAllAttributes()[name];
    }
  });
}

// Each formula's SVG, or "" if it has an error, and the outlines that they refer to.
// Macros last for this call alone.
function typeset(definitions, formulas) {
  const tex = new input.tex_ts.TeX({
    packages,
    maxBuffer: 50000,
    formatError(_, error) { throw error; },
  });
  tex.postFilters.add(disarm);
  const page = mathjax.document("", { InputJax: tex, OutputJax: svg });
  const draw = ([source, display]) => {
    try {
      const drawn = adaptor.innerHTML(page.convert(source, { display }));
      return drawn.replace(/ (data-(c|mml-node|mjx-texclass)|xmlns(:xlink)?|role)="[^"]*"/g, "");
    } catch {
      return "";
    }
  };
  definitions.forEach(draw);
  tex.reset();
  svg.fontCache.clearCache();
  const drawings = formulas.map(draw);
  const paths = adaptor.childNodes(svg.fontCache.getCache());
  return [drawings, paths.map((path) => [adaptor.getAttribute(path, "id"), adaptor.outerHTML(path)])];
}

reply("ready");
for await (const line of lines) reply(typeset(...JSON.parse(line)));
