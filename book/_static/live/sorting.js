// A quicker sort for floats that are spread out, as random samples are. Each value goes into one of
// n buckets of equal width, which nearly sorts them, and a sort by insertion does the rest.
const MOST_MOVES = 12; // for each value; past that, NumPy's sort is the quicker

/** Fill `order` with the indices of `values`, bucket by bucket. Returns false if there are no such buckets. */
function intoBuckets(values, order, starts) {
  const n = values.length;
  let low = Infinity, high = -Infinity;
  for (let i = 0; i < n; i++) {
    const value = values[i];
    if (Number.isNaN(value)) return false;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  const scale = (n - 1) / (high - low);
  if (!(scale > 0 && scale < Infinity)) return false;
  starts.fill(0);
  for (let i = 0; i < n; i++) starts[(((values[i] - low) * scale) | 0) + 1]++;
  for (let i = 1; i < n; i++) starts[i] += starts[i - 1];
  for (let i = 0; i < n; i++) order[starts[((values[i] - low) * scale) | 0]++] = i;
  return true;
}

/** Finish `order`. Returns false if that would take too long. */
function byInsertion(values, order) {
  let moves = MOST_MOVES * values.length;
  for (let i = 1; i < values.length && moves >= 0; i++) {
    const index = order[i], value = values[index];
    let j = i;
    for (; j > 0 && values[order[j - 1]] > value; j--) order[j] = order[j - 1];
    order[j] = index;
    moves -= i - j;
  }
  return moves >= 0;
}

/** Offer this sort to NumPy's `sort` and `argsort`. */
export function quickenSorting(pyodide) {
  function orderRows(valuesAddress, orderAddress, rows, n) {
    const heap = pyodide._module.HEAPF64.buffer, starts = new Int32Array(n + 1);
    for (let row = 0; row < rows; row++) {
      const values = new Float64Array(heap, valuesAddress + 8 * n * row, n);
      const order = new Int32Array(heap, orderAddress + 4 * n * row, n);
      if (!(intoBuckets(values, order, starts) && byInsertion(values, order))) return false;
    }
    return true;
  }
  pyodide.pyimport("inpage.sorting").install(orderRows);
}
