# shellcheck shell=bash
# What the scripts share. Sourcing it moves to the project's root.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

# The tests start Python hundreds of times, and without bytecode each start compiles NumPy anew.
export PYTHONPYCACHEPREFIX=$PWD/build/bytecode
unset PYTHONDONTWRITEBYTECODE

say() { printf '%s\n' "$*" >&2; }

cores() { nproc 2>/dev/null || echo 2; }

# Installs those of the Debian packages that are missing. Without apt, it only names them.
install_packages() {
  if ! command -v apt-get >/dev/null; then
    say "There is no apt here. Make sure that you have the equivalents of: $*"
    return 0
  fi
  local missing=() package as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
      missing+=("$package")
  done
  ((${#missing[@]} > 0)) || return 0
  if ((EUID != 0)); then
    if ! command -v sudo >/dev/null; then
      say "These packages are missing, and there is no sudo to install them: ${missing[*]}"
      return 1
    fi
    as_root=(sudo)
  fi
  say "Installing with apt: ${missing[*]}"
  "${as_root[@]}" apt-get update -qq >&2 || say "Some package lists could not be updated."
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

libraries=(libeigen3-dev libspdlog-dev libfmt-dev nlohmann-json3-dev libcli11-dev libsqlite3-dev
  libboost-dev libhwy-dev libxxhash-dev libzstd-dev libcpp-httplib-dev)

install_build_packages() { install_packages g++ cmake ninja-build pkgconf "${libraries[@]}"; }

# These compare many numbers, in code that quicker tests also reach.
slow_tests='Naive|Perft|EqualsMinimaxIn(Choko|Jim)|RoundTables|Choko(Tables|Book|Verify|Solver.Equals)'
slow_tests+='|JimafesoshSolver.Solved|MatchSolver|Uct|Markov.Covers|Sprt.(Error|TheLikely)|Intervals|Ratings|Tuners|EachStartHas'
slow_tests+='|SearchSolver.(Gives|Equals)|MancalaSolver.Solved|Mcts.EveryVariantBeats'
slow_tests+='|Check.(EvenABrief|Passes)|PassesTheCheck.*(Choko|Jim|Kalah|Mancala|Hex)'
slow_tests+='|NewGameForgetsEverythingInChoko|InAnySector.*/tune'

install_sanitizer_packages() {
  install_packages clang-14 libclang-rt-14-dev libomp-14-dev libgtest-dev libgmock-dev python3-dev
}

build_sanitized() {
  local preset
  for preset in "$@"; do
    cmake --preset "$preset" --log-level=WARNING
    cmake --build --preset "$preset" --parallel "$(cores)"
  done
}

# Installs into build/venv, which `pitlab plot` also looks in. The arguments are pip's.
install_python_packages() {
  [[ -x build/venv/bin/pip ]] || {
    install_packages python3 python3-venv && python3 -m venv --clear build/venv
  } || return 1
  say "Installing with pip, into build/venv: $*"
  build/venv/bin/pip install --quiet --no-compile --disable-pip-version-check "$@" >&2
}
