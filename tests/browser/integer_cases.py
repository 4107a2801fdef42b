"""Expressions with integers, and what they give. Both Pythons run this file."""

import inspect
import random
import re
import warnings

import numpy as np

SETUP = """
import copy, itertools, math, pickle
import numpy as np
a = np.array([3, 1, 2, 0])
big = np.array([100000, -70000, 2**31 - 1, 2**40 + 1])
far = np.array([2**32 + 1])
mask = np.array([True, False, True, True])
x = np.array([0.5, 2.5, -1.5, 3e10])
m = np.array([[2, 0], [1, 1]])
small = np.array([100, 100, -100, 7], dtype=np.int8)
def changed(array, code):
    exec(code, globals(), {"t": array})
    return array
"""
# This takes longer than most cases, so it runs only for those that draw.
SEEDING = """
rng = np.random.default_rng(1)
legacy.seed(1)
np.random.seed(1)
"""

WRITTEN = """
2 ** np.array([10, 20, 30, 40])
np.prod(np.arange(1, 21))
np.array([100000]) ** 2
np.prod(range(1, 21)), np.prod([10**5, 10**5]), np.dot([10**5], [10**5])
np.power(2, 40), np.square(100000), np.left_shift(1, 40), np.negative(-(2**31))
np.square(a.astype(np.int32)), np.square(100000), np.abs(np.array(-1, "i4")), np.abs(-1)
np.arange(2**31 - 2, 2**31 + 2), np.arange(True), np.r_[1:4] ** 30, np.mgrid[:2, :2]
np.array([2**63]), np.array([2**70]), np.array([-1]), np.array([1, 2**70]).sum()
(2 * mask - 1) << 40, mask << 40, 2**mask, mask * 2**40, np.where(mask, 1, -1)
mask.sum() ** 30, sum(mask) ** 30, mask.cumsum() ** 30, np.True_ + 1
small.prod(), small.cumprod(), small.astype("i4").prod(), small.astype("u1").prod()
small.astype("u4").sum(), small.astype("i2").cumsum(), small.astype("u2").cumprod()
small * 2, np.int32(7) * a.astype(np.int32) ** 30, np.where(mask, np.int32(1), 2)
x.astype(int), x.astype("int"), x.astype(np.int_), x.astype(np.intp), x.view(int)
np.zeros(2, np.uint), np.zeros(2, "uint"), np.zeros(2, np.long), np.int_(2**40)
a.dtype == int, a.argsort().dtype == int, np.dtype(int), np.iinfo(int).max
isinstance(a[0], np.int_), np.issubdtype(a.dtype, int), a.itemsize, a.astype(str)
np.zeros(1, [("count", int)]), np.fromiter(range(3), int), np.loadtxt(["1 2"], int)
changed(np.zeros(2, dtype=int), "t += 2**40; t[0] = np.int64(2**41)")
changed(np.argsort(a), "t *= 2**40"), changed(np.full(2, 1), "t <<= 40")
changed(np.zeros(4, int), "np.add.at(t, a, big)")
np.array(list(itertools.product([-1, 1], repeat=2))) @ [2**31 - 1, 2**31 - 1]
np.linalg.matrix_power([[1, 1], [1, 0]], 80), np.vander([10], 15)
np.polyval([1, 0, 0], 10**5), np.convolve([10**5], [10**5]), np.lcm.reduce(range(1, 31))
np.einsum("i,i", [10**5], [10**5]), np.vectorize(math.factorial)([1, 20])
np.add.reduceat(big, np.flatnonzero(mask)), np.add.reduceat(mask, indices=a[1:3])
np.unique(a, True, True, True), np.unique(m, axis=0, return_inverse=True)
np.unique_all(a), np.histogram(x, 3), np.histogram2d(a, a, 2), np.digitize(a, [1, 2])
np.searchsorted(a, 2, sorter=a.argsort()), np.argpartition(a, a[1:3])[1:3]
np.unravel_index(a, (2, 2)), np.ravel_multi_index(m, (3, 3)), np.indices((2, 2))
np.triu_indices(3), np.ix_(mask, a), np.argwhere(m), np.count_nonzero(m, axis=0)
np.quantile(a, [0.3, 0.6], method="lower"), int(np.median(a)), np.isin(big, big[:2])
np.ma.array(a, mask=~mask).argsort(), np.ma.count(m, 0), np.ma.nonzero(a)
np.strings.str_len(["abc"]), np.char.count(["abb"], "b"), np.strings.find(["ab"], "b")
np.strings.center(["a"], 3), np.strings.replace(["ab"], "b", "cc")
np.strings.slice(["abc"], 1, None), np.strings.multiply(["a"], 2)
np.ldexp(1.0, a * 20).tolist(), np.frexp(x), np.round(big, -2)
np.linspace(0, 2**40, 3, dtype=int)
pickle.loads(pickle.dumps(a.argsort())), copy.deepcopy(np.argmax(a))
rng.integers(0, 2**40, 3), rng.integers(5, size=3), rng.integers(9, size=3, dtype=int)
rng.integers(2), rng.integers(a + 1), rng.integers(9, size=2, dtype=np.int32)
rng.choice(5, 3), rng.choice([-1, 1], 5), rng.choice(4, 3, p=a / 6), rng.choice(5)
rng.choice(2**40, 3), rng.choice(4, 3, replace=False, p=a / 6)
rng.choice(2**40, 9, replace=False), rng.choice(big[3], replace=False), rng.integers(9)
rng.choice(2**31, (2, 2), False, shuffle=False), rng.choice(2**31 - 1, 2, False)
rng.choice(2**32 + 1, 10**5, False)[::9999], rng.choice(2**40, 0, False)
rng.choice(20000, 9000, replace=False).sum(), rng.choice(m, 3, axis=1)
rng.permutation(9), rng.permuted(m, axis=1), changed(np.arange(9), "rng.shuffle(t)")
rng.binomial(2**40, 0.5, 2), rng.binomial(a, 0.5), rng.poisson(1e12, 2)
rng.multinomial(2**40, [0.5, 0.5]), rng.multinomial(a, [0.5, 0.5])
rng.geometric(1e-12, 2), rng.zipf(1.1, 20), rng.hypergeometric(a + 1, 5, 2)
rng.multivariate_hypergeometric(a, 3), rng.negative_binomial(5, 1e-10, 2)
rng.multivariate_hypergeometric(a, 3, method="count"), rng.logseries(0.9, 3)
rng.spawn(1)[0].integers(9, size=3), np.random.default_rng([2**40, 1]).integers(99)
np.random.default_rng(a).integers(99, size=3), np.random.RandomState(a).randint(99)
np.random.randint(0, 9, 4), np.random.randint(2**40), np.random.randint(a + 1)
np.random.randint(9, size=2, dtype=int), np.random.randint(9, size=2, dtype="i4")
np.random.choice(9, 3), np.random.choice([-1, 1], 3), np.random.choice(a=4, p=a / 6)
np.random.choice(9, 3, replace=False), np.random.choice(4, 2, False, a / 6)
np.random.choice(small.astype("i4"), 2), np.random.choice(2**40, 2)
np.random.permutation(9), legacy.permutation(a), changed(a, "np.random.shuffle(t)")
np.random.binomial(a, 0.5), legacy.binomial(n=a, p=0.5), np.random.binomial(10**6, 0.5)
np.random.binomial(10**9, 0.5, 3), np.random.binomial(a[0], 0.5, size=a[:2])
np.random.poisson(3, 2), np.random.geometric(0.1, 2), np.random.logseries(0.9, 2)
np.random.multinomial(9, a / 6, 2), np.random.hypergeometric(a + 1, 5, 2)
np.random.negative_binomial(5, 0.5, 2), np.random.geometric(0.1)
1 << far, far >> far, -far >> far, 1 << far[0], far[0] >> far[0], far << far[0]
np.uint64(1) << far.astype("u8"), far.astype("u8") >> far.astype("u8"), a << -far
np.uint64(2) >> np.uint64(far[0]), np.uint64(2) << np.uint64(far[0]), a << far - 2**32
big.astype(np.int32), big.astype("i4"), big.astype("int32"), np.array(big, np.int32)
big.astype("u8").astype("<i4"), big.astype("u4").astype(np.int32), np.int32(big)
changed(np.zeros(4, np.int32), "t += big; t[:2] = big[2:]"), np.roll(a[:3], far)
np.strings.slice(["abc"], far), np.strings.slice(["abc"], -far, None), a[a.astype("u4")]
np.frexp(x)[1].dtype.type is np.int32, isinstance(a.astype("i4")[0], np.int32)
""".strip().splitlines()

