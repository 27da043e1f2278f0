"""Whole games on the page, in a real browser."""

import os
import random
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import sync_playwright

from pygames import chopsticks
from pygames.chopsticks import Rules, Value

pytestmark = pytest.mark.browser


@pytest.fixture(scope="module")
def browser():
    names = (os.environ.get("CHROMIUM", "chromium"), "chromium-browser", "google-chrome")
    path = next(filter(None, map(shutil.which, names)), None)
    if path is None:
        give_up = pytest.fail if os.environ.get("CI") else pytest.skip
        give_up("the page tests need Chromium: put it on PATH, or name it in CHROMIUM")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=path)


@pytest.fixture
def open_page(browser):
    context = browser.new_context(
        viewport={"width": 360, "height": 640}, has_touch=True, offline=True
    )
    problems = []

    def open_page(rules):
        Path("game.html").write_text(chopsticks.page(rules), "utf-8")
        page = context.new_page()
        page.on("pageerror", lambda error: problems.append(error))
        page.on(
            "request", lambda request: request.url.endswith("game.html") or problems.append(request)
        )
        page.clock.install(time=0)
        page.clock.pause_at(10)
        page.goto(Path("game.html").resolve().as_uri())
        return page

    yield open_page
    context.close()
    assert not problems


def hands(page, player):
    return list(map(int, page.locator(f"#{player} .count").all_text_contents()))


def position(page):
    """With the user's hands first."""
    return tuple(sorted(hands(page, "you"))), tuple(sorted(hands(page, "computer")))


def make(page, description):
    """Make a move that the library described."""
    kind, *words = description.replace(",", " ").split()
    numbers = [int(word) for word in words if word.isdigit()]
    if kind == "tap":
        player = "you" if "own" in words else "computer"
        attacker = hands(page, "you").index(numbers[1])
        target = max(
            hand for hand, fingers in enumerate(hands(page, player)) if fingers == numbers[0]
        )
        page.locator("#you .hand").nth(attacker).dispatch_event("click")
        page.locator(f"#{player} .hand").nth(target).dispatch_event("click")
    else:
        source = "{}, {} ".format(*numbers) if len(hands(page, "you")) > 2 else ""
        name = "Swap" if kind == "swap" else "Split {}into {}, {}".format(source, *numbers[2:])
        page.get_by_role(
            "button", name=name + " {} and {}".format(*numbers) * (kind == "swap")
        ).dispatch_event("click")


def play_out(page, rules, choose):
    """Play to the end, holding every step to the library; returns the banner."""
    solution = chopsticks.solve(rules)
    while not page.text_content("#banner"):
        move = choose(solution, position(page))
        make(page, move.description)
        assert position(page) == move.position[::-1]
        if not page.text_content("#banner"):
            page.clock.run_for(1000)
            best = solution._best(*solution._numbers(move.position))
            assert position(page) in [solution._move(action).position for action in best]
    return page.text_content("#banner")


def perfectly(solution, position):
    return solution.best_move(position, rng=0)


def test_the_board_shows_on_load_and_fits_a_phone(open_page):
    page = open_page(Rules(hands=4))
    assert page.get_by_role("button", name="Your hand 4: 1 finger").is_visible()
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.parametrize(
    "rules", [Rules(), Rules(hands=3, fingers=4, self_taps=True, swaps=True), Rules.named("misere")]
)
def test_careless_play_never_wins(open_page, rules):
    def carelessly(solution, position):
        moves = solution.moves(position)
        return rng.choice([move for move in moves if move.value != Value.WIN] or moves)

    rng, page = random.Random(1), open_page(rules)
    assert play_out(page, rules, carelessly) != "You win!"


def test_a_won_start_goes_to_whoever_has_it(open_page):
    rules = Rules(fingers=4, suicide=False, wrap_splits=False)
    page = open_page(rules)
    assert play_out(page, rules, perfectly) == "You win!"
    page.get_by_label("Who starts").select_option("computer")
    page.clock.run_for(1000)
    assert play_out(page, rules, perfectly) == "The computer wins."


def test_perfect_play_repeats_to_a_draw(open_page):
    assert "draw" in play_out(open_page(Rules()), Rules(), perfectly)


def test_touch_hints_and_undo(open_page):
    page = open_page(Rules())
    page.get_by_role("button", name="Hints").tap()
    page.get_by_role("button", name="Your hand 1").tap()
    page.get_by_role("button", name="Computer's hand 2: 1 finger, draws").tap()
    assert hands(page, "computer") == [1, 2]
    page.get_by_role("button", name="Undo").tap()
    page.clock.run_for(1000)  # the reply that was pending must not come
    assert position(page) == ((1, 1), (1, 1))


def test_the_keyboard_alone_is_enough(open_page):
    page = open_page(Rules())
    for key in ("Tab", "Tab", "Tab", "Enter", "Shift+Tab", "Space"):
        page.keyboard.press(key)
    assert hands(page, "computer") == [1, 2]
    page.clock.run_for(1000)
    assert "The computer" in page.get_by_role("status").text_content()
    page.keyboard.press("u")
    assert position(page) == ((1, 1), (1, 1))


@pytest.mark.parametrize("rules", [Rules(), Rules(transfers=False), Rules(fingers=2, hands=4)])
def test_the_page_states_its_own_rules(open_page, rules):
    listed = open_page(rules).locator("#rules li").all_text_contents()
    assert listed == rules.describe().splitlines()
