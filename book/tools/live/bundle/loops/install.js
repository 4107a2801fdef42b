// The page's NumPy has no BLAS and no vector instructions. This replaces the inner loops that a
// reader would wait for most, by those of the .ts files, which are in AssemblyScript.
import compiled from "./loops.wasm";

/** Resolves to all that the .ts files export. */
export async function replaceLoops(pyodide) {
  const module = pyodide._module;
  const places = Object.entries(pyodide.pyimport("inpage.loops").places().toJs());
  const numpy = { malloc: module._malloc };
  for (const [name, place] of places) numpy[name] = module.wasmTable.get(place);
  const { instance } = await WebAssembly.instantiate(compiled, { env: { memory: module.memory }, numpy });
  for (const [name, place] of places) module.setWasmTableEntry(place, instance.exports[name]);
  return instance.exports;
}
