"""The figures to touch, opened from a file and driven by mouse, finger and keys."""

import re

import numpy as np
import pytest
from playwright.sync_api import expect

import radlib as rl
from radlib import touch

from .audit import accessibility
from .visits import DESKTOP, HANDS, PHONE, press

BEAT, CONVERGE, GHOST = (
    touch.beat_the_stump,
    touch.watch_it_converge,
    touch.ghost_sample,
)


@pytest.fixture
def show(load, tmp_path, monkeypatch):
    """Open a page of figures. A script error or an outside request fails the test."""
    monkeypatch.setenv("RADLIB_STATIC", "1")

    def open_page(*figures, hand="mouse", reuse=True, **options):
        path = tmp_path / "page.html"
        path.write_text(
            '<!doctype html><meta charset="utf-8">'
            '<meta name="viewport" content="width=device-width">'
            "<style>body { margin: 16px 16px 100vh }"
            "[data-theme=dark] body { background: #14181e; color: #ced6dd }</style>"
            f"<article>{''.join(make()._repr_html_() for make in figures)}</article>",
            encoding="utf-8",
        )
        screen = PHONE if hand == "finger" else DESKTOP
        return load(path.as_uri(), screen | options, reuse)

    return open_page


def button(page, name):
    return page.get_by_role("button", name=name)


def number(text):
    return float(text.replace("−", "-").strip(" ★"))


def readout(page, name):
    return number(page.locator(f'[data-readout="{name}"]').inner_text())


def names(page, pattern):
    """The numbers that a screen reader finds in the points' names."""
    labels = page.locator("svg [role=button]").evaluate_all(
        "nodes => nodes.map(node => node.getAttribute('aria-label'))"
    )
    return np.array([[*map(number, re.search(pattern, s).groups())] for s in labels])


def board(page):
    table = names(page, r"\((\S+), (\S+)\), label (.1)")
    return table[:, :2], table[:, 2]


def centre(target):
    box = target.bounding_box()
    return np.array([box["x"] + box["width"] / 2, box["y"] + box["height"] / 2])


def drag(page, start, end, hand):
    if hand == "mouse":
        page.mouse.move(*start)
        page.mouse.down()
        page.mouse.move(*end, steps=4)
        page.mouse.up()
        return
    send = page.context.new_cdp_session(page).send
    for k, (x, y) in enumerate(np.linspace(start, end, 6)):
        kind = "touchMove" if k else "touchStart"
        points = [{"x": x, "y": y}]
        send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": points})
    send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})


@pytest.mark.parametrize("hand", HANDS)
def test_the_boundary_moves_and_scores_as_in_radlib(show, hand):
    page = show(BEAT, hand=hand)
    grip = page.get_by_role("slider")
    x, y = board(page)
    for feature, polarity, goal in [(0, 1, 3), (1, -1, 15)]:
        if hand == "keyboard":
            for key in ["Home"] + ["ArrowRight"] * goal:
                grip.press(key)
        else:
            either_side = [
                np.argmin(abs(x[:, feature] - goal - s)) for s in (-0.5, 0.5)
            ]
            end = sum(centre(page.locator(".t-point").nth(i)) for i in either_side) / 2
            drag(page, centre(page.locator(".t-knob")), end, hand)
        expect(grip).to_have_attribute("aria-valuenow", str(goal))
        stump = rl.Stump(feature, goal, polarity)
        assert readout(page, "your score") == pytest.approx(np.mean(y * stump(x)))
        assert page.locator(".t-miss").count() == np.sum(y != stump(x))
        assert page.evaluate("scrollY") == 0
        press(button(page, "Turn the line"), hand)
        press(button(page, "Swap sides"), hand)


@pytest.mark.parametrize("hand", ["mouse", "finger"])
@pytest.mark.parametrize("level", [False, True])
def test_a_drag_may_start_on_a_point_beside_the_line(show, hand, level):
    page = show(BEAT, hand=hand)
    if level:
        press(button(page, "Turn the line"), hand)
    x, y = board(page)
    start = centre(page.locator(".t-point").nth(np.argmax(x[:, int(level)] == 10.5)))
    drag(page, start, start + ([0, -80] if level else [80, 0]), hand)
    threshold = float(page.get_by_role("slider").get_attribute("aria-valuenow"))
    assert threshold > 15
    assert page.locator(".t-tried").count() >= round(threshold) - 9
    assert (board(page)[1] == y).all()
    assert page.evaluate("scrollY") == 0