# The page must refuse these, since it cannot give what Jupyter gives.
REFUSED = """
np.random.zipf(1.1, 20)
legacy.tomaxint(3)
np.random.geometric(1e-12, 2)
np.random.geometric(1e-12)
np.random.negative_binomial(5, 1e-10, 2)
np.random.poisson(1e12)
np.random.binomial(2**40, 0.5)
np.random.binomial(big[3:], 0.5)
np.random.multinomial(2**40, [0.5, 0.5])
np.random.hypergeometric(2**40, 2**40, 5)
np.unravel_index(2**33, (2**20, 2**20))
np.ravel_multi_index((2**19, 1), (2**20, 2**20))
changed(np.zeros(2, int), "m.argmax(0, out=t)")
len(range(2**40))
np.arange(99999).take(far, mode="wrap")
np.choose(far, [1, 2, 3], mode="clip")
np.take(np.arange(99999), indices=far[0], mode="wrap")
changed(np.arange(99999), "t.put(far, 9, 'wrap')")
np.ravel_multi_index((far, 1), (3, 3), mode="wrap")
""".strip().splitlines()

# Read modulo 2**32, each of these indices and counts would be small, and give a value.
TOO_LARGE = """
a[far]
a[[2**32 + 1]]
a[-far]
a[far.astype("u8")]
a[np.array([2**32 - 1], "u4")]
a[np.array([2**32 - 1], "I")]
a[np.r_[np.zeros(20000, int), far]]
a[np.r_[far, a, far][::2]]
a[far.astype(">i8")]
m[far, 0]
m[far, far]
m[:, far]
m[np.r_[np.zeros(20000, int), far], 0]
a.flat[far]
changed(a, "t[far] = 9")
changed(m, "t[far, far] = 9")
changed(m, "t[np.r_[np.zeros(20000, int), far], 0] = 9")
changed(a, "t.flat[far] = 9")
changed(a, "t.put(far, 9)")
changed(a, "np.add.at(t, far, 1)")
a.take(far)
np.take_along_axis(a, far, 0)
np.choose(far, [1, 2])
np.delete(a, np.r_[far, far])
np.partition(a, far)
np.searchsorted([1], 1, sorter=far - 1)
np.unravel_index(far, (2, 2))
np.ravel_multi_index((far, far), (2, 2))
np.repeat(np.int16(1), 2**62 + far)
np.repeat([1], (2**62 + far)[0])
np.bincount(2**62 + far)
""".strip().splitlines()

