#!/usr/bin/env bash
# amd.sh TEXTS: the kernels that PoCL was given while it posed as a GPU compile for AMD's GPUs, of
# either wave size, and need no scratch memory for spills. One variant of each file is taken.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

command -v clang-19 >/dev/null || skip "there is no clang-19"
libraries=$(dirname /usr/lib/*/amdgcn/bitcode/ocml.bc)
[[ -d $libraries ]] || skip "there is no rocm-device-libs"

declare -A texts
for text in "$1"/*.cl; do
  # The file in which the last kernel stands. Those of the suite itself are named otherwise.
  file=$(awk -F'"' '/^#line /{ name = $2 } /BF_KERNEL .*void bf_kernel_/{ last = name } END { print last }' "$text")
  [[ $file != */*.kernel || $file == */cpu/* ]] || texts[$file]=$text
done
for file in hal/scan/portable/scan algorithms/{sort/portable/sort,segmented/{scan,portable/sort}} \
  algorithms/{select/portable/{vote,compact},histogram/histogram,permute/permute,search/search} \
  algorithms/{spatial/{bvh/bvh_batches,neighbors/neighbor_rows},fluid/fluid_step} \
  algorithms/similarity/{pairs,dense_tiles,posting_search} \
  algorithms/{lsh/lsh_hashes,image/noise,random/random_fill}; do
  [[ ${texts[$file.kernel]-} ]] || fail "no program was made from $file.kernel"
done

for file in "${!texts[@]}"; do
  for gpu in gfx90a gfx1030; do
    exits 0 clang-19 --target=amdgcn-amd-amdhsa -mcpu=$gpu -mcode-object-version=4 \
      --rocm-device-lib-path="$libraries" -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt \
      -O3 -w -S -o code.s "${texts[$file]}"
    grep -q '\.amdhsa_kernel bf_kernel_' code.s || fail "$file gave no kernel for $gpu"
    if grep -E '\.vgpr_spill_count: +[1-9]' code.s; then fail "$file spills on $gpu"; fi
  done
done
echo "${#texts[@]} files compile"
