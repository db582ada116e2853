#!/usr/bin/env bash
# failures.sh PROGRAM POSE: a driver that fails a launch, does not load, or offers no device.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

output=$("$1" warning 2>&1) || (($? != 77)) || skip "$output"

failure='the driver took the launch of bf_kernel_doomed and then failed it [^:]*'
exits 0 env LD_PRELOAD="$2" POSE_AS=unreliable "$1" failed_launch
says "^(thrown: $failure){3}afterwards: 1 $"
exits 0 env LD_PRELOAD="$2" POSE_AS=unreliable "$1" unwaited_launch
says "bifold: no call waited for this error: $failure"

unset OCL_ICD_FILENAMES BIFOLD_DEVICE
rm -rf broken pocl
mkdir broken pocl
echo libabsent-driver.so.1 >broken/absent.icd
OCL_ICD_VENDORS=$PWD/broken exits 77 "$1" warning
says 'no OpenCL device found: the driver in .*/broken/absent.icd does not load: libabsent-driver.so.1: cannot open'

cp /etc/OpenCL/vendors/pocl.icd pocl || skip "PoCL is not the system's"
touch file
exits 77 env -u POCL_CACHE_DIR -u XDG_CACHE_HOME HOME="$PWD/file" OCL_ICD_VENDORS="$PWD/pocl" "$1" warning
says 'cannot make its cache folder in .*/file, which HOME names'
[[ $output != *install* ]] || fail "a driver that is there is asked for: $output"
