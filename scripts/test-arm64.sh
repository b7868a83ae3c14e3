#!/usr/bin/env bash
# Runs the tests for linux/arm64 under qemu, on a Linux 6.7 or later for amd64.
#
#   scripts/test-arm64.sh [FLAGS AND PACKAGES OF go test]     default: ./...
#
# It needs Debian's qemu-user, gcc-aarch64-linux-gnu and libc6-dev-arm64-cross. This machine's
# MKL, MPI and NVIDIA libraries are for amd64, so their tests skip; BASALT_OPENBLAS may name an
# OpenBLAS for arm64.
set -euo pipefail
cd "$(dirname "$0")/.."

scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

# The settings are flags, since some tests start children with an empty environment.
printf '#!/bin/sh\nexec %s -cpu neoverse-n1 -L /usr/aarch64-linux-gnu "$@"\n' "$(command -v qemu-aarch64)" >"$scratch/qemu"
chmod +x "$scratch/qemu"
elf_header='\x7fELF\x02\x01\x01\x00\x00\x00\x00\x00\x00\x00\x00\x00\x02\x00\xb7\x00'

export GOARCH=arm64 CGO_ENABLED=0 CC=aarch64-linux-gnu-gcc BASALT_TEST_MPIEXEC=none
unset BASALT_REQUIRE_ALL BASALT_MKL BASALT_NVRTC

# Tests start their own binaries again, so the kernel must know to hand those to qemu.
# It is told in a namespace, which leaves the rest of the machine as it is.
unshare --map-root-user --mount bash -ec '
  mount --types binfmt_misc binfmt_misc /proc/sys/fs/binfmt_misc
  printf %s "$0" >/proc/sys/fs/binfmt_misc/register
  exec go test -vet=off -timeout 1h "$@"' ":arm64:M::$elf_header::$scratch/qemu:" "${@:-./...}"
