"""Give the page's NumPy a default integer of 64 bits, as NumPy has in Jupyter.

NumPy's default integer is as wide as a pointer, and a pointer in WebAssembly has 32
bits. NumPy has no setting for this, so the few instructions that choose the default are
replaced in its compiled module. Indices keep 32 bits inside NumPy, as the C type long.
An index that does not fit becomes the largest one, which is out of bounds.
inpage/integers.py widens the indices that NumPy returns.

bundle.js runs this before pack.py. The offsets belong to one build of NumPy, and
docs/browser.md says how to find them in another.
"""

import hashlib
import zipfile
from pathlib import Path

MODULE = "numpy/_core/_multiarray_umath.cpython-314-wasm32-emscripten.so"
SHA256 = "f149a703f0350ac994e9c1c4526e30ac6f47fa606a90c2f6d3722c055ee7a5fe"

# Instructions, by what they put on the stack.
NPY_LONGLONG = "41 09"  # i32.const 9, in place of NPY_INTP, which is 7
INT64 = "23 b6 01"  # global.get 182: PyArray_Int64DType, in place of PyArray_IntpDType
UINT64 = "23 d2 01"  # global.get 210: PyArray_UInt64DType

# The new bytes at each offset, under the name of the function in NumPy's C source.
CHANGES = {
    # discover_descriptor_from_pylong: np.array([-1]) and np.array([1])
    0x09CC12: NPY_LONGLONG,
    0x09CC36: NPY_LONGLONG,
    # int_default_descriptor: np.where(mask, 1, -1)
    0x09CC56: NPY_LONGLONG,
    # int_common_dtype: 2 * mask
    0x09CC82: INT64,
    # PyArray_ArangeObj: np.arange(True)
    0x0B8D02: NPY_LONGLONG,
    # _convert_from_type: dtype=int
    0x0C2A21: NPY_LONGLONG,
    # The 0 that stands for a Python int while a ufunc picks its loop, where the module
    # makes it and where it is checked: np.power(2, 40) and 2**mask
    0x118068: NPY_LONGLONG,
    0x1AFAC8: NPY_LONGLONG,
    # A shortcut for np.square(3) keeps the int in a C long. Compare its type with 0
    # (i32.const 0) in place of PyLong_Type, so that the shortcut is never taken.
    0x1ABAD8: "41 00",
    # reducelike_promote_and_resolve: sums and products of booleans,
    0x1B5EC8: INT64,
    # of integers of up to 7 bytes (i32.const 7) in place of 3,
    0x1B5ED6: "41 07",
    0x1B5EDB: INT64,
    # and, in place of a table, signed if the type's number is odd (local.get 2,
    # i32.const 1, i32.and, select, and nop to fill).
    0x1B5EEB: f"{INT64} {UINT64} 20 02 41 01 71 1b 01 01 01 01",
    # The table of PyArray_TypestrConvert: "i4" is NPY_INT, so a cast to it still wraps.
    0x258DFC: "05",
}
# npy_lshift and npy_rshift test a count against a mask, in 25 inlined copies. The mask
# becomes i64.const -64 in place of 2**32 - 64: 1 << np.array([2**32])
SHIFT_MASK = bytes.fromhex("42 c0 ff ff ff 0f")
WIDE_SHIFT_MASK = bytes.fromhex("42 c0 ff ff ff 7f")

# A cast to long that gives the nearest value, where NumPy's keeps the low 32 bits. It
# cannot raise an error itself, since NumPy's indexing would carry on with bad pointers.
CLAMPING_CAST = (
    "00"  # no locals but the arguments: context, data, dimensions, strides, unused
    "2001 280200 2100"  # source = data[0]
    "2001 280204 2104"  # target = data[1]
    "2002 280200 2102"  # count = dimensions[0]
    "0340 2002 0440"  # while count:
    "2004 2000 {load} fc02 360000"  # *target = i32.trunc_sat_f64_s(*source)
    "2000 2003 280200 6a 2100"  # source += strides[0]
    "2004 2003 280204 6a 2104"  # target += strides[1]
    "2002 4101 6b 2102"  # count -= 1
    "0c01 0b 0b 4100 0b"  # and after the loop, return 0
)
# Where the four forms of each cast begin, and how to load its source as an f64.
CASTS = {
    0x048FE7: "290000 b9",  # _cast_longlong_to_long: a[np.array([2**32])]
    0x0421DD: "290000 ba",  # _cast_ulonglong_to_long
    0x041AAB: "280000 b8",  # _cast_ulong_to_long
    0x040CA5: "280000 b8",  # _cast_uint_to_long
}
CODE_SIZE = slice(0xBEB1, 0xBEB4)  # the code section's length, seven bits to a byte


def widen(module: bytes) -> bytes:
    if hashlib.sha256(module).hexdigest() != SHA256:
        raise ValueError("widen.py is for another build of NumPy: see docs/browser.md")
    changed = bytearray(module.replace(SHIFT_MASK, WIDE_SHIFT_MASK))
    for offset, instructions in CHANGES.items():
        new = bytes.fromhex(instructions)
        changed[offset : offset + len(new)] = new
    for start, load in CASTS.items():  # from the last, since the new ones are longer
        end = start
        for _ in range(4):
            end += 1 + module[end]  # a function's first byte is its length
        cast = bytes.fromhex(CLAMPING_CAST.format(load=load))
        changed[start:end] = 4 * (bytes([len(cast)]) + cast)
    size = sum((byte & 127) << 7 * i for i, byte in enumerate(module[CODE_SIZE]))
    size += len(changed) - len(module)
    changed[CODE_SIZE] = [size & 127 | 128, size >> 7 & 127 | 128, size >> 14]
    return bytes(changed)


if __name__ == "__main__":
    [wheel] = Path("/work/wheels").glob("numpy-*.whl")
    with zipfile.ZipFile(wheel) as archive:
        files = {name: archive.read(name) for name in archive.namelist()}
    files[MODULE] = widen(files.get(MODULE, b""))
    with zipfile.ZipFile(wheel, "w") as archive:
        for name, content in files.items():
            archive.writestr(name, content)
