// Make out/ from node_modules/ and the wheels. runtime.py runs this in a scratch folder.
import { existsSync } from "node:fs";
import asc from "assemblyscript/asc";
import { build, stop } from "esbuild";
import { loadPyodide } from "pyodide";

const read = Deno.readTextFileSync;

Deno.mkdirSync("out");

// The loops work in Pyodide's memory, so they must use no string, array or `new`.
const sources = ["loops/bytes.ts", "loops/products.ts", "loops/sorting.ts"];
const options = "-O3 --enable simd --runtime stub --importMemory --noExportMemory".split(" ");
const { error, stderr } = await asc.main([...sources, "-o", "loops/loops.wasm", ...options]);
if (error) throw new Error(String(stderr));

const entryPoints = { editor: "editor.js", loops: "loops/install.js" };
await build({ entryPoints, outdir: "out", bundle: true, minify: true, format: "esm", loader: { ".wasm": "binary" } });
await stop();

// Not every web server knows that .mjs is JavaScript.
for (const name of ["pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json"]) {
  Deno.copyFileSync(`node_modules/pyodide/${name}`, `out/${name.replace(".mjs", ".js")}`);
}

// The Python scripts find this folder at /work, and write into /work/out.
const pyodide = await loadPyodide();
function copyIn(folder) {
  pyodide.FS.mkdirTree(`/work/${folder}`);
  for (const { name, isDirectory } of Deno.readDirSync(folder)) {
    const path = `${folder}/${name}`;
    if (!isDirectory) pyodide.FS.writeFile(`/work/${path}`, Deno.readFileSync(path));
    else if (!["node_modules", "out"].includes(name)) copyIn(path);
  }
}
copyIn(".");
pyodide.FS.mkdir("/work/out");
for (const script of ["widen.py", "pack.py"]) pyodide.runPython(read(script));
for (const name of pyodide.FS.readdir("/work/out").filter((name) => !name.startsWith("."))) {
  Deno.writeFileSync(`out/${name}`, pyodide.FS.readFile(`/work/out/${name}`));
}

const notices = [
  `Pyodide ${pyodide.version}: Mozilla Public License 2.0. Its source is at https://github.com/pyodide/pyodide`,
  "Python and its standard library: Python Software Foundation License, https://docs.python.org/3/license.html",
  "The licences of NumPy, matplotlib, its fonts and the other Python packages are inside packages.zip and plots.zip.",
];
for (const pin of Object.keys(JSON.parse(read("deno.lock")).npm)) {
  const name = pin.slice(0, pin.indexOf("@", 1));
  const licence = `node_modules/${name}/LICENSE`;
  if (existsSync(licence)) notices.push(`${name}\n\n${read(licence)}`);
}
Deno.writeTextFileSync("out/licences.txt", notices.join("\n\n"));