@pytest.mark.parametrize(
    ("level", "place"), [(False, ".t-side"), (False, ".t-cut"), (True, ".t-side")]
)
def test_a_finger_scrolls_the_page_unless_it_holds_a_level_line(show, level, place):
    page = show(BEAT, hand="finger")
    if level:
        button(page, "Turn the line").tap()
    start = centre(page.locator(place).first)
    drag(page, start, start - [10, 150], "finger")
    page.wait_for_function("scrollY > 0")
    expect(page.get_by_role("slider")).to_have_attribute("aria-valuenow", "10")


@pytest.mark.parametrize("hand", HANDS)
def test_the_best_stump_follows_a_flipped_label(show, hand):
    page = show(BEAT, hand=hand)
    expect(page.locator('[data-readout="best stump"] .t-answer')).to_be_hidden()
    press(button(page, "Reveal the best"), hand)
    x, y = board(page)
    lines = set()
    for i in [3, 5, 8, 10, 12]:
        press(page.locator(".t-point").nth(i), hand)
        y[i] *= -1
        assert (board(page)[1] == y).all()
        assert readout(page, "best stump") == rl.Stumps().sup(x, y)
        lines.add(page.locator(".t-best").evaluate("line => line.outerHTML"))
    assert len(lines) > 1
    expect(page.get_by_role("status")).to_contain_text("The best is")


def test_tab_and_arrow_keys_reach_every_point(show):
    page = show(BEAT)
    before = board(page)[1]
    for key in ["Tab", "Tab"] + ["Space", "ArrowRight"] * 20 + ["Tab"]:
        page.keyboard.press(key)
    assert (board(page)[1] == -before).all()
    expect(button(page, "Turn the line")).to_be_focused()


def draws(page):
    return int(re.search(r"Draw (\d+)", page.locator("svg").first.text_content())[1])


@pytest.mark.parametrize("hand", HANDS)
def test_play_pause_and_sliders(show, hand):
    page = show(CONVERGE, hand=hand, reuse=False)  # a tab keeps its false clock
    page.clock.install()
    press(button(page, "Play"), hand)
    page.clock.run_for(2000)
    press(button(page, "Pause"), hand)
    paused = draws(page)
    page.clock.run_for(2000)
    assert 3 < draws(page) == paused < 1000
    sliders = page.get_by_role("slider").all()
    for slider in sliders:
        if hand == "keyboard":
            slider.press("ArrowRight")
        else:
            press(slider, hand)
    n, d = (int(slider.input_value()) for slider in sliders)
    assert n > 100 and d > 2 and draws(page) == 1
    assert readout(page, "exact") == round(rl.stump_complexity(n, d), 3)
    assert readout(page, "bound") == round(rl.bounds.stumps(n, d), 3)


def choose(page, **sizes):
    for key, value in sizes.items():
        box = page.get_by_role("spinbutton", name=re.compile(f" {key}$"))
        box.fill(str(value))
        box.press("Enter")


def test_a_typed_size_is_kept_in_range(show):
    page = show(CONVERGE)
    for typed, n in [(400, 400), ("", 400), (5000, 1000), (-3, 1), (36.8, 37)]:
        choose(page, n=typed)
        for control in page.get_by_label("points n").all():
            expect(control).to_have_value(str(n))
        assert readout(page, "exact") == round(rl.stump_complexity(n, 2), 3)


def test_the_histograms_axis_holds_still_from_100_points_up(show):
    page = show(CONVERGE)
    line = page.locator(".t-rule.t-exact").first
    places, values = [], []
    for n, d in [(100, 2), (400, 2), (100, 100), (1000, 1)]:
        choose(page, n=n, d=d)
        places.append(float(line.get_attribute("x1")))
        values.append(rl.stump_complexity(n, d))
    assert np.corrcoef(places, values)[0, 1] == pytest.approx(1)


@pytest.mark.parametrize(("n", "d"), [(1, 1), (2, 100), (7, 1), (100, 2), (1000, 100)])
def test_the_mean_settles_and_reduced_motion_skips_the_film(show, n, d):
    page = show(CONVERGE, reduced_motion="reduce")
    choose(page, n=n, d=d)
    button(page, "Play").click()
    assert draws(page) in (1, 1000)
    page.get_by_text("Draw 1000,").wait_for()
    # One draw's standard deviation is at most 1/√n, and the readout is rounded.
    error = 4 / np.sqrt(1000 * n) + 0.0005
    assert readout(page, "mean") == pytest.approx(rl.stump_complexity(n, d), abs=error)
    assert "NaN" not in page.locator(".touch-stage").inner_html()


