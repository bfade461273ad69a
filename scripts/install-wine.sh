#!/bin/sh
# Installs Wine, under which the tests tagged apps run the Windows build.
set -eu
. scripts/lib.sh

[ "$(uname -sm)" = "Linux x86_64" ] || exit 0
{ have wine && have x86_64-w64-mingw32-gcc; } || install_system "Wine with MinGW" \
	"wine wine64 gcc-mingw-w64-x86-64-win32" "wine mingw64-gcc" "wine mingw-w64-gcc" ""

# Go's runtime takes its random bytes from a library that Wine 8 lacks.
mkdir -p .cache/wine
x86_64-w64-mingw32-gcc -shared -x c -o .cache/wine/bcryptprimitives.dll - -ladvapi32 <<'SOURCE'
#include <windows.h>
BOOLEAN NTAPI SystemFunction036(PVOID, ULONG);
__declspec(dllexport) BOOL WINAPI ProcessPrng(PBYTE bytes, SIZE_T count) { return SystemFunction036(bytes, count); }
SOURCE
