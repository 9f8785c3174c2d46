"""The board, clicked in Chromium."""

import os
import random
import re
import shutil
import signal
from pathlib import Path

import pytest
from cli_harness import PATIENCE, PITLAB, ROUND, SANITIZED, tournament
from cli_server import Server
from playwright.sync_api import expect, sync_playwright

MARKUP = "<img src=x><b>bold</b>"
# tests/install.sh leaves it.
PLUGIN = Path(PITLAB).with_name("mylab")

CLICK_ANY_HOLE = """document.querySelector('#board [role=button]')
  ?.dispatchEvent(new MouseEvent('click'))"""

expect.set_options(timeout=1000 * PATIENCE)


def require(found, what):
    if not found:
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(f"{what} is missing")


@pytest.fixture(scope="module")
def browser():
    program = shutil.which("chromium")
    require(program, "Chromium")
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=program)


@pytest.fixture(scope="module")
def run(module_lab):
    agents = [{"name": MARKUP, "type": "alphabeta", "depth": 1}, "mcts:iterations=20"]
    return module_lab.run(tournament(agents=agents, games_per_pairing=60))


@pytest.fixture(scope="module")
def server(module_lab, run):
    return Server(module_lab, run.folder)


@pytest.fixture
def page(browser):
    """Relays are not shown. A script's error, or a request to anywhere else, fails the test."""
    faults = []
    with browser.new_context(reduced_motion="reduce") as context:
        page = context.new_page()
        page.on("pageerror", faults.append)
        page.on("request", lambda r: r.url.startswith("http://127.0.0.1:") or faults.append(r.url))
        yield page
    assert faults == []


def hole(page, name):
    return page.locator(f'#board [data-place="{name}"][role=button]')


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def position(page):
    return page.locator('[data-key="Position"]')


def click_move(page, move):
    if move in ("pass", "gambit", "lot1", "lot2"):
        page.locator("#prompt").get_by_role("button", name=move).click()
    else:
        for name in filter(None, re.split("[-x]", move)):
            hole(page, name).click()


@pytest.mark.parametrize(
    "game",
    [
        ROUND,
        "choko:double_capture=true,quiet_limit=10,sticks=3",
        "kalah:holes=3,seeds=2",
        "oware:counters=2,holes=3,quiet_limit=10",
        "mancala:counters=2,holes=3,like=sungka",
        "othello:size=4",
        "breakthrough:columns=3,rows=5",
        "hex:size=3",
    ],
)
@pytest.mark.slow
def test_a_game_is_clicked_to_its_end_and_reloaded(page, server, game):
    page.goto(f"{server.url}#game={game}")
    moves, rng = [], random.Random(2)
    while legal := (scene := server.ask("scene", game=game, moves=" ".join(moves)))["moves"]:
        expect(position(page)).to_have_value(scene["position"])
        moves.append(rng.choice(legal)["move"])
        click_move(page, moves[-1])
    for _ in range(2):
        expect(page.locator("#status")).to_contain_text(scene["outcome"]["ending"])
        expect(page.locator("#status")).to_have_text(re.compile(r"^[^_]+\. [^_]+\.$"))
        expect(page.locator(".plies button")).to_have_text(moves)
        page.reload()


@pytest.mark.slow
def test_a_click_anywhere_in_a_column_drops_a_disc(page, server):
    page.goto(f"{server.url}#game=connect_four:columns=4,rows=4")
    for discs, cell in enumerate(["b2", "b4", "b1"], 1):
        page.locator(f'#board [data-place="{cell}"]').click()
        expect(page.locator("#board .disc")).to_have_count(discs)
    expect(position(page)).to_have_value("..../.x../.o../.x.. 2")
    expect(page.locator('#board [data-place="b3"] .ring.last')).to_have_count(1)
    expect(page.locator(".verdict")).to_contain_text("With perfect play")


@pytest.mark.slow
def test_values_are_the_movers_and_estimates_are_marked(page, server):
    page.goto(f"{server.url}#game=jimafesosh&moves=gambit")
    expect(page.locator(".verdict")).to_have_text(
        "With perfect play this round, player 2 wins by 10."
    )
    expect(hole(page, "10").locator(".badge")).to_have_text("★+10")
    expect(page.locator(".badge.loss")).to_have_count(4)
    page.get_by_label("Game").select_option("oware")
    expect(page.locator(".badge.estimate")).to_have_text([re.compile("^≈")] * 6)
    expect(page.locator("#values")).to_contain_text("not an exact value")


@pytest.mark.slow
def test_the_keyboard_plays_steps_and_branches(page, server):
    page.goto(f"{server.url}#game=kalah:seeds=2")
    for name in ("1", "7"):
        hole(page, name).press("Enter")
    expect(page.locator(".plies button")).to_have_text(["1", "7"])
    page.keyboard.press("ArrowLeft")
    expect(page.locator("#status")).to_have_text("Player 2 to move")
    for key in ("Tab", "Tab", " "):
        page.keyboard.press(key)
    expect(page.locator(".plies button")).to_have_text(["1", "8"])
    press(page, "2. 7")
    expect(page.locator(".plies button")).to_have_text(["1", "7"])
    page.go_back()
    expect(page.locator(".plies button")).to_have_text(["1", "8"])


