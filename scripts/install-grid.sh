#!/bin/sh
# Installs the Selenium Grid that internal/dev/testapps starts, and the driver of its nodes.
set -eu
. scripts/lib.sh

have chromedriver || install_system chromedriver chromium-driver chromedriver chromium "brew install --cask chromedriver"
have mvn || install_system Maven maven maven maven "brew install maven"

pom=testdata/grid/pom.xml
jars=$(mkdir -p .cache && cd .cache && pwd -P)/grid
if ! cmp -s "$pom" "$jars/pom.xml"; then
	say "Installing Selenium Grid from Maven into .cache/grid."
	rm -rf "$jars"
	mvn -q -B -f "$pom" dependency:copy-dependencies -DoutputDirectory="$jars"
	cp "$pom" "$jars/pom.xml"
fi
