#!/bin/sh
# Installs the Codex and Gemini CLIs and the checker of Desktop bundles, which the tests tagged apps run.
set -eu
. scripts/lib.sh

scripts/npm-install.sh testdata/hosts .cache/hosts
have git || install_system Git git git git "brew install git"
# They run in a network namespace, which only Linux has.
[ "$(uname -s)" != Linux ] || have ip || install_system "The ip command" iproute2 iproute iproute2 ""
