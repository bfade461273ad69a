#!/bin/sh
# Usage: bench/fetch-pages.sh TO
# Unpacks Debian's documentation packages under TO, unless they are there.
# Unpacking needs no root, and works in images that leave out /usr/share/doc.
set -eu
. scripts/lib.sh
to=$1

want=$(cksum <"$0")
[ "$(cat "$to/.installed" 2>/dev/null)" = "$want" ] && exit 0

have apt-get || die "The default pages come from Debian's packages. Give a folder of HTML files instead:
  make bench BENCH_FLAGS='-pages /path/to/folder'"

# The real packages have the release in their names, as python3.11-doc has.
versioned() {
	apt-cache depends "$1" 2>/dev/null | awk '/Depends: .*-doc/ { print $2; exit }'
}

# The libjs packages hold the scripts that Python's pages link to.
download() {
	python=$(versioned python3-doc) postgresql=$(versioned postgresql-doc)
	[ -n "$python" ] && [ -n "$postgresql" ] &&
		(cd "$to" && apt-get -qq -o APT::Sandbox::User="$(id -un)" download "$python" "$postgresql" \
			libjs-sphinxdoc libjs-jquery libjs-underscore sqlite3-doc git-doc apache2-doc debian-reference-ja)
}

say "Fetching Debian's documentation packages into $to."
rm -rf "$to"
mkdir -p "$to"
if ! download; then
	can_apt || die "The packages could not be fetched. Run sudo apt-get update, then try again."
	apt_get update || true
	download || die "The packages could not be fetched. Check apt's sources, or pass -pages."
fi
for deb in "$to"/*.deb; do
	dpkg-deb -x "$deb" "$to"
	# shellcheck disable=SC2016 # dpkg-deb expands these
	dpkg-deb -W --showformat '${Package} ${Version}\n' "$deb" >>"$to/packages.txt"
	rm "$deb"
done
echo "$want" >"$to/.installed"
