#!/bin/sh
# Installs the applications that internal/testapps starts.
set -eu
. scripts/lib.sh

prefix=$PWD/.cache/apps
packages="gitea=1.25.5 jupyterlab=4.6.4"

# A conda prefix holds absolute paths, so a moved checkout needs a new one.
if [ "$(cat "$prefix/.installed" 2>/dev/null)" != "$prefix $packages" ]; then
	have micromamba || die "micromamba not found; it installs Gitea and JupyterLab from conda-forge.
Put it on PATH (brew install micromamba, or see \"Micromamba Installation\" in the mamba documentation), then try again."
	say "Installing $packages from conda-forge into .cache/apps."
	rm -rf "$prefix"
	# shellcheck disable=SC2086 # a list of packages
	micromamba create -q -y -p "$prefix" --override-channels -c conda-forge $packages
	echo "$prefix $packages" >"$prefix/.installed"
fi

if ! [ -f /usr/share/dokuwiki/doku.php ] || ! php -m 2>/dev/null | grep -q mbstring; then
	have apt-get || die "The DokuWiki test needs Debian's dokuwiki package, so it runs only on Debian and its derivatives."
	# php-cgi meets dokuwiki's need for a web back end, which apt would
	# otherwise meet with Apache. That works only if it is named first.
	install_system DokuWiki "php-cgi php-cli php-xml php-mbstring dokuwiki"
fi
