// A quicker `a @ b` where `a` holds only -1 and +1, as random signs do. Six rows of `b` have only 64 signed
// sums, so these are made once, and each row of `a` looks one up. The terms are grouped otherwise than in
// NumPy, which may change the last digit. A matrix is `{ start, down, across }`, as in products.js.
const BITS = 6;
const WIDTH = 32; // columns at once, so that the tables stay in the processor's cache
const TABLE = WIDTH << BITS;
const tables = new Float64Array(4 * TABLE);

/** Entry (g, i) has a bit for each sign in group g of row i. Returns null if an entry of `a` is no sign. */
function pack(heap, a, m, n, groups) {
  const codes = new Uint8Array(groups * m);
  for (let i = 0; i < m; i++) {
    for (let k = 0, g = 0; k < n; g++) {
      let code = 0;
      for (let bit = 0; bit < BITS && k < n; bit++, k++) {
        const sign = heap[a.start + i * a.down + k * a.across];
        if (Math.abs(sign) !== 1) return null;
        code |= ((sign + 1) >> 1) << bit;
      }
      codes[g * m + i] = code;
    }
  }
  return codes;
}

/** Fill the table at `offset` with every signed sum of up to six rows, of which the first is at `start`. */
function tabulate(heap, start, { down, across }, rows, columns, offset) {
  tables.fill(0, offset, offset + WIDTH);
  for (let bit = 0; bit < Math.min(rows, BITS); bit++) {
    const half = WIDTH << bit;
    for (let j = 0; j < columns; j++) {
      const term = heap[start + bit * down + j * across];
      for (let at = offset + j; at < offset + half; at += WIDTH) {
        tables[at + half] = tables[at] + term;
        tables[at] -= term;
      }
    }
  }
}

/** Add to each row of `sums` its rows of the four tables, which are for the groups from g. */
function lookUp(codes, g, m, columns, sums) {
  for (let i = 0; i < m; i++) {
    const at = g * m + i, row = i * WIDTH;
    const p = WIDTH * codes[at], q = TABLE + WIDTH * codes[at + m];
    const r = 2 * TABLE + WIDTH * codes[at + 2 * m], s = 3 * TABLE + WIDTH * codes[at + 3 * m];
    for (let j = 0; j < columns; j++) sums[row + j] += tables[p + j] + tables[q + j] + tables[r + j] + tables[s + j];
  }
}

/** Set `out` to `a` times `b`, whose shapes are (m, n) and (n, p). Returns false if this way does not suit them. */
export function multiplySigns(heap, [a, b, out], m, n, p) {
  if (m < 100 || n < 100 || p < 8 || Math.abs(heap[a.start]) !== 1) return false;
  const groups = 4 * Math.ceil(n / (4 * BITS));
  const codes = pack(heap, a, m, n, groups);
  if (!codes) return false;
  const sums = new Float64Array(m * WIDTH);
  for (let first = 0; first < p; first += WIDTH) {
    const columns = Math.min(WIDTH, p - first);
    sums.fill(0);
    for (let g = 0; g < groups; g += 4) {
      for (let table = 0; table < 4; table++) {
        const k = (g + table) * BITS;
        tabulate(heap, b.start + k * b.down + first * b.across, b, n - k, columns, table * TABLE);
      }
      lookUp(codes, g, m, columns, sums);
    }
    for (let i = 0; i < m; i++) {
      for (let j = 0; j < columns; j++) heap[out.start + i * out.down + (first + j) * out.across] = sums[i * WIDTH + j];
    }
  }
  return true;
}
