// `a @ b` for floats. NumPy's own loop makes one sum at a time, and this makes sixteen.
// Each adds its terms in NumPy's order, so the results are equal.
import * as numpy from "./numpy";
import { List, entry } from "./numpy";

const SIDE = 108; // a multiple of 4; three blocks of this side stay in the processor's cache
const ROW = 8 * SIDE; // in bytes
const left = numpy.malloc(SIDE * ROW);
const right = numpy.malloc(SIDE * ROW);
const sums = numpy.malloc(SIDE * ROW);

/** Copy the corner of a matrix into a block. `down` and `across` are the matrix's steps. */
function read(start: i32, down: i32, across: i32, rows: i32, columns: i32, block: i32): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) store<f64>(block + i * ROW + 8 * j, load<f64>(start + i * down + j * across));
  }
}

function write(start: i32, down: i32, across: i32, rows: i32, columns: i32, block: i32): void {
  for (let i = 0; i < rows; i++) {
    for (let j = 0; j < columns; j++) store<f64>(start + i * down + j * across, load<f64>(block + i * ROW + 8 * j));
  }
}

/** Add four rows from `a` times four columns from `b` to the sums from `out`. A vector holds two floats. */
function addTile(a: i32, b: i32, out: i32, terms: i32): void {
  let s0 = v128.load(out), s1 = v128.load(out, 16);
  let t0 = v128.load(out, ROW), t1 = v128.load(out, ROW + 16);
  let u0 = v128.load(out, 2 * ROW), u1 = v128.load(out, 2 * ROW + 16);
  let v0 = v128.load(out, 3 * ROW), v1 = v128.load(out, 3 * ROW + 16);
  for (const end = a + 8 * terms; a != end; a += 8, b += ROW) {
    const b0 = v128.load(b), b1 = v128.load(b, 16);
    let x = v128.load64_splat(a);
    s0 = f64x2.add(s0, f64x2.mul(x, b0));
    s1 = f64x2.add(s1, f64x2.mul(x, b1));
    x = v128.load64_splat(a, ROW);
    t0 = f64x2.add(t0, f64x2.mul(x, b0));
    t1 = f64x2.add(t1, f64x2.mul(x, b1));
    x = v128.load64_splat(a, 2 * ROW);
    u0 = f64x2.add(u0, f64x2.mul(x, b0));
    u1 = f64x2.add(u1, f64x2.mul(x, b1));
    x = v128.load64_splat(a, 3 * ROW);
    v0 = f64x2.add(v0, f64x2.mul(x, b0));
    v1 = f64x2.add(v1, f64x2.mul(x, b1));
  }
  storeRow(out, s0, s1);
  storeRow(out + ROW, t0, t1);
  storeRow(out + 2 * ROW, u0, u1);
  storeRow(out + 3 * ROW, v0, v1);
}

function storeRow(start: i32, first: v128, second: v128): void {
  v128.store(start, first);
  v128.store(start, second, 16);
}

/** Add `left` times `right` to `sums`. Sums past the edge are never used. */
function addProduct(rows: i32, terms: i32, columns: i32): void {
  for (let i = 0; i < rows; i += 4) {
    for (let j = 0; j < columns; j += 4) addTile(left + i * ROW, right + 8 * j, sums + i * ROW + 8 * j, terms);
  }
}

/** Set `out` to `a` times `b`, whose shapes are (m, n) and (n, p). */
function multiply(a: i32, b: i32, out: i32, m: i32, n: i32, p: i32, steps: List): void {
  const aDown = entry(steps, 3), aAcross = entry(steps, 4);
  const bDown = entry(steps, 5), bAcross = entry(steps, 6);
  const outDown = entry(steps, 7), outAcross = entry(steps, 8);
  for (let i = 0; i < m; i += SIDE) {
    for (let j = 0; j < p; j += SIDE) {
      const rows = min(SIDE, m - i), columns = min(SIDE, p - j);
      memory.fill(sums, 0, rows * ROW);
      for (let k = 0; k < n; k += SIDE) {
        const terms = min(SIDE, n - k);
        read(a + i * aDown + k * aAcross, aDown, aAcross, rows, terms, left);
        read(b + k * bDown + j * bAcross, bDown, bAcross, terms, columns, right);
        addProduct(rows, terms, columns);
      }
      write(out + i * outDown + j * outAcross, outDown, outAcross, rows, columns, sums);
    }
  }
}

/** NumPy's manual describes these lists, under "generalized universal functions". */
export function matmul(arrays: List, sizes: List, steps: List, data: usize): void {
  const m = entry(sizes, 1), n = entry(sizes, 2), p = entry(sizes, 3);
  if (m < 4 || n < 4 || p < 4) return numpy.matmul(arrays, sizes, steps, data);
  for (let k = 0; k < entry(sizes, 0); k++) {
    const a = entry(arrays, 0) + k * entry(steps, 0);
    const b = entry(arrays, 1) + k * entry(steps, 1);
    const out = entry(arrays, 2) + k * entry(steps, 2);
    multiply(a, b, out, m, n, p, steps);
  }
}
