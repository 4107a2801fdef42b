"""The geometry of paths. Arguments are in the order of the compiled module's."""

from collections.abc import Sequence
from typing import Any, NoReturn

import numpy as np

from . import _outline
from ._outline import CLOSE, POINTS, STOP, Step, polylines
from ._outline import affine_transform as affine_transform
from ._unavailable import unavailable


def _prepared(
    path: Any, trans: Any, clip: Any, simplify: bool | None, sketch: Any
) -> list[Step]:
    if sketch is not None and sketch[0]:
        raise unavailable("draw sketched lines, as in the xkcd style")
    simplify = path.should_simplify if simplify is None else simplify
    steps = _outline.steps(path, trans, simplify)
    if clip is None:
        return steps
    left, bottom, right, top = np.ravel(clip).tolist()
    return list(_outline.clipped(steps, (left - 1, bottom - 1, right + 1, top + 1)))


def convert_to_string(
    path: Any,
    trans: Any,
    clip: Any,
    simplify: bool | None,
    sketch: Any,
    precision: int,
    codes: Sequence[bytes],
    postfix: bool,
) -> bytes:
    """SVG's path data. Only the PDF and PostScript backends ask for `postfix`."""
    number = b" %%.%df" % min(precision, 3)
    forms = {
        code: name + number * 2 * POINTS[code] for code, name in zip(POINTS, codes)
    }
    return b"\n".join(
        codes[-1] if code == CLOSE else forms[code] % tuple(xy)
        for code, xy in _prepared(path, trans, clip, simplify, sketch)
    )


def cleanup_path(
    path: Any,
    trans: Any,
    remove_nans: bool,
    clip: Any,
    snap: bool | None,
    stroke_width: float,
    simplify: bool | None,
    curves: bool,
    sketch: Any,
) -> tuple[Any, Any]:
    """Points that are not finite always go. Only pixel backends ask for `snap`."""
    steps = _prepared(path, trans, clip, simplify, sketch)
    steps = steps if curves else list(_outline.flattened(steps))
    flat = [value for _, xy in steps for value in xy] + [0.0, 0.0]
    codes = [code for code, _ in steps for _ in range(POINTS[code])] + [STOP]
    return np.reshape(flat, (-1, 2)), np.array(codes, np.uint8)


def convert_path_to_polygons(
    path: Any, trans: Any, width: float, height: float, closed_only: bool
) -> list[Any]:
    parts = polylines(path, trans)
    return [_closed(p) for p in parts if len(p) > 2] if closed_only else parts


def _closed(points: Any) -> Any:
    return points if (points[0] == points[-1]).all() else np.vstack([points, points[0]])


def get_path_collection_extents(
    master: Any, paths: Sequence[Any], transforms: Any, offsets: Any, offset_trans: Any
) -> tuple[Any, Any]:
    """The bounds of all points, and the least positive x and y."""
    transforms = transforms if np.size(transforms) else [master]
    shifts = np.zeros((1, 2))
    if np.size(offsets):
        shifts = affine_transform(offsets, offset_trans)
    count = max(len(paths), len(shifts))
    shifts = np.resize(shifts, (count, 2))
    period = min(count, int(np.lcm(len(paths), len(transforms))))
    found = [np.empty((0, 2))]
    for i in range(period):
        path = paths[i % len(paths)]
        points = path.vertices
        if path.codes is not None:
            points = points[(path.codes != CLOSE) & (path.codes != STOP)]
        matrix = transforms[i % len(transforms)]
        moved = affine_transform(points, matrix) + shifts[i::period, None]
        found.append(moved.reshape(-1, 2))
    points = np.concatenate(found)
    points = points[np.isfinite(points).all(axis=1)]
    low, high = points.min(0, initial=np.inf), points.max(0, initial=-np.inf)
    return np.array([low, high]), points.min(0, initial=np.inf, where=points > 0)


def points_in_path(points: Any, radius: float, path: Any, trans: Any) -> Any:
    """Whether each point is inside any part of the path, by the even-odd rule."""
    x, y = np.asarray(points, float).T[:, :, None]
    inside = np.zeros(len(x), bool)
    for part in polylines(path, trans) if len(path.vertices) > 2 else []:
        (x0, y0), (x1, y1) = part.T, np.roll(part, -1, axis=0).T
        dx, dy = x1 - x0, y1 - y0
        right = ((y1 - y) * -dx >= (x1 - x) * -dy) == (y1 >= y)
        here = (((y0 >= y) != (y1 >= y)) & right).sum(axis=1) % 2 == 1
        if radius:  # widens an anticlockwise part, and narrows a clockwise one
            lengths = np.maximum(dx**2 + dy**2, 1e-300)
            t = np.clip(((x - x0) * dx + (y - y0) * dy) / lengths, 0, 1)
            distance = np.hypot(x0 + t * dx - x, y0 + t * dy - y).min(axis=1)
            near = distance < abs(radius) / 2
            widens = radius * (x0 * y1 - x1 * y0).sum() >= 0
            here = here | near if widens else here & ~near
        inside |= here
    return inside


def point_in_path(x: float, y: float, radius: float, path: Any, trans: Any) -> bool:
    return bool(points_in_path([[x, y]], radius, path, trans)[0])


def path_in_path(*_: object) -> NoReturn:
    """Only methods of Path that draw nothing call this and the two below."""
    raise unavailable("compare two paths, or cut one at a box")


path_intersects_path = clip_path_to_rect = path_in_path


def path_intersects_rectangle(
    path: Any, x1: float, y1: float, x2: float, y2: float, filled: bool = False
) -> bool:
    if not len(path.vertices):
        return False
    centre, size = np.array([x1 + x2, y1 + y2]) / 2, np.abs([x2 - x1, y2 - y1])
    if (2 * np.abs(path.vertices[0] - centre) <= size).all():
        return True
    points = np.concatenate([np.empty((0, 2)), *polylines(path)])
    a, b = points[:-1], points[1:]  # like the compiled module, this joins the parts
    span, to_centre = b - a, centre - a
    near = (np.abs(a + b - 2 * centre) < np.abs(span) + size).all(axis=1)
    if near.any():  # then no axis but the segment's normal can separate the two
        offset = to_centre[:, 0] * span[:, 1] - to_centre[:, 1] * span[:, 0]
        if (near & (2 * np.abs(offset) < np.abs(span) @ size[::-1])).any():
            return True
    return filled and point_in_path(centre[0], centre[1], 0, path, None)


def count_bboxes_overlapping_bbox(bbox: Any, bboxes: Any) -> int:
    low, high = np.sort(np.asarray(bbox), axis=0)
    others = np.sort(np.reshape(bboxes, (-1, 2, 2)), axis=1)
    apart = (others[:, 1] <= low) | (others[:, 0] >= high)
    return int((~apart.any(axis=1)).sum())


def is_sorted_and_has_non_nan(array: Any) -> bool:
    values = np.asarray(array, float)
    values = values[~np.isnan(values)]
    return bool(len(values) and (values[1:] >= values[:-1]).all())
