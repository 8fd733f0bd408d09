# A bare machine has neither cmocka nor MPFR. There the tests compare a device with the CPU.
set(support support/check.c support/data.c support/device.c support/elements.c support/fenced.c
  support/keyed.c support/layout.c support/modes.c support/placed.c support/prefixes.c support/reductions.c
  support/scans.c support/steering.c)
if(SAMEBITS_TESTS_BARE)
  add_library(test_support STATIC ${support} bare/cmocka.c bare/oracle.c)
  target_include_directories(test_support PUBLIC bare)
else()
  add_library(test_support STATIC ${support} support/oracle.c)
  foreach(library cmocka mpfr gmp)
    find_library(${library}_LIBRARY ${library} REQUIRED)
    target_link_libraries(test_support PUBLIC ${${library}_LIBRARY})
  endforeach()
endif()
target_include_directories(test_support PUBLIC support PRIVATE ../src)
target_compile_definitions(test_support PUBLIC SOURCE_DIR="${PROJECT_SOURCE_DIR}")
target_link_libraries(test_support PUBLIC samebits_static OpenMP::OpenMP_C Threads::Threads m)

set(names arrays bit_cases bits bounds cases copy masks moments product queued real_data rows scan scan_bounds
  scenarios segments views)
if(NOT SAMEBITS_TESTS_BARE)
  list(APPEND names acc process ranks saved)
endif()
list(APPEND names bins forms gaps keyed keyed_cases limits lines)
# The tests run up to 32 threads, and those that spin while they wait would starve the rest.
foreach(name ${names})
  add_executable(test_${name} test_${name}.c)
  target_link_libraries(test_${name} PRIVATE test_support)
  add_test(NAME ${name} COMMAND test_${name})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)
endforeach()
# The longest start first, so that no core is idle at the end.
set_tests_properties(arrays views PROPERTIES COST 2)

foreach(name bins bounds forms keyed scan segments)
  target_include_directories(test_${name} PRIVATE ../src)
endforeach()

add_subdirectory(functions)
add_subdirectory(differential)

add_executable(test_nvrtc test_nvrtc.c)
target_link_libraries(test_nvrtc PRIVATE device_fixture random_programs)

if(NOT SAMEBITS_TESTS_BARE)
  add_subdirectory(mock_cuda)
endif()

# What a test needs in order to use each device. Builds may share the compiled kernels.
set(SAMEBITS_TEST_KERNELS ${PROJECT_BINARY_DIR}/kernels CACHE PATH "Where tests keep kernels")
set(cpu_environment SAMEBITS_CACHE_DIR=${SAMEBITS_TEST_KERNELS}/samebits)
# The leak checkers of GCC 12 and Clang 14 can crash on the thread-local variables of a library that dlopen loaded.
set(cuda_environment ${cpu_environment} LD_LIBRARY_PATH=${MOCK_CUDA_DIR} ASAN_OPTIONS=intercept_tls_get_addr=0)
# PoCL's LLVM leaks, and replaces the signal stack that ASan would free when a thread ends.
set(opencl_environment ${cpu_environment} POCL_CACHE_DIR=${SAMEBITS_TEST_KERNELS}/pocl
  ASAN_OPTIONS=use_sigaltstack=0:intercept_tls_get_addr=0
  LSAN_OPTIONS=suppressions=${CMAKE_CURRENT_SOURCE_DIR}/support/leaks.supp:print_suppressions=0)
# PoCL would compile each kernel again for each size of group. One example lets it.
set(specialising_environment ${opencl_environment})
list(APPEND opencl_environment POCL_WORK_GROUP_SPECIALIZATION=0)
# Kernels for the CPU are built by the compiler that builds the tests.
list(APPEND cpu_environment SAMEBITS_CC=${CMAKE_C_COMPILER})
set(devices cpu)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND devices opencl)
endif()
if(MOCK_CUDA_DIR)
  list(APPEND devices cuda)
endif()
add_subdirectory(devices)
add_subdirectory(kernels)
add_subdirectory(own)
add_subdirectory(check)

if(SAMEBITS_EXAMPLES)
  add_test(NAME demo COMMAND demo)
  add_test(NAME tour COMMAND tour)
  set_tests_properties(tour PROPERTIES
    PASS_REGULAR_EXPRESSION "^sum: 1e.308\ncolumns: 3 30\nmerged: 1e.308\n$")
  file(STRINGS functions/exp-sin-table.csv points REGEX 0x)
  list(TRANSFORM points REPLACE "^.*,(.*),(.*),(.*),(.*)$" "\\1 +[^ ]+ \\2\n +sin +[^ ]+ \\3 +[^ ]+ \\4\n")
  list(JOIN points "x = [^ ]+ +exp +[^ ]+ " exp_and_sin_table)
  foreach(device ${devices})
    foreach(example bit_fields division many_reductions virial)
      add_test(NAME ${example}-${device} COMMAND ${example} ${device})
      set_tests_properties(${example}-${device} PROPERTIES ENVIRONMENT "${${device}_environment}")
    endforeach()
    add_test(NAME exp_and_sin-${device} COMMAND exp_and_sin ${device})
    add_test(NAME molecular_dynamics-${device} COMMAND molecular_dynamics ${device})
    set_tests_properties(exp_and_sin-${device} molecular_dynamics-${device} PROPERTIES
      ENVIRONMENT "${${device}_environment};OMP_WAIT_POLICY=passive")
    set_tests_properties(exp_and_sin-${device} PROPERTIES PASS_REGULAR_EXPRESSION "${exp_and_sin_table}")
    set_tests_properties(molecular_dynamics-${device} PROPERTIES LABELS matrix
      PASS_REGULAR_EXPRESSION "samebits: +digest 96b90bd272dbb994")
  endforeach()
  if(opencl IN_LIST devices)
    set_tests_properties(bit_fields-opencl PROPERTIES ENVIRONMENT "${specialising_environment}")
  endif()
endif()

if(SAMEBITS_PROGRAM)
  # The system's Python first: that is the one for which packages of pytest and NumPy install.
  find_program(SAMEBITS_PYTHON python3 HINTS /usr/bin REQUIRED)
  set(pytest ${SAMEBITS_PYTHON} -B -m pytest -q -rs -p no:cacheprovider)
  file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} cli/test_*.py)
  list(REMOVE_ITEM scripts tests/cli/test_device.py)
  foreach(script ${scripts})
    string(REGEX REPLACE ".*/test_(.*).py" "program-\\1" name ${script})
    add_test(NAME ${name} WORKING_DIRECTORY ${PROJECT_SOURCE_DIR} COMMAND ${pytest} ${script})
    set_tests_properties(${name} PROPERTIES COST 1 ENVIRONMENT SAMEBITS=$<TARGET_FILE:samebits_cli>)
  endforeach()
  set_property(TEST program-check APPEND PROPERTY ENVIRONMENT ${cpu_environment} OMP_WAIT_POLICY=passive)
endif()

if(SAMEBITS_PROGRAM AND CMAKE_C_COMPILER_ID STREQUAL Clang)
  add_subdirectory(fuzz)
endif()

if(NOT CMAKE_CROSSCOMPILING AND NOT SAMEBITS_TESTS_BARE)
  include(matrix.cmake)
endif()

if(SAMEBITS_TESTS_LANGUAGES)
  add_subdirectory(languages)
endif()

if(SAMEBITS_PYTHON_MODULE)
  add_subdirectory(python)
endif()

if(SAMEBITS_EMULATE_AVX512)
  target_compile_definitions(test_process PRIVATE EMULATED_VECTORS) # they lie on the stack
endif()
