"""Times clicks on the board, until every move of the next position shows its exact value; and
takes the README's picture. Needs Playwright and Chromium."""

import argparse
import random
import shutil
import statistics
import subprocess

from playwright.sync_api import Page, sync_playwright

# Each game, the moves that lead to its first choice, and how many clicks stay among known values.
GAMES = (("jimafesosh", "gambit", 20), ("choko", "", 6), ("kalah:seeds=3", "", 12))
LINES = 5
SETTLED = """(plies) => document.querySelectorAll('.plies button').length === plies &&
  document.querySelector('#board .badge, #values .pill') &&
  document.querySelectorAll('#values .pill:not(.estimate)').length ===
    document.querySelectorAll('#values button').length"""
# It returns the milliseconds from the click to the first frame that has the values.
CLICK = f"""async (share) => {{
  const moves = document.querySelectorAll('#values button');
  const plies = document.querySelectorAll('.plies button').length + 1;
  const start = performance.now();
  moves[Math.floor(share * moves.length)].click();
  do await new Promise(requestAnimationFrame); while (!({SETTLED})(plies));
  return performance.now() - start;
}}"""


def time_clicks(page: Page, url: str) -> None:
    rng = random.Random(1)
    for game, moves, clicks in GAMES:
        times: list[float] = []
        for _ in range(LINES):
            page.goto("about:blank")
            page.goto(f"{url}#game={game}&moves={moves}")
            page.wait_for_function(SETTLED, arg=len(moves.split()))
            times += (page.evaluate(CLICK, rng.random()) for _ in range(clicks))
        quick = sum(time <= 100 for time in times)
        print(
            f"| `{game}` | {statistics.median(times):.0f} ms | {max(times):.0f} ms "
            f"| {quick} of {len(times)} |"
        )


def take_picture(page: Page, url: str, path: str) -> None:
    page.set_viewport_size({"width": 1180, "height": 596})
    page.goto(f"{url}#game=jimafesosh&moves=gambit")
    page.get_by_text("With perfect play").wait_for()
    page.get_by_label("Sowing").select_option("medium")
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
