"""Configs and opening files as people write them, right and wrong."""

import codecs
import json
import re

import pytest
from cli_harness import analysis, sprt, tournament, train, tune

PLAIN = """{
  "experiment": "tournament",
  "game": "choko:double_capture=true",
  "agents": ["random", {"name": "Deep // 1,]", "type": "alphabeta", "depth": 1}],
  "games_per_pairing": 20,
  "openings": {"file": "book.txt"}
}
"""
BOOK = "a1 b2\nc3 d4 e5\n...../...../..x../.o.../..... 11,11 1\n"
ENCODINGS = {
    "bom": lambda text: codecs.BOM_UTF8 + text.encode(),
    "utf16le": lambda text: codecs.BOM_UTF16_LE + text.replace("\n", "\r\n").encode("utf-16-le"),
    "utf16be": lambda text: codecs.BOM_UTF16_BE + text.encode("utf-16-be"),
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "blank_lines_and_spaces": lambda text: "\n \t" + text.replace("\n", "  \n\n\t "),
    "no_last_newline": str.rstrip,
    "slash_comments": lambda text: text.replace("\n", ' // it\'s "so", [\n'),
    "hash_comments": lambda text: "# title\n" + text.replace("\n", " # note\n"),
}
SPELLINGS = {
    "block_comment": ('"game"', '/* one,\n two */ "game"'),
    "trailing_comma_in_list": ("1}]", "1,},]"),
    "trailing_comma_in_object": ('.txt"}', '.txt"}, // last'),
    "key_case": ('"games_per_pairing"', '" Games_Per_PAIRING "'),
    "experiment_case": ("tournament", "Tournament"),
    "game_case": ("choko:double_capture=true", " CHOKO : Double_Capture = TRUE "),
    "game_object": ('"choko:double_capture=true"', '{"Type": "Choko", "double_capture": true}'),
    "game_default_spelt_out": ("=true", "=true,quiet_limit=100"),
    "agent_case": ('"random"', '"Random"'),
    "quoted_number": ("20", '"20"'),
    "exponent": ("20", "2e1"),
    "decimal_point": ("20", "20.0"),
}


@pytest.fixture(scope="module")
def plain(module_lab):
    module_lab.write(BOOK, "book.txt")
    return module_lab.run(PLAIN)


@pytest.mark.parametrize("form", ENCODINGS)
def test_the_way_files_are_saved_changes_nothing(lab, plain, form):
    lab.write(ENCODINGS[form](BOOK), "book.txt")
    assert lab.run(ENCODINGS[form](PLAIN)).games_bytes == plain.games_bytes


@pytest.mark.parametrize("form", SPELLINGS)
def test_spelling_changes_nothing(lab, plain, form):
    assert SPELLINGS[form][0] in PLAIN
    lab.write(BOOK.upper(), "book.txt")
    assert lab.run(PLAIN.replace(*SPELLINGS[form])).games_bytes == plain.games_bytes


def test_an_opening_file_is_found_beside_its_config_and_used_in_order(lab, plain):
    lab.write(BOOK, "study/book.txt")
    summary = lab.json("run", lab.write(PLAIN, "study/config.json"))
    assert summary == plain.summary
    games = plain.table("games")
    assert games[0]["moves"].startswith("a1 b2 ") and games[2]["moves"].startswith("c3 d4 e5 ")
    assert games[4]["start"] == BOOK.splitlines()[2]


@pytest.mark.parametrize(
    ("old", "new", "line", "advice"),
    [
        ('"experiment"', '"experimnet"', 2, "mean 'experiment'"),
        ("tournament", "tournamnet", 2, "mean 'tournament'"),
        ("choko", "chokko", 3, "mean 'choko'"),
        ("double_capture", "double_capure", 3, "mean 'double_capture'"),
        ('"random"', '"randon"', 4, "mean 'random'"),
        ('"depth"', '"dpeth"', 4, "mean 'depth'"),
        ('"depth": 1', '"depth": 0', 4, "from 1 to"),
        ('"depth": 1', '"depth": 1.5', 4, "whole number"),
        ('"random"', '"random", "Random"', 4, "two agents are called"),
        ('"random", ', "", 4, "two agents or more"),
        ("games_per_pairing", "games_per_paring", 5, "mean 'games_per_pairing'"),
        ("20", "21", 5, "even"),
        ("20", "-2", 5, "from 2 to"),
        ("20", "1e400", 5, "1e400"),
        ("20", '"many"', 5, "whole number"),
        ("20", "null", 5, "single value"),
        ("20,", '20, "Games_per_pairing": 20,', 5, "twice"),
        ("20,", "20", 6, "not JSON"),
        ("book.txt", "missing.txt", 6, "missing.txt"),
        ('"file": "book.txt"', '"random_plies": 1000', 6, "lower random_plies"),
    ],
)
def test_a_mistake_is_named_with_its_place_and_remedy(lab, old, new, line, advice):
    lab.write(BOOK, "book.txt")
    message = lab.refuse_run(PLAIN.replace(old, new))
    assert f"config.json:{line}:" in message and advice in message
    assert lab.refuse("check", "config.json") == message


