"""Set luck beside arch's SPA and StepM: `python -m benchmarks.luck`.

Counts false alarms and power at the 5% level on made-up returns, and times each
method with its defaults. The slower rivals see only the first tables of each kind.
"""

import time
from collections.abc import Callable

import numpy as np
from arch.bootstrap import SPA, StepM
from scipy import signal, stats
from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

from radlib import luck
from radlib.inputs.arrays import Floats

Rng = np.random.Generator
DAYS, STRATEGIES, WARM_UP = 500, 20, 100
LONG = (WARM_UP + DAYS, STRATEGIES)
TABLES, SHARED = 2000, 200
MOST_ALARMS, LEAST_POWER, LEAST_SPEED_UP = 0.065, 0.62, 5
# Here one table in eight has a column with no large loss. Only arch sets the standard.
TOO_SHORT = "five losses expected"


def selling_options(rng: Rng, days: int = 50) -> Floats:
    """Small gains, and a large loss on one day in so many. The mean is 0."""
    return rng.normal(0.2, 0.5, LONG) - 0.2 * days * (rng.random(LONG) < 1 / days)


def garch(rng: Rng) -> Floats:
    """Returns whose variance rises after a large move."""
    returns, variance = rng.normal(size=LONG), np.ones(STRATEGIES)
    for day in returns:
        day *= np.sqrt(variance)
        variance = 0.05 + 0.1 * day**2 + 0.85 * variance
    return returns


def smoothed(shocks: Floats, memory: float) -> Floats:
    """Each day's shock, plus `memory` times the return of the day before."""
    return np.asarray(signal.lfilter([1], [1, -memory], shocks, axis=0))


def skilled(rng: Rng, count: int) -> Floats:
    """Normal returns. The first `count` columns have a mean of 0.15 deviations."""
    return rng.normal(size=LONG) + 0.15 * (np.arange(STRATEGIES) < count)


# How to draw each kind of table, and how many of its first columns have skill.
CASES: dict[str, tuple[Callable[[Rng], Floats], int]] = {
    "normal": (lambda rng: rng.normal(size=LONG), 0),
    "selling options": (selling_options, 0),
    "GARCH": (garch, 0),
    "autocorrelation 0.2": (lambda rng: smoothed(rng.normal(size=LONG), 0.2), 0),
    "smoothed and skewed": (lambda rng: smoothed(selling_options(rng), 0.5), 0),
    "the same, 120 rows": (
        lambda rng: smoothed(1 - rng.exponential(size=(WARM_UP + 120, 8)), 0.5),
        0,
    ),
    "slow drift in noise": (
        lambda rng: rng.normal(size=LONG) + smoothed(rng.normal(size=LONG), 0.9) / 7,
        0,
    ),
    TOO_SHORT: (lambda rng: selling_options(rng, 100), 0),
    "one with skill": (lambda rng: skilled(rng, 1), 1),
    "five with skill": (lambda rng: skilled(rng, 5), 5),
}


def spa(returns: Floats, rng: Rng) -> list[int]:
    """The columns that arch's SPA finds better than 0. It takes losses."""
    test = SPA(np.zeros(len(returns)), -returns, seed=rng)
    test.compute()
    return [int(column) for column in test.better_models(0.05)]


def step_m(returns: Floats, rng: Rng) -> list[int]:
    """The columns that arch's StepM finds better than 0."""
    test = StepM(np.zeros(len(returns)), -returns, seed=rng)
    test.compute()
    return list(np.array(test.superior_models, dtype=int))


def ours(returns: Floats, rng: Rng) -> list[int]:
    return list(np.array(luck(returns, rng=rng).winners, dtype=int))


def flips(returns: Floats, rng: Rng) -> list[int]:
    result = luck(returns, method="flip", block=1, rng=rng)
    return list(np.array(result.winners, dtype=int))


# Each method, and the number of tables that it sees.
METHODS = {
    "luck": (ours, TABLES),
    "flip": (flips, SHARED),
    "SPA": (spa, SHARED),
    "StepM": (step_m, SHARED),
}


def run(case: str, seconds: dict[str, float]) -> dict[str, Floats]:
    """For each method and table: was there a false winner, and what share was found?"""
    draw, skill = CASES[case]
    results = {}
    for name, (method, tables) in METHODS.items():
        data, rng = np.random.default_rng(0).spawn(2)
        outcomes = []
        for _ in range(tables):
            returns, start = draw(data)[WARM_UP:], time.process_time()
            found = np.array(method(returns, rng))
            seconds[name] += (time.process_time() - start) / (tables * len(CASES))
            outcomes.append([any(found >= skill), sum(found < skill) / max(1, skill)])
        results[name] = np.array(outcomes, dtype=np.float64).T
    return results


def more_lenient(mine: Floats, theirs: Floats) -> bool:
    """Whether `mine` has more false alarms than chance explains, by the sign test."""
    extra, differing = int((mine > theirs).sum()), int((mine != theirs).sum())
    return bool(stats.binom.sf(extra - 1, differing, 0.5) < 0.01)


def show(label: str, cells: list[str]) -> None:
    print(f"{label:36}" + "".join(f"{cell:>8}" for cell in cells), flush=True)


def main() -> None:
    seconds, missed = dict.fromkeys(METHODS, 0.0), []
    show("", ["luck", *METHODS])
    show("tables", [str(TABLES)] + [str(SHARED)] * len(METHODS))
    for case, (_, skill) in CASES.items():
        mine, flip, *rivals = run(case, seconds).values()
        columns = [mine, mine[:, :SHARED], flip, *rivals]
        show(f"{case}: false alarms", [f"{c[0].mean():.1%}" for c in columns])
        if skill:
            show(f"{case}: found", [f"{c[1].mean():.1%}" for c in columns])
        lenient = mine[0].mean() > MOST_ALARMS and case != TOO_SHORT
        if lenient or (skill and mine[1].mean() < LEAST_POWER):
            missed.append(case)
        if any(more_lenient(mine[0, :SHARED], rival[0]) for rival in rivals):
            missed.append(f"{case}, beside arch")
    times = ", ".join(f"{name} {1000 * taken:.0f}" for name, taken in seconds.items())
    print(f"Processor time for a table, in ms: {times}.")
    print("luck and flip make 10,000 draws by default, and arch 1000.")
    if LEAST_SPEED_UP * seconds["luck"] > min(seconds["SPA"], seconds["StepM"]):
        missed.append("speed")
    if missed:
        raise SystemExit(f"Missed: {'; '.join(missed)}")


if __name__ == "__main__":
    with threadpool_limits(1):  # idle threads would count as processor time
        main()