# These touch files or settings, print, or return memory that was never filled in.
# The last two turn infinity into an integer, which depends on the processor.
NOT_CALLED = re.compile(
    r"_|.*(empty|save|load|file|txt|regex|dump|print|show|info|test|memmap|buf"
    r"|seed|state|seterr|set_|setfield|setflags|get_include|iters|reciprocal|negative_bin)"
)
ARGUMENTS = ["3", "a", "mask", "m", "x", "[2, 1]", "3, 2", "a, 2", "2, mask", "a, a"]
ARGUMENTS += ["mask, mask", "m, 1", "small, [1]", "mask, 1, 2", "a, a, a", "m, m, 1"]


def every_function():
    """A call of each of NumPy's functions and array methods with each of ARGUMENTS."""
    owners = {"np": np, "np.linalg": np.linalg, "": np.ndarray}
    owners |= {"rng": np.random.Generator, "legacy": np.random.RandomState}
    for prefix, owner in owners.items():
        for name in dir(owner):
            member = None if NOT_CALLED.match(name) else getattr(owner, name)
            if callable(member) and not inspect.isclass(member):
                for arguments in ARGUMENTS:
                    first, _, rest = arguments.partition(", ")
                    if prefix:
                        yield f"{prefix}.{name}({arguments})"
                    elif first.isalpha():
                        yield f"{first}.{name}({rest})"


