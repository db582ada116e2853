#!/usr/bin/env bash
# on_driver.sh FOLDER PACKAGE COMMAND...: runs the command with that package of conda-forge as its
# only OpenCL driver. The package is installed in the folder, once.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

installed=$1/$2.installed
if [[ ! -e $installed ]]; then
  command -v micromamba >/dev/null || skip "there is no micromamba to install $2 with"
  rm -rf "$1"
  exits 0 micromamba create --yes --quiet --prefix "$1" --override-channels --channel conda-forge "$2"
  touch "$installed"
fi
unset OCL_ICD_FILENAMES
LD_LIBRARY_PATH=$1/lib OCL_ICD_VENDORS=$1/etc/OpenCL/vendors exec "${@:3}"
