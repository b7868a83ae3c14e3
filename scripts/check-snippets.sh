#!/usr/bin/env bash
# Runs every Go snippet of the README and the docs: those for a GPU if there is one, and
# those for MPI if a launcher is given, such as `scripts/check-snippets.sh mpiexec`.
set -euo pipefail
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

go run -C internal/gen ./snippets ../.. >"$scratch/snippets.go"
go build -gcflags='-N -l' -o "$scratch/snippets" "$scratch/snippets.go" # unoptimised, for speed
cd "$scratch"
./snippets | tail -n 1
if (($#)); then
	for part in main world; do "$@" -n 2 ./snippets "$part"; done
fi
