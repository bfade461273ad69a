#!/bin/sh
# Installs the PDF manuals that reading PDFs is measured on, and pdftotext, which it is measured against.
set -eu
. scripts/lib.sh

packages="poppler-utils bash-doc debian-faq debian-policy debian-reference-en developers-reference maint-guide libtasn1-doc"
# shellcheck disable=SC2086 # a list of packages
if ! dpkg -s $packages >/dev/null 2>&1; then
	have apt-get || die "The measurement of reading PDFs needs Debian's manuals, so it runs only there."
	install_system "pdftotext or a PDF manual" "$packages"
fi
