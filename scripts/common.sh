# What the scripts share. Source it from bash.
# shellcheck shell=bash
set -euo pipefail

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)
cd "$root"

step() { printf '\n== %s\n' "$*"; }
fail() { printf 'error: %s\n' "$*" >&2; exit 1; }

# toolchain VARIABLE PACKAGE..: prints the prefix that the environment variable names, or else
# makes one under target/ from these conda-forge packages.
toolchain() {
    local variable=$1 prefix=${!1:-}
    shift
    if [[ -z $prefix ]]; then
        prefix=$root/target/toolchains/$variable
        if [[ ! -x $prefix/bin/cargo ]]; then
            command -v micromamba >/dev/null ||
                fail "install micromamba, or set $variable to a prefix that has: $*"
            micromamba create --quiet --yes --prefix "$prefix" --channel conda-forge "$@" >&2 ||
                fail "micromamba could not install: $*"
        fi
    fi
    [[ -x $prefix/bin/cargo ]] || fail "$variable: there is no $prefix/bin/cargo"
    printf '%s\n' "$prefix"
}

# A recent Rust with the source of its standard library, and that library built for wasm32.
recent_toolchain() {
    toolchain ECS_RECENT_RUST rust=1.96 rust-src=1.96 rust-std-wasm32-unknown-unknown=1.96
}

# using PREFIX COMMAND..: runs a command with that toolchain.
using() {
    local prefix=$1
    shift
    PATH=$prefix/bin:$PATH RUSTC=$prefix/bin/rustc "$@"
}

# Installs what checks the explorer's page, and Node if there is none. Its programs are then on the PATH.
page_tools() {
    PATH=$root/ecs-explorer/node_modules/.bin:$PATH:$root/target/node/bin
    if ! command -v npm >/dev/null; then
        command -v micromamba >/dev/null || fail "install Node 20 or later, or micromamba"
        micromamba create --quiet --yes --prefix "$root/target/node" --channel conda-forge nodejs=22
    fi
    (cd "$root/ecs-explorer" && npm install --no-package-lock --no-audit --no-fund --prefer-offline --loglevel=error)
}
