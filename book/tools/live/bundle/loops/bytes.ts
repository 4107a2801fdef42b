// Three functions of int8, sixteen values at a time, since radlib's stumps do little else.
import * as numpy from "./numpy";
import { List, entry } from "./numpy";

enum Operation { Add, Minimum, Maximum }

@inline
function apply(operation: Operation, x: v128, y: v128): v128 {
  if (operation == Operation.Add) return i8x16.add(x, y);
  return operation == Operation.Minimum ? i8x16.min_s(x, y) : i8x16.max_s(x, y);
}

/** Returns false, having done nothing, if an array has gaps or a result is needed for the next ones. */
@inline
function inVectors(operation: Operation, arrays: List, sizes: List, steps: List): bool {
  const a = entry(arrays, 0), b = entry(arrays, 1), out = entry(arrays, 2), n = entry(sizes, 0);
  if (entry(steps, 0) != 1 || entry(steps, 1) != 1 || entry(steps, 2) != 1) return false;
  if ((a != out && abs(a - out) < 16) || (b != out && abs(b - out) < 16)) return false;
  let i = 0;
  for (; i + 16 <= n; i += 16) v128.store(out + i, apply(operation, v128.load(a + i), v128.load(b + i)));
  for (; i < n; i++) v128.store8_lane(out + i, apply(operation, v128.load8_splat(a + i), v128.load8_splat(b + i)), 0);
  return true;
}

export function add(arrays: List, sizes: List, steps: List, data: usize): void {
  if (!inVectors(Operation.Add, arrays, sizes, steps)) numpy.add(arrays, sizes, steps, data);
}

export function minimum(arrays: List, sizes: List, steps: List, data: usize): void {
  if (!inVectors(Operation.Minimum, arrays, sizes, steps)) numpy.minimum(arrays, sizes, steps, data);
}

export function maximum(arrays: List, sizes: List, steps: List, data: usize): void {
  if (!inVectors(Operation.Maximum, arrays, sizes, steps)) numpy.maximum(arrays, sizes, steps, data);
}