@pytest.mark.slow
def test_a_relay_is_sown_lap_by_lap_and_can_be_skipped(page, server):
    page.clock.install()
    page.goto(f"{server.url}#game=jimafesosh")
    page.get_by_label("Sowing").select_option("slow sowing")
    page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 60)
    click_move(page, "gambit")
    expect(page.locator("#caption")).to_contain_text("The gambit tips")
    page.clock.run_for(1400)
    expect(page.locator("#caption")).to_contain_text("Lap 1: 8 from hole 5")
    press(page, "Skip")
    expect(page.locator("#status")).to_have_text("Player 2 to move")


def test_options_and_positions_are_typed_and_bad_ones_get_a_message(page, server):
    page.goto(f"{server.url}#game=mancala")
    page.get_by_label("like").select_option("bosh")
    expect(page.locator("#board [data-place]")).to_have_count(12)
    page.locator("summary").click()
    for label, text, message in (("holes", "99", "from 2 to 9"), ("Position", MARKUP, MARKUP)):
        page.get_by_label(label, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.get_by_role("alert")).to_contain_text(message)
        assert "like=bosh" in page.url
    position(page).fill("1,0,0,0,2/0,3,0,0,0 20,14 2")
    page.keyboard.press("Enter")
    expect(page.locator("#status")).to_have_text("Player 2 to move")
    press(page, "Rules")
    expect(page.get_by_role("dialog")).to_contain_text("you capture the hole after the next")
    page.goto(f"{server.url}#mode=play&game=kalah&seat=2&opponent=ugi")
    expect(page.get_by_role("alert")).to_contain_text("unknown opponent 'ugi'")


@pytest.mark.slow
def test_a_match_is_played_through_its_lot_with_a_hint_and_an_undo(page, server):
    page.goto(f"{server.url}#mode=play&game=jimafesosh:max_rounds=2&opponent=random&level=1")
    page.locator("summary").click()
    position(page).fill("0,0,0,0,0,0/0,0,0,0,0,0 26,22 lot")
    page.keyboard.press("Enter")
    expect(page.locator(".plies button").first).to_have_text(re.compile("lot[12]"))
    expect(page.locator("#status")).to_contain_text("Your move")
    expect(page.locator(".badge")).to_have_count(0)
    before = position(page).input_value()
    press(page, "Hint")
    plies = page.locator(".plies button").count()
    page.locator("#board .badge").first.click()
    expect(page.locator(".plies button").nth(plies + 1)).to_be_visible()
    press(page, "Undo")
    expect(position(page)).to_have_value(before)
    page.clock.install()
    while not page.get_by_role("button", name="Play again").count():
        page.evaluate(CLICK_ANY_HOLE)
        page.clock.run_for(300)
    expect(page.locator("#status")).to_have_text(re.compile("You win|You lose|It is a draw"))
    expect(page.locator("#line")).to_contain_text("Round 2 ends")
    press(page, "Review this game")
    expect(page.locator("#review .verdict")).to_have_attribute("aria-busy", "false")
    expect(page.locator("#review .curve.exact")).to_have_attribute("d", re.compile("L"))


@pytest.mark.slow
def test_play_opens_on_a_real_choice_and_takes_digits_arrows_and_a_flip(page, server):
    page.goto(f"{server.url}#mode=play&game=jimafesosh")
    expect(page.locator("#status")).to_contain_text("Your move")
    expect(page.locator("#caption")).to_contain_text("You had to play gambit.")
    assert page.locator("#board [role=button]").count() > 1

    page.goto(f"{server.url}#mode=play&game=kalah&seat=2&opponent=random&level=1&moves=1")
    expect(page.locator("#status")).to_contain_text("Your move")
    page.get_by_label("Opponent").focus()
    page.keyboard.type("12")
    expect(page.locator(".plies button").nth(1)).to_have_text("12")
    expect(page.locator("#status")).to_contain_text("Your move")
    page.keyboard.press("Home")
    expect(page.locator("#status")).to_contain_text("An earlier position")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".plies [aria-current]")).to_have_text("1")
    expect(page.get_by_label("Opponent")).to_have_value("random")

    def is_below(one, other):
        boxes = [page.locator(f'[data-place="{name}"]').bounding_box() for name in (one, other)]
        return boxes[0]["y"] > boxes[1]["y"]

    assert is_below("1", "12")
    drawn = page.locator('[data-place="1"]').get_attribute("transform")
    page.keyboard.press("f")
    expect(page.locator('[data-place="7"]')).to_have_attribute("transform", drawn)
    assert is_below("12", "1")


