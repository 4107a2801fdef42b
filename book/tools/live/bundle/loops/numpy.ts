// What the loops get from NumPy, and from install.js.

/** NumPy gives a loop three such lists: its arrays' addresses, their sizes, and their steps in bytes. */
export type List = usize;

export function entry(list: List, index: i32): i32 {
  return load<i32>(list + 4 * index);
}

// NumPy's own loops.
export declare function matmul(arrays: List, sizes: List, steps: List, data: usize): void;
export declare function add(arrays: List, sizes: List, steps: List, data: usize): void;
export declare function minimum(arrays: List, sizes: List, steps: List, data: usize): void;
export declare function maximum(arrays: List, sizes: List, steps: List, data: usize): void;

export declare function malloc(bytes: i32): i32;
