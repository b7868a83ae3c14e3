#!/usr/bin/env bash
# The run.sh of the bundle that scripts/gpu-bundle.sh builds.
set -uo pipefail

usage() {
	cat >&2 <<'END'
usage: run.sh [STEP]...        default: test cpu sanitize cli bench
  test             the conformance suite, other tests and the doctor on the GPU, and the suite without the toolkit
  load             goroutines, Free and Close, 10,000 solves and a full card; nothing else may use the GPU
  cpu              the conformance suite and the kernels' tests, on this processor
  sanitize         the conformance suite under compute-sanitizer's memcheck
  racecheck        the same under racecheck
  cli              check_cli.py: read, and cg, direct, auto and eigs on the GPU
  bench [REGEXP]   the benchmarks, by default ^gpu; results also go to $OUT/bench.json
Every step runs; the exit status is 1 if any failed. TESTFLAGS and BENCHFLAGS add flags.
END
	exit 2
}

here=$(cd "$(dirname "$0")" && pwd)
export BASALT_TESTDATA=$here/shared
read -ra test_flags <<<"${TESTFLAGS:-}"
read -ra bench_flags <<<"${BENCHFLAGS:-}"
failures=()

# attempt runs a command and remembers if it failed.
attempt() {
	local start=$SECONDS
	echo "== ${*//$here\//}"
	"$@" || failures+=("${*//$here\//}")
	echo "== $((SECONDS - start)) s"
}

on_gpu() { BASALT_REQUIRE_GPU=1 attempt "$@" "${test_flags[@]}"; }
# Some cases run out of memory on purpose, and Basalt checks every status itself.
# The sanitizer keeps a core busy, so the cases are dealt out to SHARDS processes. Unless launches
# block, it reports internal errors of its own when several threads use one stream.
sanitize() {
	local shards=${SHARDS:-8}
	on_gpu xargs --arg-file <(seq 0 $((shards - 1))) -P "$shards" -I SHARD compute-sanitizer --tool "$1" --report-api-errors no \
		--force-blocking-launches --error-exitcode 1 "$here/conform.test" -test.run '^TestCUDA' -shards "$shards" -shard SHARD
}
check_cli() { attempt python3 "$here/shared/check_cli.py" "$here/basalt" "$1" "$here/shared/matrices" "${@:2}"; }

step_test() {
	on_gpu "$here/conform.test" -test.run '^TestCUDA'
	on_gpu "$here/cuda.test"
	BASALT_DEVICE=cuda BASALT_TEST_RANKS=2 on_gpu "$here/dist.test"
	for example in kernel nvvm; do attempt "$here/$example"; done
	attempt "$here/basalt" doctor
	BASALT_CUDA_TOOLKIT=none attempt "$here/basalt" check --device cuda
}
step_load() { BASALT_REQUIRE_ALL=1 BASALT_GPU_ALONE=1 on_gpu "$here/conform.test" -test.run '^TestLoadFullGPU|^TestLoad(Many|Free|Endurance)/cuda'; }
step_cpu() {
	attempt "$here/conform.test" -test.run '^TestCPU' "${test_flags[@]}"
	for kernels in kernel gemm vmath paint; do attempt "$here/$kernels.test" "${test_flags[@]}"; done
}
step_sanitize() { sanitize memcheck; }
step_racecheck() { sanitize racecheck; }
step_cli() {
	check_cli read
	for check in cg direct auto eigs; do check_cli "$check" --device cuda; done
}
step_bench() { attempt "$here/bench" -run "$pattern" -json "${OUT:-.}/bench.json" "${bench_flags[@]}"; }

(($#)) || set -- test cpu sanitize cli bench
steps=() pattern='^gpu' previous=''
for word; do
	if declare -F "step_$word" >/dev/null; then
		steps+=("$word")
	elif [[ $previous == bench ]]; then
		pattern=$word
	else
		usage
	fi
	previous=$word
done

for step in "${steps[@]}"; do "step_$step"; done
if ((${#failures[@]})); then
	printf 'FAILED: %s\n' "${failures[@]}"
	exit 1
fi
