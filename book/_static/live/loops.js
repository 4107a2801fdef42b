// The page's NumPy has no BLAS and no vector instructions. This replaces the four inner loops
// that the book spends most time in, with quicker ones that give the same results.
import { matmulLoop } from "./matmul.js";

/** A Python function that gives the place of a ufunc's loop in WebAssembly's table of functions. */
const FIND_LOOP = `
import ctypes, numpy

class Ufunc(ctypes.Structure):  # the start of PyUFuncObject, in NumPy's ufuncobject.h
    _fields_ = [("counts", ctypes.c_int * 4), ("loops", ctypes.POINTER(ctypes.c_size_t))]

def find(name, types):
    ufunc = getattr(numpy, name)
    return Ufunc.from_address(id(ufunc) + object.__basicsize__).loops[ufunc.types.index(types)]
find`;

/** The code of each i8x16 instruction, and the same for one pair. `Stumps` does little else. */
const INT8 = { add: [0x6e, (x, y) => x + y], minimum: [0x76, Math.min], maximum: [0x78, Math.max] };

/** Assemble f(a, b, out, end), which fills the memory from `out` to `end`, 16 bytes at a time. */
function vectorFunction(instruction, memory) {
  const section = (id, ...bytes) => [id, bytes.length, ...bytes];
  const get = (local) => [0x20, local];
  const load = (local) => [...get(local), 0xfd, 0x00, 0, 0];
  const advance = (local) => [...get(local), 0x41, 16, 0x6a, 0x21, local];
  const [a, b, out, end] = [0, 1, 2, 3];
  const body = [
    [0, 0x03, 0x40], // no other locals; loop
    [...get(out), ...load(a), ...load(b), 0xfd, instruction, 0xfd, 0x0b, 0, 0], // store the result
    [a, b, out].flatMap(advance),
    [...get(out), ...get(end), 0x49, 0x0d, 0], // repeat if out < end
    [0x0b, 0x0b], // the ends of the loop and the function
  ].flat();
  const code = [
    [0, 0x61, 0x73, 0x6d, 1, 0, 0, 0], // the header
    section(1, 1, 0x60, 4, 0x7f, 0x7f, 0x7f, 0x7f, 0), // a type: four i32, and no result
    section(2, 1, 1, 0x6d, 1, 0x6d, 2, 0, 0), // import the memory as m.m
    section(3, 1, 0), // one function of that type
    section(7, 1, 1, 0x66, 0, 0), // export it as f
    section(10, 1, body.length, ...body),
  ].flat();
  return new WebAssembly.Instance(new WebAssembly.Module(Uint8Array.from(code)), { m: { m: memory } }).exports.f;
}

/** A loop for a ufunc on int8. Arrays that are short, have gaps or partly overlap are left to NumPy's `own`. */
function int8Loop(module, own, [instruction, one]) {
  const vectors = vectorFunction(instruction, module.memory);
  return (arrays, sizes, steps, data) => {
    const at = (pointer, i) => module.HEAPU32[(pointer >>> 2) + i];
    const [n, a, b, out] = [at(sizes, 0), at(arrays, 0), at(arrays, 1), at(arrays, 2)];
    const dense = at(steps, 0) === 1 && at(steps, 1) === 1 && at(steps, 2) === 1;
    const overlaps = (input) => input !== out && Math.abs(input - out) < n;
    if (n < 16 || !dense || overlaps(a) || overlaps(b)) return own(arrays, sizes, steps, data);
    const [whole, bytes] = [n - (n % 16), module.HEAP8];
    vectors(a, b, out, out + whole);
    for (let i = whole; i < n; i++) bytes[out + i] = one(bytes[a + i], bytes[b + i]);
  };
}

export function replaceLoops(pyodide) {
  const module = pyodide._module;
  const find = pyodide.runPython(FIND_LOOP, { globals: pyodide.toPy({}) });
  const replace = (name, types, makeLoop) => {
    const place = find(name, types);
    const loop = makeLoop(module, module.wasmTable.get(place), INT8[name]);
    module.setWasmTableEntry(place, module.wasmTable.get(module.addFunction(loop, "vpppp")));
  };
  replace("matmul", "dd->d", matmulLoop);
  for (const name of Object.keys(INT8)) replace(name, "bb->b", int8Loop);
}
