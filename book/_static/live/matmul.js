// A quicker `a @ b` for floats. The page's NumPy has no BLAS, and its own loop makes one sum at
// a time. This makes eight at once. Each adds its terms in NumPy's order, so the results are equal.

const BLOCK = 128; // a square of this side stays in the processor's cache
const left = new Float64Array(BLOCK * BLOCK);
const right = new Float64Array(BLOCK * BLOCK);
const sums = new Float64Array(BLOCK * BLOCK);

/** Copy the first rows and columns of a matrix that NumPy holds into `block`. */
function read(heap, start, rowStep, columnStep, rows, columns, block) {
  for (let i = 0; i < rows; i++) {
    let from = start + i * rowStep;
    for (let j = i * BLOCK, end = j + columns; j < end; j++, from += columnStep) block[j] = heap[from];
  }
}

function write(heap, start, rowStep, columnStep, rows, columns) {
  for (let i = 0; i < rows; i++) {
    let to = start + i * rowStep;
    for (let j = i * BLOCK, end = j + columns; j < end; j++, to += columnStep) heap[to] = sums[j];
  }
}

/** Add left times right to `sums`, two rows and four columns at a time. Sums past the edge are never used. */
function addProducts(m, n, p) {
  const inside = BLOCK * BLOCK - 1; // an index that is masked with this needs no check of its bounds
  for (let i = 0; i < m * BLOCK; i += 2 * BLOCK) {
    for (let j = 0; j < p; j += 4) {
      const s = i + j, t = s + BLOCK;
      let s0 = sums[s], s1 = sums[s + 1], s2 = sums[s + 2], s3 = sums[s + 3];
      let t0 = sums[t], t1 = sums[t + 1], t2 = sums[t + 2], t3 = sums[t + 3];
      for (let k = 0; k < n; k++) {
        const a = (i + k) & (inside - BLOCK), b = (k * BLOCK + j) & (inside - 3);
        const x = left[a], y = left[a + BLOCK];
        const b0 = right[b], b1 = right[b + 1], b2 = right[b + 2], b3 = right[b + 3];
        s0 += x * b0, s1 += x * b1, s2 += x * b2, s3 += x * b3;
        t0 += y * b0, t1 += y * b1, t2 += y * b2, t3 += y * b3;
      }
      sums[s] = s0, sums[s + 1] = s1, sums[s + 2] = s2, sums[s + 3] = s3;
      sums[t] = t0, sums[t + 1] = t1, sums[t + 2] = t2, sums[t + 3] = t3;
    }
  }
}

function multiply(heap, [a, b, out], [m, n, p], [aRow, aColumn, bRow, bColumn, outRow, outColumn]) {
  for (let i = 0; i < m; i += BLOCK) {
    for (let j = 0; j < p; j += BLOCK) {
      const [rows, columns] = [Math.min(BLOCK, m - i), Math.min(BLOCK, p - j)];
      sums.fill(0, 0, rows * BLOCK);
      for (let k = 0; k < n; k += BLOCK) {
        const terms = Math.min(BLOCK, n - k);
        read(heap, a + i * aRow + k * aColumn, aRow, aColumn, rows, terms, left);
        read(heap, b + k * bRow + j * bColumn, bRow, bColumn, terms, columns, right);
        addProducts(rows, terms, columns);
      }
      write(heap, out + i * outRow + j * outColumn, outRow, outColumn, rows, columns);
    }
  }
}

/** A loop for the ufunc `matmul` on float64. Thin or small matrices are left to NumPy's `own`. */
export const matmulLoop = (module, own) => (arrays, sizes, steps, data) => {
  const integers = (pointer, count) => Array.from(module.HEAP32.subarray(pointer >>> 2, (pointer >>> 2) + count));
  const [count, m, n, p] = integers(sizes, 4);
  if (Math.min(m, n, p) < 4 || m * n * p < 10_000) return own(arrays, sizes, steps, data);
  const starts = integers(arrays, 3).map((pointer) => pointer >>> 3);
  const strides = integers(steps, 9).map((bytes) => bytes >> 3);
  for (let k = 0; k < count; k++) {
    multiply(module.HEAPF64, starts.map((start, i) => start + k * strides[i]), [m, n, p], strides.slice(3));
  }
};
