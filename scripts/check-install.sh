#!/usr/bin/env bash
# Checks that Basalt installs and solves outside the checkout in each way of docs/install.md.
# It runs on linux/amd64, and leaves git's settings and Go's module cache as they are.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
module=github.com/basalt-go/basalt version=v0.0.1
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

# expect WHAT GOT WANT
expect() {
  [[ $2 == "$3" ]] || { printf '%s: got\n%s\nwant\n%s\n' "$@" >&2 && exit 1; }
  echo "ok  $1"
}

# check_command WHENCE PATH runs the command with an empty environment.
check_command() {
  expect "$1: version" "$(env -i "$2" version | sed -n 1p)" "basalt $version"
  rm -f x.mtx
  env -i "$2" solve A.mtx b.mtx -o x.mtx --device cpu >/dev/null
  expect "$1: solution" "$(tail -n 3 x.mtx | xargs printf '%.6f ')" "1.000000 2.000000 3.000000 "
}
printf '%s\n' '%%MatrixMarket matrix coordinate real symmetric' '3 3 5' '1 1 2' '2 1 -1' '2 2 2' '3 2 -1' '3 3 2' >A.mtx
printf '%s\n' '%%MatrixMarket matrix array real general' '3 1' 0 0 4 >b.mtx

export LC_ALL=C
"$root/scripts/release.sh" -v $version -o . linux/amd64 >/dev/null
sha256sum --check --ignore-missing basalt-$version-checksums.txt
tar -xzf basalt-$version-linux-amd64.tar.gz
check_command "release archive" basalt-$version-linux-amd64/basalt

# From here on nothing is fetched: other modules come from the files of Go's module cache.
go mod download -C "$root"
GOPROXY=file://$(go env GOMODCACHE)/cache/download
export GOPROXY GOSUMDB=off GOPRIVATE=$module GOMODCACHE=$scratch/modules GOBIN=$scratch/bin GOFLAGS='-trimpath -modcacherw' GOWORK=off
export GIT_CONFIG_GLOBAL=$scratch/gitconfig GIT_ALLOW_PROTOCOL=file

# The repository has the working tree, committed or not.
git init --quiet --initial-branch main repository
git -C "$root" ls-files -z --cached --others --exclude-standard | (cd "$root" && xargs -0 cp --parents --target-directory "$scratch/repository")
git -C repository add --all
git -C repository -c user.name=check -c user.email= commit --quiet --message "Add the working tree"
git -C repository tag $version
git config --global url."file://$scratch/repository".insteadOf https://$module

# The build cache holds nothing of Basalt under a version, and compiling it unoptimised is quicker.
quick="-gcflags=$module/...=-N -l -dwarf=false"
CGO_ENABLED=0 go install "$quick" $module/cmd/basalt@$version
check_command "go install" bin/basalt

mkdir program
cd program
sed -n '/^```go$/,/^```$/{/^```/!p}' "$root/docs/install.md" >main.go
go mod init program 2>/dev/null
go get $module@$version
go get .
CGO_ENABLED=1 go build "$quick" # so that any need of C would show
expect "go get: solution" "$(env -i ./program)" "[1.000000 2.000000 3.000000]"
expect "go get: static linking" "$(readelf --dynamic program | xargs)" "There is no dynamic section in this file."
