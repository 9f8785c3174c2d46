"""What the figures show, checked against the tables."""

import csv
import json
import math

import pytest

from _pitlab_plot import draw
from _pitlab_plot.catalogue import FIGURE_TYPES
from _pitlab_plot.names import Names
from _pitlab_plot.run import RunRows


def table(folder, name):
    with (folder / f"{name}.csv").open(encoding="utf-8") as file:
        return list(csv.DictReader(file))


def picture(folder, name, rule_sets=None):
    run = RunRows(folder)
    return FIGURE_TYPES[name].draw(
        run, rule_sets or FIGURE_TYPES[name].rule_sets(run), Names(run.agents, run.titles)
    )


def texts(artists):
    return [artist.get_text() for artist in artists]


def test_ratings_show_the_tables_intervals(played):
    folder = played("sprt")
    (axes,) = picture(folder, "ratings").figure.axes
    rows = table(folder, "ratings")
    assert texts(axes.get_yticklabels()) == [row["agent"] for row in rows]
    bars = [(low[0], high[0]) for low, high in axes.collections[0].get_segments()]
    assert bars == [(float(row["elo_low"]), float(row["elo_high"])) for row in rows]


def test_an_unbounded_rating_is_an_arrow_to_the_edge_and_has_no_marker(played):
    folder = played("sprt")
    bounded = {"agent": "b", "elo": 5, "elo_low": -20, "elo_high": 30}
    swept = {"agent": "a", "elo": 953, "elo_low": 400, "elo_high": 1968, "bounded_above": "false"}
    rewrite_table(folder, "ratings", [swept, bounded])
    drawn = picture(folder, "ratings")
    (axes,) = drawn.figure.axes
    (arrow,) = axes.patches
    assert arrow._posA_posB == [(400, 0), (axes.get_xlim()[1], 0)]
    assert axes.get_xlim()[1] < 953 and "An arrow" in drawn.caption
    assert [x for x in axes.lines[0].get_xdata() if not math.isnan(x)] == [5]


def test_the_command_draws_one_figure_for_a_paper(played, pitlab_program, tmp_path):
    folder = played("ladder")
    options = ["--title", "Kalah", "--width", "3.3", "--name", "random", "R", "--name", "uct", "U"]
    done = pitlab_program(
        "plot", folder, "--figure", "ratings", "--out", tmp_path / "a.svg", *options
    )
    svg = (tmp_path / "a.svg").read_text()
    assert 'width="237.6pt"' in svg and ">R<" in svg and ">Kalah<" in svg and "Small" not in svg
    assert ">U (" in svg and "uct" not in svg
    assert done.stdout.startswith("Elo ratings") and not (folder / "figures").exists()
    with pytest.raises(AssertionError, match="no figure 'sprt'; it has scaling, ratings"):
        pitlab_program("plot", folder, "--figure", "sprt", "--out", tmp_path / "b.svg")
    assert not (tmp_path / "b.svg").exists()


def test_a_cross_table_has_the_rows_score_against_the_column(played):
    folder = played("gauntlet")
    axes = picture(folder, "cross_table", ["kalah"]).figure.axes[0]
    assert texts(axes.get_yticklabels()) == ["alphabeta:depth=2"]
    scores = {
        row["opponent"]: 100 * float(row["score"])
        for row in table(folder, "pairings")
        if (row["game"], row["agent"]) == ("kalah", "alphabeta:depth=2")
    }
    cells = axes.collections[0].get_array().flatten()
    assert dict(zip(texts(axes.get_xticklabels()), cells, strict=True)) == scores


def test_a_long_sprt_is_thinned_and_keeps_its_end(played):
    folder = played("sprt")
    steps = [f"{2 * pair},{pair / 40_000}\n" for pair in range(1, 50_003)]
    (folder / "sprt.csv").write_text("games,llr\n" + "".join(steps))
    upper, lower, _zero, path = picture(folder, "sprt").figure.axes[0].lines
    assert upper.get_ydata()[0] == pytest.approx(math.log(19))
    assert lower.get_ydata()[0] == pytest.approx(-math.log(19))
    assert 1000 < len(path.get_xdata()) < 5000
    assert tuple(path.get_xydata()[-1]) == (100_004, 50_002 / 40_000)