@pytest.mark.parametrize("hand", HANDS)
def test_a_swap_flips_a_sign_and_changes_the_gap(show, hand):
    page = show(GHOST, hand=hand)
    pattern = r"sample (\S+) with label (.1), ghost (\S+) with label (.1)"
    pairs = names(page, pattern)
    gaps = set()
    for i in range(6):
        row = button(page, f"Swap pair {i + 1}:")
        press(row, hand)
        expect(row).to_have_attribute("aria-pressed", "true")
        expect(row).to_have_text("−1")
        pairs[i] = pairs[i, [2, 3, 0, 1]]
        assert (names(page, pattern) == pairs).all()
        x, y, ghost_x, ghost_y = pairs.T
        gap = rl.Stumps().sup(np.r_[x, ghost_x], np.r_[y, -ghost_y])
        errors = readout(page, "error on S′") - readout(page, "error on S")
        assert readout(page, "worst gap") == gap == pytest.approx(errors)
        gaps.add(gap)
    assert len(gaps) > 1


def test_only_peeking_moves_the_histogram(show):
    page = show(GHOST)

    def shares():
        outline = page.locator(".t-rule.t-plus").first.get_attribute("d")
        heights = 304 - np.array(re.findall(r" ([\d.]+)", outline), float)[::2]
        return heights / heights.sum()

    before, gap = shares(), readout(page, "worst gap")
    button(page, "Peek, then swap").click()
    assert (shares() - before) @ np.linspace(0, 1, 11) > 0.2
    assert readout(page, "worst gap") > gap
    for _ in range(2):  # the same swaps again, but now fixed for every experiment
        button(page, "Swap pair 1:").click()
    assert 0 < abs(shares() - before).max() < 4 / np.sqrt(5000)


@pytest.mark.parametrize("hand", ["mouse", "finger"])
def test_figures_share_no_state_and_never_jump(show, hand):
    page = show(BEAT, CONVERGE, GHOST, BEAT, CONVERGE, GHOST, hand=hand)
    stages = page.locator(".touch-stage")

    def look():
        return stages.evaluate_all("all => all.map(s => [s.outerHTML, s.offsetHeight])")

    for i in range(3):
        before = look()
        for control in stages.nth(i).locator("button").all():
            press(control, hand)
            assert [height for _, height in look()] == [height for _, height in before]
        assert [a != b for a, b in zip(before, look())] == [k == i for k in range(6)]
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")


def test_axe_finds_nothing_in_light_or_dark(show):
    page = show(BEAT, CONVERGE, GHOST)
    assert accessibility(page) == []
    page.evaluate("document.documentElement.dataset.theme = 'dark'")
    assert accessibility(page) == []


def test_print_hides_the_controls_and_shows_the_answers(show):
    page = show(BEAT, CONVERGE, GHOST, reuse=False)
    page.emulate_media(media="print")
    expect(page.locator("button:visible, input:visible")).to_have_count(0)
    expect(page.locator('[data-readout="best stump"] .t-answer')).to_be_visible()
    expect(page.get_by_text("Draw 1000,")).to_be_visible()
    assert readout(page, "your score") == readout(page, "best stump")
    expect(page.locator('[data-readout="swaps"]')).to_have_text("5 of 10")


def test_printing_leaves_the_readers_game_as_it_was(show):
    page = show(BEAT, GHOST)
    page.get_by_role("slider").press("ArrowLeft")
    shown = page.locator("article").aria_snapshot()
    page.pdf()
    expect(page.locator('[data-readout="swaps"]')).to_have_text("0 of 10")
    assert page.locator("article").aria_snapshot() == shown


@pytest.mark.parametrize("make", [BEAT, CONVERGE, GHOST])
def test_in_jupyter_it_is_a_widget_with_steady_text(make, monkeypatch):
    monkeypatch.delenv("RADLIB_STATIC", raising=False)
    first, second = (make()._repr_mimebundle_()[0] for _ in range(2))
    assert first["text/plain"] == second["text/plain"]
    view = "application/vnd.jupyter.widget-view+json"
    assert first[view]["model_id"] != second[view]["model_id"]
