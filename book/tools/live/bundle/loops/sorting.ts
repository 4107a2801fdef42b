// A quicker sort for floats that are spread out, as random samples are. Each value goes into one of
// n buckets of equal width, which nearly sorts them, and a sort by insertion does the rest.
// Arrays are given by their addresses: `values` and `sorted` hold f64, `order` and `starts` i32.
const MOST_MOVES = 12; // for each value; past that, NumPy's sort is the quicker

/** Fill `sorted` and `order` bucket by bucket. Returns false if there are no such buckets. */
function intoBuckets(values: usize, sorted: usize, order: usize, starts: usize, n: i32): bool {
  let low = f64.POSITIVE_INFINITY, high = f64.NEGATIVE_INFINITY;
  for (let i = 0; i < n; i++) {
    const value = load<f64>(values + 8 * i);
    if (isNaN(value)) return false;
    if (value < low) low = value;
    if (value > high) high = value;
  }
  const scale = (n - 1) / (high - low);
  if (!(scale > 0 && scale < Infinity)) return false;
  memory.fill(starts, 0, 4 * (n + 1));
  for (let i = 0; i < n; i++) {
    const next = starts + 4 * (i32((load<f64>(values + 8 * i) - low) * scale) + 1);
    store<i32>(next, load<i32>(next) + 1);
  }
  for (let i = 1, total = 0; i < n; i++) {
    total += load<i32>(starts + 4 * i);
    store<i32>(starts + 4 * i, total);
  }
  for (let i = 0; i < n; i++) {
    const value = load<f64>(values + 8 * i);
    const start = starts + 4 * i32((value - low) * scale), place = load<i32>(start);
    store<i32>(start, place + 1);
    store<f64>(sorted + 8 * place, value);
    store<i32>(order + 4 * place, i);
  }
  return true;
}

/** Finish `sorted` and `order`. Returns false if that would take too long. */
function byInsertion(sorted: usize, order: usize, n: i32): bool {
  let moves = i64(n) * MOST_MOVES;
  for (let i = 1; i < n && moves >= 0; i++) {
    const value = load<f64>(sorted + 8 * i), index = load<i32>(order + 4 * i);
    let j = i;
    for (; j > 0 && load<f64>(sorted + 8 * (j - 1)) > value; j--) {
      store<f64>(sorted + 8 * j, load<f64>(sorted + 8 * (j - 1)));
      store<i32>(order + 4 * j, load<i32>(order + 4 * (j - 1)));
    }
    store<f64>(sorted + 8 * j, value);
    store<i32>(order + 4 * j, index);
    moves -= i - j;
  }
  return moves >= 0;
}

/** Sort each row of n values. Returns false if that is better left to NumPy. inpage/sorting.py calls this. */
export function sortRows(values: usize, sorted: usize, order: usize, starts: usize, rows: i32, n: i32): bool {
  for (let row = 0; row < rows; row++, values += 8 * n, sorted += 8 * n, order += 4 * n) {
    if (!(intoBuckets(values, sorted, order, starts, n) && byInsertion(sorted, order, n))) return false;
  }
  return true;
}