def test_a_response_marks_the_best_and_fades_without_support(played):
    folder = played("model")
    rows = table(folder, "response")
    for i, row in enumerate(rows):
        row["support"] = "1" if i < 20 else "0"
    with (folder / "response.csv").open("w") as file:
        writer = csv.DictWriter(file, rows[0])
        writer.writeheader()
        writer.writerows(rows)
    curve, choices = picture(folder, "response").figure.axes
    best = RunRows(folder).summary["best"]
    assert curve.get_xscale() == "log"
    assert curve.lines[0].get_xdata()[0] == best["exploration"]
    opacity = curve.collections[1].get_colors()[:, 3]
    assert opacity[15] == 1
    assert opacity[25] < 0.3
    assert texts(choices.get_xticklabels()) == ["false", "true"]


def test_round_one_stands_in_where_matches_do_not_end(played):
    folder = played("match")
    rows = table(folder, "advantage")
    for own, column in ((rows[:2], "round_one_score"), (rows[2:], "score")):
        by_round_one = column == "round_one_score"
        assert all((row["verdict"] == "endless") == by_round_one for row in own)
        drawn = picture(folder, "advantage", [own[0]["game"]])
        (axes,) = drawn.figure.axes
        *scores, star = axes.lines[:3]  # No line joins the two, since they are not one family.
        assert texts(axes.get_xticklabels())[:2] == ["_z$a$", "alphabeta:depth=1"]
        assert [list(line.get_ydata()) for line in scores] == [
            [100 * float(r[column])] for r in own
        ]
        assert (scores[0].get_markerfacecolor() == "white") == by_round_one
        assert ("round one instead" in drawn.caption) == by_round_one
        margin = int(own[0]["exact_margin"])
        assert list(star.get_ydata()) == [100 if margin > 0 else 0 if margin < 0 else 50]


def test_the_board_gives_symmetric_holes_one_score(played):
    folder = played("choko")
    cells = picture(folder, "opening_board").figure.axes[0].collections[0].get_array()
    score = {row["move"]: 100 * float(row["score"]) for row in table(folder, "first_moves")}
    top = ["a1 b1 c1 b1 a1", "b1 b2 c2 b2 b1"]
    holes = " ".join([*top, "c1 c2 c3 c2 c1", *reversed(top)]).split()
    assert int(table(folder, "first_moves")[-1]["games"]) < 20  # The centre is left grey.
    assert cells.flatten().tolist() == [None if hole == "c3" else score[hole] for hole in holes]


def test_a_board_of_hexagons_has_a1_at_the_top_and_each_row_shifted(played):
    folder = played("hex")
    cells = picture(folder, "opening_board").figure.axes[0].collections[0]
    score = {
        move: 100 * float(row["score"])
        for row in table(folder, "first_moves")
        for move in row["same_as"].split()
    }
    assert cells.get_array().tolist() == [score[f + r] for r in "123" for f in "abc"]
    assert [path.vertices[0, 0] for path in cells.get_paths()[::3]] == [0, 0.5, 1]


def rewrite_table(folder, name, changes):
    """Replaces a table by copies of its first row, each with some cells changed."""
    template = table(folder, name)[0]
    with (folder / f"{name}.csv").open("w") as file:
        writer = csv.DictWriter(file, template)
        writer.writeheader()
        writer.writerows(template | change for change in changes)


@pytest.mark.parametrize(
    ("moves", "files", "ranks"),
    [
        (["c3"], "abcde", 5),
        (["d3 c4 f5 e6", "pass"], "abcdefgh", 8),
        (["a1", "c2", "b11"], "abc", 11),
    ],
)
def test_any_game_whose_first_moves_are_squares_gets_a_board(played, moves, files, ranks):
    folder = played("rules")
    assert FIGURE_TYPES["opening_board"].rule_sets(RunRows(folder)) == []
    changes = [{"move": m.split()[0], "same_as": m, "player": 2, "score": 0.25} for m in moves]
    rewrite_table(folder, "first_moves", changes)
    axes = picture(folder, "opening_board").figure.axes[0]
    assert texts(axes.get_xticklabels()) == list(files)
    cells = axes.collections[0].get_array().flatten().tolist()
    squares = [f"{file}{rank}" for rank in range(ranks, 0, -1) for file in files]
    assert cells == [75 if square in " ".join(moves).split() else None for square in squares]