def test_a_round_pauses_at_its_end_with_its_result(page, server):
    nearly_over = "1,0,1,0,0,0/0,0,0,0,0,0 30,16 1"
    page.goto(f"{server.url}#mode=play&game=jimafesosh:quiet_limit=1&position={nearly_over}")
    hole(page, "1").click()
    expect(page.locator("#status")).to_have_text(re.compile(r"^Round 1 ends \d+–\d+ for player 1"))
    played = page.locator(".plies button").count()
    press(page, "Next round")
    expect(page.locator(".plies button").nth(played)).to_be_visible()


def test_a_run_is_filtered_and_a_game_reviewed_and_left(page, server, run, module_lab):
    shutil.copytree(run.folder, module_lab.folder / "graded")
    module_lab.call("grade", "graded")
    lost = [
        g
        for g in run.table("games")
        if (g["first"] == MARKUP, g["score"]) in ((True, "0"), (False, "1"))
    ]
    page.goto(server.url)
    expect(page.locator("#progress")).to_have_text("Finished: 60 games.")
    page.get_by_label("Agent").select_option(MARKUP)
    page.get_by_label("Result").select_option("it lost")
    expect(page.locator("#games a")).to_have_text([f"Game {g['id']}" for g in lost[:25]])
    page.locator("#games a").first.click()
    replay = module_lab.json("replay", "graded", lost[0]["id"])["moves"]
    marked = [re.compile(f"^{m['move']}{r'[?][?!]' if m['blunder'] else ''}$") for m in replay]
    expect(page.locator(".plies button")).to_have_text(marked)
    expect(page.locator(".graph .panel")).to_have_count(3)
    page.get_by_role("button", name="Next mistake").click()
    expect(page.locator(".ply-in-words")).to_contain_text("Better was")
    expect(page.locator(".players")).to_contain_text(MARKUP)
    expect(page.locator("main img, main b")).to_have_count(0)
    ply = page.locator(".plies [aria-current]").get_attribute("aria-label").split(", a")[0]
    page.get_by_role("link", name="Explore from here").click()
    expect(page.locator("#review")).to_be_hidden()
    expect(page.locator(".plies [aria-current]")).to_have_attribute("aria-label", ply)


@pytest.mark.slow
def test_a_run_that_is_going_shows_its_progress(page, lab):
    going = lab.start(
        tournament(agents=["random", "mcts:iterations=300"], games_per_pairing=10**6), threads=1
    )
    going.pause_beyond(4)
    server = Server(lab, going.folder)
    (going.folder / ".writer.lock").touch()
    page.goto(server.url)
    expect(page.locator("#progress")).to_contain_text(re.compile("Still going: .* of 1,000,000"))
    expect(page.locator("#answer tbody tr")).to_have_count(2)
    going.signal_all(signal.SIGCONT)
    expect(page.locator("#progress")).to_contain_text(re.compile(r"About .* left"))
    assert going.finish(15) == 130
    expect(page.locator("#progress")).to_contain_text("Unfinished, and not running")


@pytest.mark.skipif(SANITIZED, reason="the example plug-in is built only for a plain build")
def test_a_plugin_without_a_diagram_gets_its_text_and_buttons(page, lab):
    require(PLUGIN.exists(), "The example plug-in")
    page.goto(Server(lab, program=PLUGIN).url + "#game=nim:stones=5")
    expect(page.locator("#board pre")).to_have_text("ooooo")
    expect(page.locator("#values .pill")).to_have_text(["win", "loss", "loss"])
    page.locator("#values button").first.click()
    expect(page.locator("#board pre")).to_have_text("oooo")


# What each view needs on the screen, besides the board, the status and the controls.
NEEDED = {
    "game=jimafesosh": ["#prompt button", '[aria-label="Game"]', ".verdict"],
    "game=mancala:holes=9": [".verdict"],
    "mode=play&game=jimafesosh": ["#board [role=button]", "#setup > .fields select", "#speed"],
    "mode=play&game=choko": ["#board [role=button]", "#setup > .fields select"],
    "mode=play&game=hex&seat=2": ["#board [role=button]", "#setup > .fields select"],
    "mode=play&game=connect_four&moves=1 2 1 2 1 2 1": ["#prompt button"],
    "mode=review&id=0&ply=8": ["#review .verdict", "#review .verdict button", ".ply-in-words"],
}


@pytest.mark.slow
@pytest.mark.parametrize(("width", "height"), [(1366, 768), (390, 664)])
def test_nothing_needed_is_off_the_screen(page, server, width, height):
    page.set_viewport_size({"width": width, "height": height})
    always = ["header a", "#board svg", "#status", "#controls button:visible"]
    views = {address: always + own for address, own in NEEDED.items()}
    views["mode=run"] = ["#progress", "#answer .verdict", "#answer td"]
    for address, selectors in views.items():
        page.goto("about:blank")
        page.goto(f"{server.url}#{address}")
        for selector in selectors:
            expect(page.locator(selector).first).to_be_visible()
            for element in page.locator(selector).all()[:12]:
                expect(element, f"{address}: {selector}").to_be_in_viewport(ratio=0.98)
        size = page.evaluate("[document.body.scrollWidth, document.documentElement.scrollHeight]")
        assert size[0] <= width and size[1] <= height
