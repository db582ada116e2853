# Oclgrind sees stray accesses and races that PoCL hides, but is a thousand times slower.
# Version 21.10 lacks intrinsics that LLVM's optimiser and inliner emit, so both are off.

# add_oclgrind(<name> <primitives> <max size> <doctest argument>... [GROUPS_OF <size>] [THOROUGH])
function(add_oclgrind name primitives size)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" GROUPS_OF "")
  if(NOT arg_GROUPS_OF)
    set(arg_GROUPS_OF 1024)
  endif()
  bifold_add_test(oclgrind.${name} NEEDS bifold-conformance OCLGRIND COST 30
    ENVIRONMENT BIFOLD_PRIMITIVES=${primitives}
    COMMAND "${CMAKE_CURRENT_SOURCE_DIR}/oclgrind.sh" "${OCLGRIND}" --data-races --max-wgsize ${arg_GROUPS_OF}
            --build-options "-cl-opt-disable -Dalways_inline=noinline"
            "${conformance}" --max-size ${size} ${arg_UNPARSED_ARGUMENTS})
endfunction()

string(JOIN "," layer hal/devices hal/dialect hal/families hal/faults hal/groups primitives/host
  hal/launches hal/memory hal/programs hal/queues hal/resources hal/transfers)
add_oclgrind(layer portable 300 "--test-suite=${layer}" THOROUGH)
add_oclgrind(math portable 300 --rounds 1 "--test-case=*keeps to its bound<f64>" THOROUGH)
string(JOIN "," algorithms
  "select and partition keep*" "a selection that does not fit*" "a segment's float sum*"
  "offsets that fall*" "an index out of range*" "a count above the capacity*" "*histogram*")
add_oclgrind(algorithms portable 300 "--test-case=${algorithms}" GROUPS_OF 32)
# Enough elements for more than one group.
string(JOIN "," primitives
  "sums scan in the documented order*<f32>" "scans work at any offset*<f64>"
  "a sum has the bits*<u32>" "random keys sort*<f32>" "values of any size*<3>>")
add_oclgrind(portable portable 2500 "--test-case=${primitives}" GROUPS_OF 64)
add_oclgrind(portable_segments portable 2500 GROUPS_OF 64 THOROUGH
  "--test-case=each segment's keys*<f32>,the last run ends*")
add_oclgrind(portable_rest portable 9000 THOROUGH
  "--test-case=${primitives},a segmented sort is stable*,a user's operator starts afresh*")
# Enough keys to be sampled.
add_oclgrind(top_k portable 4200 GROUPS_OF 32 "--test-case=top_k of counted*" THOROUGH)
add_oclgrind(cpu cpu 5000 "--test-case=${primitives}")
add_oclgrind(exact portable 60 --rounds 1 GROUPS_OF 32
  "--test-case=[random] scatter_add*<f32>,exact_sum is exact at any*<f32>,a cell outside*<f64>")
add_oclgrind(comparison portable 1777 "--test-case=structs of 3 bytes sort*")
add_oclgrind(comparison_rest portable 7001 GROUPS_OF 32 THOROUGH
  "--test-case=*gives a permutation,structs of 256 bytes with*")
add_oclgrind(neighbors portable 40 "--test-case=points that are remote*,a kernel's loop meets*" THOROUGH)
add_oclgrind(fluid portable 13 "--test-case=a user's kernel finds a particle's*,an attached array follows*<3>>")
# Enough triangles for more than one tile.
add_oclgrind(bvh portable 260 "--test-case=a tree answers as brute force does before and after a refit")
add_oclgrind(winding portable 1600 GROUPS_OF 64 "--test-case=a soup whose triangles*" THOROUGH)
add_oclgrind(lsh portable 20 "--test-case=five matches among*,an empty row has no*,rerank finds the best*" THOROUGH)
add_oclgrind(images portable 300 "--test-case=*order can be floats*,a kernel reads an image*,a random element*<u32>")

foreach(primitives portable cpu)
  add_oclgrind(random_${primitives} ${primitives} 40 --rounds 3 "--test-case=[random]*"
    "--test-case-exclude=*<i32>,*<i64>,*f64*" THOROUGH)
endforeach()
# Oclgrind lacks strict arithmetic, so the random cases of these are skipped.
string(JOIN "," not_strict "noise on flat grey*" "a dot product has*<f32>" "argmin and argmax find*<f32>"
  "complex dot products*<f32>" "an expression rounds each step*<f32>" "iota counts*")
add_oclgrind(random_rest portable 2600 "--test-case=${not_strict}" THOROUGH)