@pytest.mark.parametrize(
    ("has_margins", "notes"),
    [(False, ["first wins", "draw", "second wins"]), (True, ["+1", "0", "-1"])],
)
def test_exact_values_are_margins_where_the_summary_says_so(played, has_margins, notes):
    folder = played("rules")
    summary = json.loads((folder / "summary.json").read_text())
    assert summary["games_with_margins"] == summary["config"]["game"]
    if not has_margins:
        (folder / "summary.json").write_text(json.dumps(summary | {"games_with_margins": []}))
    rewrite_table(folder, "opening_scores", [{"opening": v, "exact_margin": v} for v in (1, 0, -1)])
    (right,) = picture(folder, "openings").figure.axes[0].child_axes
    assert texts(right.get_yticklabels()) == [f"exact: {note}" for note in notes]


def test_a_legend_keeps_a_leading_underscore(played):
    (legend,) = picture(played("match"), "holes_by_round").figure.legends
    assert texts(legend.get_texts()) == ["_z$a$", "alphabeta:depth=1"]


def test_abridged_names_stay_distinct_and_are_explained():
    awkward = ["x" * 200 + "A", "x" * 200 + "B", "\U0010fff0", "\U0010fff1"]
    names = Names([*awkward, "plain"], {})
    labels = [names.label(name) for name in awkward]
    assert len(set(labels)) == len(awkward)
    assert max(len(line) for label in labels for line in label.split("\n")) <= 30
    assert names.label("plain") == "plain" and labels[1].endswith("B")
    assert names.footnotes() == [f"[{i}] {name}" for i, name in enumerate(awkward, 1)]


def test_a_script_draws_one_figure_for_chosen_rule_sets(played, tmp_path):
    folder = played("match")
    other, chosen = RunRows(folder).rule_sets
    caption = draw(folder, "advantage", tmp_path / "v1.0", [chosen], ["svg"])
    assert "first player's score" in caption
    assert [path.name for path in tmp_path.iterdir()] == ["v1.0.svg"]
    svg = (tmp_path / "v1.0.svg").read_text()
    assert chosen in svg
    assert other not in svg
    assert ">_z$a$<" in svg
    with pytest.raises(ValueError, match="these rule sets only"):
        draw(folder, "holes_by_round", tmp_path / "none", [chosen])
    with pytest.raises(ValueError, match="no figure 'pie'"):
        draw(folder, "pie", tmp_path / "none")


def test_scaling_draws_a_family_against_its_budget_and_its_time(played):
    folder = played("ladder")
    figure = picture(folder, "scaling").figure
    for axes, column in zip(figure.axes, ("amount", "ms_per_move"), strict=True):
        points = [[float(row[column]), float(row["elo"])] for row in table(folder, "scaling")]
        assert axes.lines[0].get_xydata().tolist() == points
    assert texts(figure.texts) == ["Small $K$"]


def test_a_cell_of_few_games_is_not_coloured(played):
    folder = played("ladder")
    cells = picture(folder, "cross_table").figure.axes[0].collections[0].get_array()
    games = [int(row["games"]) for row in table(folder, "pairings")]
    assert cells.count() == sum(count >= 20 for count in games) < len(games)


def test_rule_sets_are_drawn_by_rank_and_openings_by_score(played):
    folder = played("rules")
    labels = [row["label"] for row in table(folder, "fairness") if row["agent"] == "random"]
    assert texts(picture(folder, "fairness").figure.axes[0].get_yticklabels()) == labels
    rows = sorted(table(folder, "opening_scores")[:3], key=lambda row: -float(row["score"]))
    axes = picture(folder, "openings", [rows[0]["game"]]).figure.axes[0]
    assert texts(axes.get_yticklabels()) == [row["opening"] for row in rows]
