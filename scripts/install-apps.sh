#!/bin/sh
# Installs the applications that internal/dev/testapps starts.
set -eu
. scripts/lib.sh

# from_conda NAME PACKAGES installs them into .cache/NAME.
from_conda() {
	prefix=$(mkdir -p .cache && cd .cache && pwd -P)/$1
	# A conda prefix holds absolute paths, so a moved checkout needs a new one.
	[ "$(cat "$prefix/.installed" 2>/dev/null)" != "$prefix $2" ] || return 0
	have micromamba || die "micromamba not found; it installs $2 from conda-forge.
Put it on PATH (brew install micromamba, or see \"Micromamba Installation\" in the mamba documentation), then try again."
	say "Installing $2 from conda-forge into .cache/$1."
	rm -rf "$prefix"
	# shellcheck disable=SC2086 # a list of packages
	micromamba create -q -y -p "$prefix" --override-channels -c conda-forge $2
	echo "$prefix $2" >"$prefix/.installed"
}

if ! [ -f /usr/share/dokuwiki/doku.php ] || ! [ -d /usr/share/wordpress/wp-content/themes/twentytwentythree ] ||
	! [ -x /usr/sbin/mariadbd ] || [ "$(php -m 2>/dev/null | grep -c -x -e mbstring -e mysqli -e gd)" != 3 ]; then
	have apt-get || die "The DokuWiki and WordPress tests need Debian's packages, so they run only on Debian and its derivatives."
	# php-cgi meets the need for a web back end, which apt would otherwise
	# meet with Apache. That works only if it is named first.
	install_system "DokuWiki or WordPress" \
		"php-cgi php-cli php-xml php-mbstring php-mysql php-gd dokuwiki wordpress wordpress-theme-twentytwentythree mariadb-server"
fi

from_conda apps "gitea=1.25.5 jupyterlab=4.6.4"
# Apart, since it brings a Node.js of its own.
from_conda code-server "code-server=4.114"
scripts/npm-install.sh testdata/node-red .cache/node-red
