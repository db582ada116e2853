#!/usr/bin/env bash
# amd.sh TEXTS: the kernels that PoCL was given while it posed as AMD's GPU compile for real ones, of
# either wave size. They spill nothing to memory, and need at most 32 KiB of local memory. Every variant
# of the portable family is taken, and one of each other file.
# shellcheck source=../../check.sh
source "$(dirname "$0")/../../check.sh"

command -v clang-19 >/dev/null || skip "there is no clang-19"
libraries=$(dirname /usr/lib/*/amdgcn/bitcode/ocml.bc)
[[ -d $libraries ]] || skip "there is no rocm-device-libs"

declare -A texts files
for text in "$1"/*.cl; do
  # The file in which the last kernel stands. Those of the suite itself are named otherwise.
  file=$(awk -F'"' '/^#line /{ name = $2 } /void bf_kernel_/{ last = name } END { print last }' "$text")
  [[ $file == */*.kernel && $file != */cpu/* ]] || continue
  [[ $file == */portable/* ]] || unset "files[${texts[$file]-none}]"
  texts[$file]=$text files[$text]=$file
done
for file in hal/scan/portable/scan algorithms/sort/portable/onesweep \
  algorithms/segmented/portable/{scan,short_sort,long_sort} \
  algorithms/{select/portable/{vote,compact},histogram/histogram,permute/permute,search/search} \
  algorithms/{spatial/{bvh/bvh_batches,neighbors/neighbor_rows},fluid/fluid_step} \
  algorithms/exact/{cells,exact_sum,partition,scatter_{bins,direct,privatized,sorted}} \
  algorithms/merge/merge \
  algorithms/top_k/{block_bests,by_samples} \
  algorithms/similarity/{pairs,dense_tiles,posting_search} \
  algorithms/{lsh/lsh_hashes,image/noise,random/random_fill}; do
  [[ ${texts[$file.kernel]-} ]] || fail "no program was made from $file.kernel"
done

for text in "${!files[@]}"; do
  file=${files[$text]}
  for gpu in gfx90a:64 gfx1030:32; do
    sed -E "s/^(#define (BF_SUBGROUP_WIDTH|SUBGROUP)) 64/\1 ${gpu#*:}/" "$text" >code.cl
    exits 0 clang-19 --target=amdgcn-amd-amdhsa -mcpu="${gpu%:*}" -mcode-object-version=4 \
      --rocm-device-lib-path="$libraries" -cl-std=CL1.2 -cl-fp32-correctly-rounded-divide-sqrt \
      -O3 -w -S -o code.s code.cl
    grep -q '\.amdhsa_kernel bf_kernel_' code.s || fail "$file gave no kernel for $gpu"
    if grep -E '\.vgpr_spill_count: +[1-9]' code.s; then fail "$file spills on $gpu"; fi
    awk '$1 == ".group_segment_fixed_size:" && $2 > 32768 { exit 1 }' code.s ||
      fail "$file needs over 32 KiB of local memory on $gpu"
    [[ $file != */portable/* ]] || grep -q ds_bpermute code.s || fail "$file has no shuffle on $gpu"
  done
done
echo "${#files[@]} programs from ${#texts[@]} files compile"
