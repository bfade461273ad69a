#!/bin/sh
# Usage: scripts/npm-install.sh FROM TO
# Installs FROM/package.json into TO/node_modules, unless that is up to date.
# Some npm packages hold Go files, so TO must be a folder that ./... skips.
set -eu
from=$1 to=$2

scripts/ensure.sh node

want=$({
	uname -sm
	cat "$from"/package*.json
} | cksum)
stamp=$to/node_modules/.installed
[ "$(cat "$stamp" 2>/dev/null)" = "$want" ] && exit 0

rm -rf "$to/node_modules" "$to/package-lock.json"
mkdir -p "$to"
cp "$from"/package*.json "$to"
[ -f "$from/.npmrc" ] && cp "$from/.npmrc" "$to"
verb=install
[ -f "$to/package-lock.json" ] && verb=ci
(cd "$to" && npm "$verb" --ignore-scripts --no-audit --no-fund --loglevel=error)
mkdir -p "$to/node_modules"
echo "$want" >"$stamp"
