#!/bin/sh
# Usage: scripts/install-apps.sh [NAME...]
# Installs the applications that internal/dev/testapps starts: those named, or all.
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

# from_debian NAME PACKAGES installs a PHP application.
from_debian() {
	have apt-get || die "$1 needs Debian's packages, so it runs only on Debian and its derivatives."
	# php-cgi meets the need for a web back end, which apt would otherwise
	# meet with Apache. That works only if it is named first.
	install_system "$1" "php-cgi php-cli php-xml php-mbstring $2"
}

php_has() { php -m 2>/dev/null | grep -q -x "$1"; }

[ $# -gt 0 ] || set -- dokuwiki wordpress gitea jupyterlab code-server node-red
for app; do
	case $app in
	dokuwiki)
		{ [ -f /usr/share/dokuwiki/doku.php ] && php_has mbstring; } || from_debian DokuWiki dokuwiki
		;;
	wordpress)
		{ [ -d /usr/share/wordpress/wp-content/themes/twentytwentythree ] && [ -x /usr/sbin/mariadbd ] &&
			php_has mbstring && php_has mysqli && php_has gd; } ||
			from_debian WordPress "php-mysql php-gd wordpress wordpress-theme-twentytwentythree mariadb-server"
		;;
	gitea | jupyterlab) from_conda apps "gitea=1.25.5 jupyterlab=4.6.4" ;;
	# Apart, since it brings a Node.js of its own.
	code-server) from_conda code-server "code-server=4.114" ;;
	node-red) scripts/npm-install.sh testdata/node-red .cache/node-red ;;
	*) die "No application is named $app. There are dokuwiki, wordpress, gitea, jupyterlab, code-server and node-red." ;;
	esac
done
