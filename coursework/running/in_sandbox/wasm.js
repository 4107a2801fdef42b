// Start the page's Python under Deno, give up every permission, and run a notebook.
import { pathToFileURL } from "node:url";

const [runtime, folder, program] = Deno.args;
const load = (name) => import(pathToFileURL(`${runtime}/${name}`));
const scripts = ["pyodide.js", "pyodide.asm.js", "loops.js"].map(load);
const [{ loadPyodide }, module, { replaceLoops }] = await Promise.all(scripts);
const pyodide = await loadPyodide({
  indexURL: runtime,
  createPyodideModule: module.default,
  lockFileContents: Deno.readTextFileSync(`${runtime}/pyodide-lock.json`),
  env: { HOME: "/home/pyodide", MPLBACKEND: "module://in_sandbox.figures" },
});

/** Copy a folder into Python's own file system, which is in memory. */
function copy(from, to) {
  pyodide.FS.mkdirTree(to);
  for (const { name, isDirectory } of Deno.readDirSync(from)) {
    if (!isDirectory) pyodide.FS.writeFile(`${to}/${name}`, Deno.readFileSync(`${from}/${name}`));
    else if (name !== "__pycache__") copy(`${from}/${name}`, `${to}/${name}`);
  }
}

const packages = pyodide.runPython("import site; site.getsitepackages()[0]");
copy(program, `${packages}/in_sandbox`);
copy(`${folder}/work`, "/work");
for (const archive of [`${runtime}/packages.zip`, `${folder}/code.zip`]) {
  pyodide.unpackArchive(Deno.readFileSync(archive), "zip", { extractDir: packages });
}
pyodide.FS.writeFile("/plots.zip", Deno.readFileSync(`${runtime}/plots.zip`), { canOwn: true });
await replaceLoops(pyodide);
Deno.permissions.revokeSync({ name: "read" });

pyodide.setStdin({ read: (buffer) => Deno.stdin.readSync(buffer) ?? 0 });
pyodide.setStdout({ write: (buffer) => Deno.stdout.writeSync(buffer) });
pyodide.runPython("import in_sandbox.wasm");
