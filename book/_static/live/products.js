// A quicker `a @ b` for floats. The page's NumPy has no BLAS, and its own loop makes one sum at
// a time. This makes nine at once. Each adds its terms in NumPy's order, so the results are equal.
// A large factor that holds only signs goes to signs.js instead.
import { multiplySigns } from "./signs.js";

const SIDE = 129; // a multiple of 3; a block of this side stays in the processor's cache
const left = new Float64Array(SIDE * SIDE);
const right = new Float64Array(SIDE * SIDE);
const sums = new Float64Array(SIDE * SIDE);

/** The part of a matrix that begins at an entry. `start`, `down` and `across` count floats in the heap. */
function from({ start, down, across }, row, column) {
  return { start: start + row * down + column * across, down, across };
}

function read(heap, { start, down, across }, rows, columns, block) {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) block[i * SIDE + j] = heap[start + i * down + j * across];
  }
}

function write(heap, { start, down, across }, rows, columns, block) {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) heap[start + i * down + j * across] = block[i * SIDE + j];
  }
}

/** Add `left` times `right` to `sums`, three rows and three columns at a time. Sums past the edge are never used. */
function addProduct(rows, terms, columns) {
  for (let i = 0; i < rows * SIDE; i += 3 * SIDE) {
    for (let j = 0; j < columns; j += 3) {
      const s = i + j, t = s + SIDE, u = t + SIDE;
      let s0 = sums[s], s1 = sums[s + 1], s2 = sums[s + 2];
      let t0 = sums[t], t1 = sums[t + 1], t2 = sums[t + 2];
      let u0 = sums[u], u1 = sums[u + 1], u2 = sums[u + 2];
      for (let k = 0; k < terms; k++) {
        const a = i + k, b = k * SIDE + j;
        const x = left[a], y = left[a + SIDE], z = left[a + 2 * SIDE];
        const b0 = right[b], b1 = right[b + 1], b2 = right[b + 2];
        s0 += x * b0, s1 += x * b1, s2 += x * b2;
        t0 += y * b0, t1 += y * b1, t2 += y * b2;
        u0 += z * b0, u1 += z * b1, u2 += z * b2;
      }
      sums[s] = s0, sums[s + 1] = s1, sums[s + 2] = s2;
      sums[t] = t0, sums[t + 1] = t1, sums[t + 2] = t2;
      sums[u] = u0, sums[u + 1] = u1, sums[u + 2] = u2;
    }
  }
}

/** Set `out` to `a` times `b`, whose shapes are (m, n) and (n, p). */
function multiply(heap, [a, b, out], m, n, p) {
  for (let i = 0; i < m; i += SIDE) {
    for (let j = 0; j < p; j += SIDE) {
      const rows = Math.min(SIDE, m - i), columns = Math.min(SIDE, p - j);
      sums.fill(0, 0, rows * SIDE);
      for (let k = 0; k < n; k += SIDE) {
        const terms = Math.min(SIDE, n - k);
        read(heap, from(a, i, k), rows, terms, left);
        read(heap, from(b, k, j), terms, columns, right);
        addProduct(rows, terms, columns);
      }
      write(heap, from(out, i, j), rows, columns, sums);
    }
  }
}

/** The same, by signs.js if either factor holds only signs. */
function multiplyQuickest(heap, [a, b, out], m, n, p) {
  const transposed = ({ start, down, across }) => ({ start, down: across, across: down });
  if (multiplySigns(heap, [a, b, out], m, n, p)) return;
  if (multiplySigns(heap, [b, a, out].map(transposed), p, n, m)) return;
  multiply(heap, [a, b, out], m, n, p);
}

/** Put that in the place of NumPy's loop, for all but small or thin matrices. */
export function quickenProducts(pyodide) {
  const module = pyodide._module;
  const pointer = pyodide.pyimport("inpage.products").loop_pointer();
  const numpysLoop = module.wasmTable.get(pointer);
  const entry = (list, i) => module.HEAP32[(list >>> 2) + i];

  // NumPy's manual describes these lists, under "generalized universal functions". Steps are in bytes.
  function loop(addresses, sizes, steps, data) {
    const [count, m, n, p] = [0, 1, 2, 3].map((i) => entry(sizes, i));
    if (Math.min(m, n, p) < 4 || m * n * p < 10_000) return numpysLoop(addresses, sizes, steps, data);
    for (let k = 0; k < count; k++) {
      const matrices = [0, 1, 2].map((i) => ({
        start: (entry(addresses, i) + k * entry(steps, i)) >>> 3,
        down: entry(steps, 3 + 2 * i) >> 3,
        across: entry(steps, 4 + 2 * i) >> 3,
      }));
      multiplyQuickest(module.HEAPF64, matrices, m, n, p);
    }
  }
  module.setWasmTableEntry(pointer, module.wasmTable.get(module.addFunction(loop, "vpppp")));
}
