#!/usr/bin/env bash
# no_device.sh PROGRAM_FOLDER: each program gives the remedy, and conformance is a skip.
# shellcheck source=../check.sh
source "$(dirname "$0")/../check.sh"

remedy='no (OpenCL|CUDA) device found.*(pocl-opencl-icd|-DBIFOLD_BACKEND=OPENCL)'
exits 1 without_devices "$1/bifold" devices
says "^bifold: $remedy"
exits 1 without_devices "$1/bifold" devices --json
says '\[\]'
exits 1 without_devices "$1/bifold-bench"
says "^bifold-bench: $remedy"
exits 77 without_devices "$1/bifold-conformance"
says "^skipped: $remedy"
