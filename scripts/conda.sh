# shellcheck shell=bash
# Toolchains and libraries from conda-forge, for the scripts that need others than the system's.

# shellcheck disable=SC2034  # The scripts that source this use it.
conda_libraries=(cmake ninja eigen 'fmt>=11' 'spdlog>=1.15' nlohmann_json cli11 libboost-headers
  cpp-httplib libhwy xxhash zstd 'libsqlite<3.50') # Later builds of SQLite may bring 30 MB of ICU.

# Makes the environment $1 with the other arguments in it, unless that has been done.
conda_environment() {
  local prefix=$1 tool
  shift
  [[ $(cat "$prefix/.packages" 2>/dev/null) != "$*" ]] || return 0
  tool=$(command -v micromamba || command -v mamba || command -v conda) || {
    say "This needs micromamba, mamba or conda on the PATH."
    return 1
  }
  say "Installing from conda-forge, into $prefix: $*"
  rm -rf "$prefix"
  "$tool" create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge "$@" >&2
  echo "$*" >"$prefix/.packages"
}
