# The sweep is driven from Python, which loads this.
add_library(sweep MODULE EXCLUDE_FROM_ALL fill.c host.c kernels.c plain.c plain_map.c timer.c views.c
  ../plain_bits.c ../plain_choice.c ../../tests/functions/inputs.c ../../tests/support/data.c
  ../../tests/support/prefixes.c)
set_target_properties(sweep PROPERTIES C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
target_include_directories(sweep PRIVATE .. ../../tests/support ../../tests/functions)
target_link_libraries(sweep PRIVATE samebits OpenMP::OpenMP_C m ${plain_libraries})
set_source_files_properties(plain.c PROPERTIES COMPILE_OPTIONS "${native};-ffast-math;-ffp-contract=fast;-fwrapv;$<$<STREQUAL:$<TARGET_PROPERTY:NAME>,sweep_SKIPPING>:-fno-finite-math-only>")
foreach(way MASKED SKIPPING)
  add_library(sweep_${way} OBJECT EXCLUDE_FROM_ALL plain.c)
  set_target_properties(sweep_${way} PROPERTIES C_VISIBILITY_PRESET default POSITION_INDEPENDENT_CODE ON)
  target_compile_definitions(sweep_${way} PRIVATE ${way})
  target_include_directories(sweep_${way} PRIVATE ..)
  target_link_libraries(sweep_${way} PRIVATE samebits)
  target_link_libraries(sweep PRIVATE sweep_${way})
endforeach()
set_source_files_properties(plain_map.c ../plain_bits.c PROPERTIES COMPILE_OPTIONS "${native};-fno-math-errno")

if(TARGET samebits_fortran)
  add_library(sweep_fortran OBJECT EXCLUDE_FROM_ALL fortran.F90)
  # The project's options are for C.
  set_target_properties(sweep_fortran PROPERTIES COMPILE_OPTIONS "${native}" POSITION_INDEPENDENT_CODE ON)
  target_link_libraries(sweep_fortran PUBLIC samebits::fortran)
  set_source_files_properties(fortran.F90 PROPERTIES OBJECT_DEPENDS ${PROJECT_BINARY_DIR}/fortran/module/samebits.f90)
  target_sources(sweep PRIVATE fortran.c)
  target_link_libraries(sweep PRIVATE sweep_fortran)
endif()

file(GENERATE OUTPUT ${PROJECT_BINARY_DIR}/samebits-sweep
  CONTENT "#!/bin/sh
export PYTHONPATH='${PROJECT_BINARY_DIR}/python' OPENBLAS_NUM_THREADS=1 SAMEBITS_THREADS=1 POCL_MAX_PTHREAD_COUNT=1
exec /usr/bin/python3 -B '${CMAKE_CURRENT_SOURCE_DIR}/sweep.py' --build '${PROJECT_BINARY_DIR}' \"$@\"
" FILE_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE)

add_custom_target(samebits-sweep DEPENDS sweep)
