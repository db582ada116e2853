#!/usr/bin/env bash
# pkg_config.sh PREFIX: with pkg-config's flags and no others, C and Fortran programs build against a
# moved prefix, and run. $CFLAGS is for a library that has sanitizers.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

command -v pkg-config >/dev/null || skip "there is no pkg-config"
PKG_CONFIG_PATH=$(dirname "$(find "$1" -name "bifold-$BACKEND.pc")")
export PKG_CONFIG_PATH
exits 0 pkg-config --atleast-version 0.2 bifold
read -ra own_flags <<<"${CFLAGS-}"
# shellcheck disable=SC2162  # pkg-config escapes the spaces in a path
{
  read -a flags <<<"$(pkg-config --cflags --libs "bifold-$BACKEND")"
  read module <<<"$(pkg-config --variable=fortran_source bifold)"
}

exits 0 "${CC:-cc}" "${own_flags[@]}" "$SOURCE/tests/package/pkg_config/main.c" "${flags[@]}" -o from-c
exits 0 ./from-c
[[ ${output,,} == *"backend: $BACKEND"* ]] || fail "the backend is not $BACKEND: $output"
says 'sum: 14 |device found'

command -v "${FC:-gfortran}" >/dev/null || skip "C works, but there is no gfortran"
exits 0 "${FC:-gfortran}" "${own_flags[@]}" "$module" "$SOURCE/tests/package/pkg_config/main.f90" "${flags[@]}" \
  -o from-fortran
exits 0 ./from-fortran
says '^backend: (CUDA|OpenCL) $'