LEAVES = [
    *("a", "big", "mask", "small", "2", "-3", "31", "40", "100000", "2**31", "True"),
    *("[7, 50000, 1, 33]", "range(4)", "np.arange(30, 34)", "np.ones(4, int)"),
    *("x.astype(int)", "rng.integers(-9, 99, 4)", "rng.permutation(4)", "np.True_"),
    *("np.random.randint(99, size=4)", "np.int32(5)", "np.uint8(200)", "a[0]"),
]
NAMES = "sum prod cumsum cumprod max square abs argmax count_nonzero flatnonzero sign"
OF_ONE = [
    *(f"np.{name}({{}})" for name in NAMES.split()),
    *("np.argsort({}, kind='stable')", "np.searchsorted([0, 9], {})", "np.array({})"),
    *("np.greater({}, 2)", "np.bincount(np.ravel({}).astype(int) % 4, minlength=4)"),
    *("np.full(4, {})", "sum(np.ravel({}))", "np.array({}).tolist()", "-np.array({})"),
]
OPERATORS = ["+", "-", "*", "*", "**", "//", "%", "&", "|", "^"]
OF_TWO = [
    *(f"(np.array({{}})[()] {operator} {{}})" for operator in OPERATORS),
    *(f"({{}} {operator} np.array({{}})[()])" for operator in OPERATORS),
    *("({} << np.array({})[()] % 70)", "(np.array({})[()] >> np.mod({}, 70))"),
    *(f"np.{name}({{}}, {{}})" for name in ("multiply", "power", "dot", "lcm")),
    *("np.where(mask, {}, {})", "np.append({}, {})", "np.kron({}, {})[:4]"),
]


def random_expressions(count, seed):
    chance = random.Random(seed)

    def expression(depth):
        if depth == 0:
            return f"({chance.choice(LEAVES)})"
        form = chance.choice(chance.choice([OF_ONE, OF_TWO]))
        parts = [expression(chance.randrange(depth)) for _ in range(form.count("{}"))]
        return form.format(*parts)

    return [expression(4) for _ in range(count)]


def describe(value):
    """Integers exactly, with their type. NumPy's floats differ between platforms."""
    if isinstance(value, tuple | list):
        return [describe(item) for item in value]
    if isinstance(value, np.ndarray | np.generic) and value.dtype.kind in "fc":
        return "floats"
    return re.sub(r"0x[0-9a-fA-F]+", "", repr(value))


def outcomes(expressions):
    """For each, ["value", description] or ["error", name], from the same start."""
    setup, seeding = (compile(code, "setup", "exec") for code in (SETUP, SEEDING))
    legacy = np.random.RandomState()  # seeding one is far quicker than making one
    for expression in expressions:
        exec(setup, names := {"legacy": legacy})
        if re.search("rng|legacy|random", expression):
            exec(seeding, names)
        try:
            with warnings.catch_warnings(action="ignore"):
                value = eval(expression, names)
        except Exception as error:
            yield ["error", f"{type(error).__name__}: {error}"]
        else:
            yield ["value", describe(value)]
