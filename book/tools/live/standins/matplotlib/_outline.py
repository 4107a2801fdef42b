"""Turn a matplotlib path into steps, and cut, thin or flatten them."""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np

STOP, MOVE, LINE, QUADRATIC, CUBIC, CLOSE = 0, 1, 2, 3, 4, 79
POINTS = {MOVE: 1, LINE: 1, QUADRATIC: 2, CUBIC: 3, CLOSE: 1}
COLUMN = 0.1  # a long line keeps four points in each column of this width
LONG = 2000  # points
PIECES = 16  # straight pieces in place of a curve

#: A code, and the coordinates x, y, x, y, ... of its points.
Step = tuple[int, list[float]]
Rectangle = tuple[float, float, float, float]


def affine_transform(points: Any, trans: Any) -> Any:
    points = np.asarray(points, float)
    if points.ndim not in (1, 2) or points.shape[-1] != 2:
        raise ValueError(f"vertices must have shape (N, 2), not {points.shape}")
    if trans is None:
        return points.copy()
    matrix = np.asarray(trans, float)
    with np.errstate(invalid="ignore", over="ignore"):
        across = points[..., :1] * matrix[:2, 0]
        return across + points[..., 1:] * matrix[:2, 1] + matrix[:2, 2]


def steps(path: Any, trans: Any = None, simplify: bool = False) -> list[Step]:
    """The path's steps. A point that is not finite leaves a gap."""
    points = affine_transform(path.vertices, trans)
    if path.codes is None and simplify and len(points) > LONG:
        points = _thinned(points)
    flat = points.ravel().tolist()
    codes = [MOVE] + [LINE] * len(points) if path.codes is None else path.codes.tolist()
    found, at = [], 0
    while at < len(points) and (code := codes[at]) != STOP:
        end = at + POINTS[code]
        found.append((code, flat[2 * at : 2 * end]))
        at = end
    return found if math.isfinite(sum(flat)) else list(_finite(found))


def _thinned(points: Any) -> Any:
    """Of each run of points in one column, keep the ends, the top and the bottom."""
    column = np.where(np.isfinite(points).all(axis=1), points[:, 0] / COLUMN, np.nan)
    column = np.floor(column)
    begins = np.append(True, column[1:] != column[:-1])
    starts, run, y = np.flatnonzero(begins), np.cumsum(begins) - 1, points[:, 1]
    keep = begins | np.append(begins[1:], True)
    for extreme in (np.minimum, np.maximum):
        hits = np.flatnonzero(y == extreme.reduceat(y, starts)[run])
        keep[hits[np.unique(run[hits], return_index=True)[1]]] = True
    return points[keep]


def _finite(given: list[Step]) -> Iterator[Step]:
    start: list[float] = []
    joined = broken = False
    for code, xy in given:
        if code == MOVE:
            start, broken = xy, False
        if code == CLOSE:
            if joined and not broken:
                yield code, start
            elif joined and math.isfinite(sum(start)):
                yield LINE, start
        elif math.isfinite(sum(xy)):
            yield (code, xy) if joined else (MOVE, xy[-2:])
            joined = True
        else:
            joined, broken = False, True


def clipped(given: list[Step], box: Rectangle) -> Iterator[Step]:
    """Cut straight lines at the box. Browsers misdraw lines that end far away."""
    left, bottom, right, top = box
    start = here = pen = [math.nan, math.nan]
    whole = True
    for code, xy in given:
        end = start if code == CLOSE else xy[-2:]
        inside = left <= end[0] <= right and bottom <= end[1] <= top
        if code == MOVE:
            start, whole = end, inside
            if inside:
                pen = end
                yield code, xy
        elif code in (QUADRATIC, CUBIC) or (whole and inside):
            if pen != here:
                yield MOVE, here
            pen = end
            yield code, xy
        else:
            whole = False
            if part := _part_inside(here, end, box):
                if part[0] != pen:
                    yield MOVE, part[0]
                pen = part[1]
                yield LINE, pen
        here = end


def _part_inside(a: list[float], b: list[float], box: Rectangle) -> list[list[float]]:
    ends = [a, b]
    for k, limit, sign in zip((0, 1, 0, 1), box, (-1, -1, 1, 1)):
        outside = [sign * (end[k] - limit) > 0 for end in ends]
        if all(outside):
            return []
        if any(outside):
            gone = outside.index(True)
            ends[gone] = _crossing(ends[1 - gone], ends[gone], k, limit)
    return ends


def _crossing(a: list[float], b: list[float], k: int, limit: float) -> list[float]:
    """The point of the line through a and b whose coordinate k equals `limit`."""
    other = a[1 - k] + (b[1 - k] - a[1 - k]) * ((limit - a[k]) / (b[k] - a[k]))
    return [other, limit] if k else [limit, other]


def flattened(given: list[Step]) -> Iterator[Step]:
    here = [0.0, 0.0]
    for code, xy in given:
        if code in (QUADRATIC, CUBIC):
            t = np.linspace(0, 1, PIECES + 1)[1:, None, None]
            points = np.reshape(here + xy, (1, -1, 2))
            while points.shape[1] > 1:  # de Casteljau's algorithm
                points = (1 - t) * points[:, :-1] + t * points[:, 1:]
            yield from ((LINE, point) for point in points[:, 0].tolist())
        else:
            yield code, xy
        here = xy[-2:]


def polylines(path: Any, trans: Any = None) -> list[Any]:
    """An array of points for each connected part. A closed part repeats its start."""
    if path.codes is None and np.isfinite(path.vertices).all():
        return [affine_transform(path.vertices, trans)] if len(path.vertices) else []
    parts: list[list[list[float]]] = []
    for code, xy in flattened(steps(path, trans)):
        if code == MOVE or not parts:
            parts.append([xy])
        elif code != CLOSE:
            parts[-1].append(xy)
        elif parts[-1][-1] != parts[-1][0]:
            parts[-1].append(parts[-1][0])
    return [np.array(part) for part in parts]
