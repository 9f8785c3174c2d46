#!/usr/bin/env bash
# Installs the build in $1, then builds a copy of examples/plugin against it and runs its tournament.
set -euo pipefail
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

cmake --install "$1" --prefix "$scratch/prefix" >/dev/null
"$scratch/prefix/bin/pitlab" --version
cp -r "$(dirname "$0")/../examples/plugin" "$scratch/source"
cmake -S "$scratch/source" -B "$scratch/build" -G Ninja -DCMAKE_PREFIX_PATH="$scratch/prefix"
cmake --build "$scratch/build"
# The board's tests serve its game.
cp "$scratch/build/mylab" "$1"
"$scratch/build/mylab" run "$scratch/source/tournament.json" --out "$scratch/run"

# The new agent beats random play at the new game and at a stock one.
for game in nim kalah; do
  awk -F, -v game="$game" '$1 == game && $2 == "flat" && $3 == "random" && $10 > 0.7 { found = 1 }
    END { exit !found }' "$scratch/run/pairings.csv"
done
# Its solver, its preset and its search rule reach the commands.
"$scratch/build/mylab" solve nim | grep 'player 1 wins'
for agent in perfect alphabeta:preset=deep mcts:selection=ucb_v,zeta=1,solver=true,iterations=1e5; do
  "$scratch/build/mylab" search nim:stones=18 "$agent" | grep -x 'move  *2'
done
# Under the pie rule, the new agent takes over a first move that wins.
"$scratch/build/mylab" search nim:stones=6,pie=true flat --moves 2 | grep -x 'move  *swap'
"$scratch/build/mylab" grade "$scratch/run" --max-games 12 >/dev/null
# It learns perfect play.
"$scratch/build/mylab" run "$scratch/source/train.json" --out "$scratch/trained" >/dev/null
awk -F, 'NR == 1 { for (i = 1; i <= NF; ++i) at[$i] = i }
  END { exit !($at["positions"] > 10 && $at["mistake_rate"] == "0") }' "$scratch/trained/learning.csv"
# The stock program, which lacks both, still opens the run, and takes nothing from it.
cp -r "$scratch/run" "$scratch/before"
"$scratch/prefix/bin/pitlab" report "$scratch/run" | grep 'lacks the game nim'
diff -r "$scratch/run" "$scratch/before"
