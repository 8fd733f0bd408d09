# The suite again on each device, and on each that a device can pass for (support/device.h). Most of
# the time goes on compiling kernels, so only a long run takes every element type.
set(suite bits bit_cases copy rows cases product moments masks queued bounds views real_data)

function(on_device name device as types percent)
  add_test(NAME ${name} COMMAND ${launcher} ${CMAKE_CURRENT_SOURCE_DIR}/run-each ${PROJECT_BINARY_DIR} ${ARGN})
  set(environment SAMEBITS_TEST_DEVICE=${device} "SAMEBITS_TEST_AS=${as}" SAMEBITS_TEST_PERCENT=${percent}
    OMP_WAIT_POLICY=passive ${${device}_environment})
  if(types)
    list(APPEND environment "SAMEBITS_TEST_TYPES=${types}")
  endif()
  set_tests_properties(${name} PROPERTIES LABELS "matrix;${device}" ENVIRONMENT "${environment}")
endfunction()

# For tests of what we do without a feature. PoCL's optimiser would double their time.
function(unoptimised)
  set_property(TEST ${ARGN} APPEND PROPERTY ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=-cl-opt-disable)
endfunction()

on_device(pocl opencl "" "f32 f64" 15 ${suite} arrays scenarios)
on_device(cuda-on-mock cuda "" "f32 f64 i8 u64" 25 ${suite} scenarios)
on_device(pocl-as-gpu opencl "gpu one-launch" "f64" 10 ${suite})
on_device(pocl-lacking opencl "gpu large no-doubles no-atomics" "f64" 5 bits bit_cases rows cases product moments views)
on_device(pocl-flushing opencl "no-subnormals" "f32" 10 copy bounds views)
on_device(functions-on-pocl opencl "" "" 20 functions map)
on_device(functions-on-mock cuda "" "" 10 functions map)
on_device(every-function-on-pocl opencl "" "" 20 functions map)
set_property(TEST functions-on-pocl APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_FUNCTIONS=exp log sin erfc pow sqrt div fma")
set_tests_properties(every-function-on-pocl PROPERTIES LABELS matrix-long)
on_device(functions-flushing opencl "gpu no-subnormals" "f32" 10 functions map)
on_device(functions-lacking opencl "no-doubles" "f32" 10 functions)
set_property(TEST functions-flushing APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_FUNCTIONS=exp log div fma")
set_property(TEST functions-lacking APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_FUNCTIONS=add fma")
on_device(forms-on-mock cuda "" "f32 f64 i8 u64" 40 forms)
on_device(forms-on-pocl opencl "" "f64" 5 forms)
set_tests_properties(forms-on-mock PROPERTIES DEPENDS cuda-on-mock)
set_tests_properties(forms-on-pocl PROPERTIES DEPENDS pocl)
on_device(pocl-long opencl "" "" 100 bits bit_cases queued)
set_tests_properties(pocl-long PROPERTIES DEPENDS pocl)
set_tests_properties(pocl PROPERTIES COST 2)
unoptimised(pocl-lacking pocl-flushing)
on_device(pocl-every-type opencl "" "" 100 ${suite} arrays forms)
on_device(mock-every-type cuda "" "" 25 ${suite} forms)
set_tests_properties(pocl-every-type mock-every-type pocl-as-gpu pocl-flushing PROPERTIES LABELS matrix-long)

set(kernels kernel_errors language kernel_reductions kernel_scatter random_kernels)
on_device(kernels-on-pocl opencl "" "f64" 100 ${kernels} many_reductions)
on_device(kernels-on-mock cuda "" "" 34 ${kernels})
on_device(kernels-on-mock-groups cuda "" "" 4 many_reductions)
on_device(kernels-flushing opencl "gpu no-subnormals no-atomics" "f32" 34 language kernel_reductions random_kernels)
on_device(kernels-lacking opencl "no-doubles" "f32" 10 kernel_reductions)

on_device(scans-on-mock cuda "" "f32 f64 i16" 30 scan scan_bounds)
on_device(segments-on-mock cuda "" "f64" 30 segments)
on_device(scans-on-pocl opencl "" "f64" 15 scan scan_bounds segments)
on_device(scans-lacking opencl "gpu large no-doubles no-atomics" "f64" 5 scan scan_bounds)
on_device(scans-flushing opencl "no-subnormals" "f32" 10 scan scan_bounds)
set_property(TEST segments-on-mock APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_OPERATORS=sum mean prod var std argmax")
set_property(TEST scans-on-pocl APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_OPERATORS=sum mean")
unoptimised(scans-lacking scans-flushing)
on_device(scans-every-type cuda "" "" 100 scan scan_bounds segments)
set_tests_properties(scans-every-type PROPERTIES LABELS matrix-long)

on_device(keyed-on-pocl opencl "" "" 30 keyed keyed_cases bins)
on_device(keyed-cramped opencl "cramped" "" 10 keyed)
on_device(keyed-as-gpu opencl "gpu" "" 20 keyed keyed_cases bins)
on_device(keyed-lacking opencl "gpu large no-doubles no-atomics" "" 10 keyed keyed_cases)
on_device(keyed-on-mock cuda "" "" 30 keyed keyed_cases bins limits)

# These lists keep to kernels that the runs above have compiled.
on_device(differential-on-pocl opencl "" "f64" 100 differential)
on_device(differential-on-mock cuda "" "f64" 100 differential)
on_device(differential-as-gpu opencl "gpu one-launch" "f32" 20 differential)
set_property(TEST differential-on-pocl differential-on-mock differential-as-gpu APPEND PROPERTY ENVIRONMENT
  "SAMEBITS_TEST_OPERATORS=sum mean" "SAMEBITS_TEST_FUNCTIONS=exp div")
set_tests_properties(differential-on-pocl PROPERTIES DEPENDS "pocl;scans-on-pocl;keyed-on-pocl;functions-on-pocl")
set_tests_properties(differential-on-mock PROPERTIES DEPENDS "cuda-on-mock;scans-on-mock;segments-on-mock;keyed-on-mock")
set_tests_properties(differential-as-gpu PROPERTIES LABELS matrix-long)

on_device(native-on-mock cuda "" "" 100 native)
on_device(native-on-pocl opencl "" "" 100 native)

on_device(own-on-pocl opencl "" "" 20 own_kernels)
on_device(own-on-mock cuda "" "" 20 own_kernels)
function(own_refuses flag words)
  on_device(own-refuses${flag} opencl "" "" 1 own_kernels)
  set_property(TEST own-refuses${flag} APPEND PROPERTY ENVIRONMENT POCL_EXTRA_BUILD_FLAGS=${flag} SAMEBITS_CACHE_DIR=)
  set_tests_properties(own-refuses${flag} PROPERTIES PASS_REGULAR_EXPRESSION "${words}")
endfunction()
own_refuses(-cl-fast-relaxed-math "cannot be exact under")
own_refuses(-cl-unsafe-math-optimizations "precise is disabled|eval_method")
add_test(NAME own-nvrtc COMMAND test_own_compilers)
add_test(NAME own-nvcc COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/own/with-nvcc ${PROJECT_BINARY_DIR})
set_tests_properties(own-nvrtc PROPERTIES LABELS matrix SKIP_RETURN_CODE 77)
set_tests_properties(own-nvcc PROPERTIES LABELS matrix-long SKIP_RETURN_CODE 77)

# Oclgrind 21.10 cannot run two things that the optimiser makes, and exits with 0 after an error.
set(launcher oclgrind --data-races --check-api --build-options "-cl-opt-disable -Dalways_inline=")
list(APPEND opencl_environment SAMEBITS_CACHE_DIR=)
on_device(oclgrind opencl "one-thread" "f64" 1 bits bit_cases copy rows masks queued)
on_device(oclgrind-views opencl "one-thread" "f64" 1 product views)
on_device(oclgrind-lacking opencl "one-thread no-doubles no-atomics" "f64" 1 rows queued)
on_device(oclgrind-keyed opencl "one-thread" "" 1 keyed keyed_cases bins)
on_device(oclgrind-kernels opencl "one-thread gpu" "f32" 1 kernel_reductions kernel_scatter)
on_device(oclgrind-scans opencl "one-thread" "f64" 1 scan scan_bounds segments)
set_property(TEST oclgrind-scans APPEND PROPERTY ENVIRONMENT SAMEBITS_TEST_OPERATORS=sum)
on_device(oclgrind-functions opencl "one-thread" "" 1 map)
set_property(TEST oclgrind-functions APPEND PROPERTY ENVIRONMENT "SAMEBITS_TEST_FUNCTIONS=exp div fma sub")
set_tests_properties(oclgrind oclgrind-kernels oclgrind-keyed oclgrind-lacking oclgrind-scans oclgrind-views oclgrind-functions PROPERTIES
  FAIL_REGULAR_EXPRESSION "Invalid |data race|divergence|Oclgrind - |OCLGRIND")
set_tests_properties(oclgrind-lacking oclgrind-views PROPERTIES LABELS "matrix-long;opencl")

add_executable(test_huge test_huge.c)
target_link_libraries(test_huge PRIVATE test_support)
add_test(NAME huge COMMAND test_huge)
set_tests_properties(huge PROPERTIES LABELS matrix-long ENVIRONMENT "${cpu_environment}")

add_test(NAME nvrtc-sm_90 COMMAND test_nvrtc 90)
add_test(NAME nvrtc-sm_75 COMMAND test_nvrtc 75 --sample)
add_test(NAME nvrtc-sm_75-all COMMAND test_nvrtc 75)
set_tests_properties(nvrtc-sm_90 nvrtc-sm_75 PROPERTIES LABELS matrix COST 1)
add_test(NAME nvrtc-sm_90-all COMMAND test_nvrtc 90)
set_tests_properties(nvrtc-sm_90 PROPERTIES ENVIRONMENT "SAMEBITS_TEST_TYPES=f32 f64")
set_tests_properties(nvrtc-sm_75-all nvrtc-sm_90-all PROPERTIES LABELS matrix-long)

# The tests that tools/gpu-check builds use no more of cmocka than its stand-in has.
file(GLOB_RECURSE sources RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} test_*.c)
list(FILTER sources EXCLUDE REGEX "test_(acc|huge|process|system_compiler|saved|stages|big|ulps|mpi).c")
add_test(NAME bare-cmocka WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
  COMMAND ${CMAKE_C_COMPILER} -fsyntax-only -Werror=implicit-function-declaration -D_GNU_SOURCE
    -DSOURCE_DIR="" -Ibare -Isupport -I../examples -I../include -I../src ${sources})
set_tests_properties(bare-cmocka PROPERTIES LABELS matrix)

if(SAMEBITS_PROGRAM)
  add_test(NAME program-on-pocl WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${pytest} tests/cli/test_device.py)
  list(FILTER opencl_environment EXCLUDE REGEX "^SAMEBITS_CACHE_DIR=$")
  set_tests_properties(program-on-pocl PROPERTIES LABELS matrix DEPENDS pocl
    ENVIRONMENT "SAMEBITS=$<TARGET_FILE:samebits_cli>;${opencl_environment}")
  foreach(place pocl chromium)
    add_test(NAME audit-on-${place} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}
      COMMAND ${pytest} tests/cli/audit_on_${place}.py)
    set_tests_properties(audit-on-${place} PROPERTIES LABELS matrix DEPENDS native-on-pocl
      ENVIRONMENT "SAMEBITS=$<TARGET_FILE:samebits_cli>;${opencl_environment}")
  endforeach()
  add_test(NAME check-on-pocl-and-mock WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${pytest} tests/cli/check_devices.py)
  set_tests_properties(check-on-pocl-and-mock PROPERTIES LABELS matrix DEPENDS "pocl;kernels-on-pocl;scans-on-pocl"
    ENVIRONMENT "SAMEBITS=$<TARGET_FILE:samebits_cli>;MOCK_CUDA_DIR=${MOCK_CUDA_DIR};${opencl_environment}")
  add_test(NAME check-on-pocl-lacking COMMAND bare_check opencl scenarios/division functions/exp/f64 bits/count)
  set_tests_properties(check-on-pocl-lacking PROPERTIES LABELS matrix DEPENDS pocl-lacking
    PASS_REGULAR_EXPRESSION "skipped scenarios/division[^\n]*doubles.*\n1 passed, 0 failed, 2 skipped"
    ENVIRONMENT "SAMEBITS_TEST_DEVICE=opencl;SAMEBITS_TEST_AS=no-doubles;${opencl_environment}")
  add_test(NAME check-all-on-pocl-and-mock COMMAND samebits_cli check)
  set_tests_properties(check-all-on-pocl-and-mock PROPERTIES LABELS matrix-long
    ENVIRONMENT "${cuda_environment};${opencl_environment}")
endif()

if(SAMEBITS_EXAMPLES AND cuda IN_LIST devices)
  set_tests_properties(molecular_dynamics-cuda PROPERTIES LABELS matrix-long)
endif()
