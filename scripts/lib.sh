# shellcheck shell=sh
# Helpers for the scripts beside this file, which run from the repository root.

have() { command -v "$1" >/dev/null 2>&1; }

say() { printf '%s\n' "$*" >&2; }

die() {
	say "$@"
	exit 1
}

# can_apt succeeds when Debian packages can be installed without a prompt.
can_apt() {
	have apt-get && { [ "$(id -u)" = 0 ] || sudo -n true 2>/dev/null; }
}

as_root() {
	if [ "$(id -u)" = 0 ]; then "$@"; else sudo -n "$@"; fi
}

apt_get() {
	as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@" >/dev/null
}

# install_system WHAT APT DNF PACMAN BREW installs the Debian packages APT, or
# exits with the command to run. DNF and PACMAN are package lists too; BREW is
# a whole command.
install_system() {
	if can_apt; then
		say "$1 not found: installing $2 with apt-get."
		# One broken source must not stop an install that the others can serve.
		apt_get update || true
		# shellcheck disable=SC2086 # a list of packages
		apt_get install -y --no-install-recommends $2
		return
	fi
	if have apt-get; then
		hint="sudo apt-get install --no-install-recommends $2"
	elif have dnf; then
		hint="sudo dnf install $3"
	elif have pacman; then
		hint="sudo pacman -S $4"
	elif have brew || [ "$(uname -s)" = Darwin ]; then
		hint=$5
	else
		die "$1 not found. Install it with your system's package manager, then try again."
	fi
	die "$1 not found. Run this, then try again:
  $hint"
}
