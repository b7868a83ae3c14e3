#!/usr/bin/env bash
# Builds the release archives of the command, and a file of their checksums.
#
#   scripts/release.sh [-v VERSION] [-o FOLDER] [SYSTEM/ARCHITECTURE...]
#
# The defaults are the version that git describes, build/release in the checkout, and all the
# targets below. It needs Go, git, zip and GNU's tar and coreutils. The same commit, tags and
# release of Go give the same bytes.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
known=(linux/amd64 linux/arm64 darwin/amd64 darwin/arm64 windows/amd64)
refuse() { echo "release.sh: $1" >&2 && exit 2; }

version=$(git -C "$root" describe --tags --always --dirty) folder=$root/build/release
while getopts v:o: option; do
  case $option in
  v) version=$OPTARG ;;
  o) folder=$OPTARG ;;
  *) refuse "the arguments are [-v VERSION] [-o FOLDER] [SYSTEM/ARCHITECTURE...]" ;;
  esac
done
shift $((OPTIND - 1))
[[ $version =~ ^[[:alnum:]][[:alnum:].+-]*$ ]] || refuse "the version is '$version', not one like v1.2.3"
targets=("${@:-${known[@]}}")
for target in "${targets[@]}"; do
  [[ " ${known[*]} " == *" $target "* ]] || refuse "the target is '$target', not one of ${known[*]}"
done

mkdir -p "$folder"
folder=$(cd "$folder" && pwd)
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$root"

# Nothing of the builder's settings may reach the archives.
export GOFLAGS=-trimpath CGO_ENABLED=0 GOAMD64=v1 GOARM64=v8.0 GOWORK=off LC_ALL=C TZ=UTC
unset GOOS GOARCH GOEXPERIMENT GZIP TAR_OPTIONS ZIP ZIPOPT
committed=$(git log -1 --format=%ct)

build() { go build -buildvcs=true -ldflags="-s -w -X main.version=$version" -o "$1/" ./cmd/basalt; }

# copy_notices FOLDER copies the licence files of Go and of each module that is linked in.
copy_notices() {
  install -D -t "$1/go" "$(go env GOROOT)"/{LICENSE,PATENTS}
  go list -deps -f '{{with .Module}}{{if not .Main}}{{.Path}} {{.Dir}}{{end}}{{end}}' ./cmd/basalt | sort -u |
    while read -r module source; do
      find "$source" -type f -regextype posix-extended -regex "$source/.*(LICEN[CS]E|COPYING|NOTICE|PATENTS).*" -printf '%P\n' |
        while read -r file; do install -D "$source/$file" "$1/$module/$file"; done
      [[ -d $1/$module ]] || refuse "$module has no licence file"
    done
}

common=$scratch/common
mkdir -p "$common/completions"
git ls-files -z LICENSE README.md docs | xargs -0 cp --parents --target-directory "$common"
build "$scratch"
for shell in bash:basalt.bash zsh:_basalt fish:basalt.fish powershell:basalt.ps1; do
  "$scratch/basalt" completion "${shell%:*}" >"$common/completions/${shell#*:}"
done

for target in "${targets[@]}"; do
  export GOOS=${target%/*} GOARCH=${target#*/}
  name=basalt-$version-$GOOS-$GOARCH
  cp -r "$common" "$scratch/$name"
  copy_notices "$scratch/$name/third-party"
  chmod -R u=rwX,go=rX "$scratch/$name"
  find "$scratch/$name" -type f -exec chmod 644 {} +
  build "$scratch/$name"
  chmod 755 "$scratch/$name"/basalt*
  find "$scratch/$name" -exec touch --date "@$committed" {} +
  if [[ $GOOS == windows ]]; then
    archive=$name.zip
    (cd "$scratch" && find "$name" | sort | zip -q -9 -X -@ "$archive")
  else
    archive=$name.tar.gz
    tar -C "$scratch" --format=gnu --sort=name --owner=0 --group=0 --numeric-owner -c "$name" | gzip -9 -n >"$scratch/$archive"
  fi
  mv "$scratch/$archive" "$folder"
done

# Archives of this version from earlier runs count too.
cd "$folder"
shopt -s nullglob
sha256sum "basalt-$version"-{darwin,linux,windows}-* | tee "basalt-$version-checksums.txt"
