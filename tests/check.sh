# shellcheck shell=bash
# What the test scripts share. The first check that fails ends the script.
set -euo pipefail

fail() {
  echo "FAILED: $*"
  exit 1
}

skip() {
  echo "skipped: $*"
  exit 77
}

thorough() { [[ ${BIFOLD_THOROUGH-} == ON ]]; }

# exits STATUS COMMAND...: leaves what it printed, on either stream, in $output.
exits() {
  local status=0
  output=$("${@:2}" 2>&1) || status=$?
  ((status == $1)) || fail "${*:2} exited $status, not $1:"$'\n'"$output"
}

# says PATTERN: the last command printed this. CMake wraps its messages, so lines are joined.
says() {
  grep -qE -- "$1" <<<"$(tr -s ' \n' ' ' <<<"$output")" || fail "no \"$1\" in:"$'\n'"$output"
}

without_devices() {
  mkdir -p no-drivers
  env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS="$PWD/no-drivers" CUDA_VISIBLE_DEVICES= "$@"
}

# need_device BIFOLD
need_device() {
  output=$("$1" devices 2>&1) || [[ $output != *"device found"* ]] || skip "$output"
}

# on_ranks COUNT COMMAND...: through $MPIEXEC, on this machine alone. Other MPIs pass over the settings.
on_ranks() {
  OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1 OMPI_MCA_rmaps_base_oversubscribe=1 \
    PRTE_MCA_rmaps_default_mapping_policy=:oversubscribe OMPI_MCA_hwloc_base_binding_policy=none \
    OMPI_MCA_mpi_yield_when_idle=1 OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader \
    OMPI_MCA_btl_vader_single_copy_mechanism=none OMPI_MCA_oob_tcp_if_include=lo HWLOC_COMPONENTS=-opencl \
    "$MPIEXEC" -n "$@" </dev/null
}

# need_modules MODULE...: of $PYTHON.
need_modules() {
  local module
  for module; do
    "$PYTHON" -c "import importlib.util as u; exit(not u.find_spec('$module'))" ||
      skip "$PYTHON has no $module"
  done
}

# build SOURCE_FOLDER BUILD_FOLDER [CMAKE_ARG]...: from nothing.
build() {
  rm -rf "$2"
  exits 0 "$CMAKE" -S "$1" -B "$2" "${@:3}"
  exits 0 "$CMAKE" --build "$2"
}