@pytest.mark.parametrize(
    ("book", "advice"),
    [
        ("a1 b2\n\n# note\na1 a1\n", r"book.txt:4:.*a1"),
        ("a1\n...../...../..... 12,12 1\n", r"book.txt:2:"),
        ("# nothing\n", "no openings"),
        (b"a1\n\xe9\n", r"book.txt:2:.*UTF-8"),
    ],
)
def test_a_bad_opening_is_named_with_its_line(lab, book, advice):
    lab.write(book, "book.txt")
    assert re.search(advice, lab.refuse_run(PLAIN))


@pytest.mark.parametrize(
    ("make", "advice"),
    [
        (lambda: "", "empty"),
        (lambda: "[]", "object"),
        (lambda: "[" * 100_000, "limit of 16"),
        (lambda: " " * (17 << 20) + "{}", "limit of 16 MB"),
        (lambda: {"k" * 1000: 1}, "limit of 256"),
        (lambda: tournament(agents=[f"mcts:iterations={n + 1}" for n in range(5000)]), "limit"),
        (lambda: tournament(game=[f"choko:quiet_limit={n + 1}" for n in range(5000)]), "limit"),
        (lambda: tournament(game=["choko", "choko:quiet_limit=100"]), "twice"),
        (lambda: tournament(anchor="randm"), "mean 'random'"),
        (lambda: tournament(agents=["mcts", "random"], budget={"depth": 2}), "iterations"),
        (lambda: train(game=["choko", "kalah"]), "list of rule sets"),
        (lambda: sprt(agents=["random"]), "two agents"),
        (lambda: sprt(elo0=5, elo1=5), "elo1"),
        (lambda: sprt(alpha=0.7), "alpha"),
        (lambda: analysis(format="gauntlet"), "format"),
        (lambda: tune(openings={"list": ["gambit"]}), "at least two"),
    ],
)
def test_what_could_not_run_is_refused(lab, make, advice):
    assert advice in lab.refuse_run(make())


@pytest.mark.parametrize("name", ["=1+1", "+x", "-x", "@x", " =x", "\t=x", "a\nb", ""])
def test_a_name_that_is_not_plain_text_is_refused(lab, name):
    config = tournament(agents=["random", {"name": name, "type": "random"}])
    assert "agents[1].name" in lab.refuse_run(config)


def test_odd_names_stay_text(lab):
    names = ['a, "b"', "ጅማ 日本語", "../../up", "x|y*z*<b>", r"50%_&$#{\}~^"]
    agents = [{"name": name, "type": "random"} for name in names]
    run = lab.run(tournament(agents=agents, games_per_pairing=2), "deep/down/run")
    for table, column in [("games", "first"), ("pairings", "agent"), ("ratings", "agent")]:
        assert {row[column] for row in run.table(table)} == set(names)
    assert {row["agent"] for row in run.summary["ratings"]} == set(names)
    files = {path for path in lab.folder.rglob("*") if path.is_file()}
    assert {path.parent for path in files - {lab.folder / "config.json"}} == {run.folder}

    markdown = run.text("summary.md")
    standings = re.search(r"(^\|.*\n)+", markdown, re.MULTILINE)[0].splitlines()
    cells = [re.split(r"(?<!\\)\|", line) for line in standings]
    assert len({len(row) for row in cells}) == 1
    assert {re.sub(r"\\(.)", r"\1", row[2].strip()) for row in cells[2:]} == set(names)
    assert "<b>" not in markdown and "*z*" not in markdown

    rows = [line for line in run.text("standings.tex").splitlines() if "&" in line]
    assert [len(re.findall(r"(?<!\\)&", row)) for row in rows] == [7] * len(rows)
    assert sum(row[0].isdigit() for row in rows) == 5  # A long name runs on into further rows.
    assert not re.search(r"(?<!\\)[%_#~^]", "\n".join(rows))


def test_the_resolved_config_is_itself_a_config(lab):
    for kind, config in enumerate([tournament(anchor="random"), sprt(), tune()]):
        run = lab.run(config, f"run{kind}")
        again = lab.run(json.dumps(run.summary["config"]), f"again{kind}")
        assert again.games_bytes == run.games_bytes


@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_an_encoding_is_never_guessed(lab, encoding):
    assert "save the file as UTF-8" in lab.refuse_run(json.dumps(tournament()).encode(encoding))
