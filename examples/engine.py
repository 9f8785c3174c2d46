"""A UGI engine for Kalah. It scores a move as `greed` times its store's seeds, plus noise."""

import random
import sys


def sow(board: list[int], player: int, pit: int) -> tuple[list[int], int]:
    """Return the next board and player. A board lists each player's six holes and store."""
    board, store = board.copy(), 7 * player + 6
    seeds, board[pit] = board[pit], 0
    for _ in range(seeds):
        pit = (pit + (2 if pit == 12 - 7 * player else 1)) % 14  # Skip the opponent's store.
        board[pit] += 1
    if pit != store and pit // 7 == player and board[pit] == 1 and board[12 - pit]:
        board[store] += 1 + board[12 - pit]
        board[pit] = board[12 - pit] = 0
    return board, player if pit == store else 1 - player


greed, board, player = 0.1, [4, 4, 4, 4, 4, 4, 0] * 2, 0
for line in sys.stdin:
    match line.split():
        case ["ugi"]:
            print("id name greedy\noption name greed type string default 0.1")
            print("option name seed type spin default 0 min 0 max 2147483647\nugiok")
        case ["setoption", "name", "greed", "value", value]:
            greed = float(value)
        case ["setoption", "name", "seed", "value", value]:  # pitlab sets it before each game.
            random.seed(int(value))
        case ["isready"]:
            print("readyok")
        case ["position", kind, *words]:
            fen = words if kind == "fen" else ["4,4,4,4,4,4/4,4,4,4,4,4", "0,0", "1"]
            rows, stores, player = fen[0].split("/"), fen[1].split(","), int(fen[2]) - 1
            board = [int(n) for side in (0, 1) for n in [*rows[side].split(","), stores[side]]]
            for move in line.partition("moves")[2].split():
                board, player = sow(board, player, int(move) - 1 + player)
        case ["go", *_]:
            pits = [pit for pit in range(7 * player, 7 * player + 6) if board[pit]]
            banked = {pit: sow(board, player, pit)[0][7 * player + 6] for pit in pits}
            best = max(pits, key=lambda pit: greed * banked[pit] + random.random())
            print("bestmove", best + 1 - player)
        case ["query", question]:
            over, lead = not (any(board[:6]) and any(board[7:13])), sum(board[:7]) - sum(board[7:])
            result = "none" if not over else "p1win" if lead > 0 else "p2win" if lead else "draw"
            answers = {"p1turn": player == 0, "gameover": over, "result": result}
            print("response", str(answers[question]).lower())
        case ["quit"]:
            break
    sys.stdout.flush()
