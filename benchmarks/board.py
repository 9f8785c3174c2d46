"""Times how long the browser board takes, after a click, to show the exact value of every move.
It can also take the README's screenshot. Needs Playwright and Chromium."""

import argparse
import random
import shutil
import statistics
import subprocess

from playwright.sync_api import Page, sync_playwright

# Each game, the moves before its first choice, and for how many clicks exact values are known.
GAMES = (("jimafesosh", "gambit", 20), ("choko", "", 6), ("kalah:seeds=3", "", 12))
GAMES_EACH = 5
ALL_VALUES_SHOWN = """(plies) => document.querySelectorAll('.plies button').length === plies &&
  document.querySelector('#board .badge, #values .pill') &&
  document.querySelectorAll('#values .pill:not(.estimate)').length ===
    document.querySelectorAll('#values button').length"""
# Clicks a move, and returns the milliseconds until the first frame that shows all the values.
CLICK = f"""async (share) => {{
  const moves = document.querySelectorAll('#values button');
  const plies = document.querySelectorAll('.plies button').length + 1;
  const start = performance.now();
  moves[Math.floor(share * moves.length)].click();
  do await new Promise(requestAnimationFrame); while (!({ALL_VALUES_SHOWN})(plies));
  return performance.now() - start;
}}"""


def time_clicks(page: Page, url: str) -> None:
    rng = random.Random(1)
    for game, moves, clicks in GAMES:
        times: list[float] = []
        for _ in range(GAMES_EACH):
            page.goto("about:blank")
            page.goto(f"{url}#game={game}&moves={moves}")
            page.wait_for_function(ALL_VALUES_SHOWN, arg=len(moves.split()))
            times += (page.evaluate(CLICK, rng.random()) for _ in range(clicks))
        quick = sum(time <= 100 for time in times)
        print(
            f"| `{game}` | {statistics.median(times):.0f} ms | {max(times):.0f} ms "
            f"| {quick} of {len(times)} |"
        )


def take_picture(page: Page, url: str, path: str) -> None:
    page.set_viewport_size({"width": 1180, "height": 620})
    page.goto(f"{url}#game=jimafesosh&moves=gambit")
    page.get_by_text("With perfect play").wait_for()
    page.get_by_label("Sowing").select_option("medium sowing")
    page.screenshot(path=path)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pitlab", default="build/pitlab")
    parser.add_argument("--picture", help="take it, into this file, and time nothing")
    options = parser.parse_args()
    command = [options.pitlab, "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            url = server.stdout.readline().split()[-1]
            with sync_playwright() as playwright:
                browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
                page = browser.new_page(reduced_motion="reduce")
                if options.picture:
                    take_picture(page, url, options.picture)
                else:
                    time_clicks(page, url)
        finally:
            server.terminate()


if __name__ == "__main__":
    main()
