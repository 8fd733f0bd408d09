if(NOT SAMEBITS_MPI OR NOT TARGET samebits_fortran OR NOT SAMEBITS_EXAMPLES)
  message(FATAL_ERROR "SAMEBITS_TESTS_LANGUAGES needs SAMEBITS_MPI, SAMEBITS_EXAMPLES and a Fortran compiler")
endif()

add_executable(test_mpi test_mpi.c)
target_link_libraries(test_mpi PRIVATE test_support MPI::MPI_C)
add_library(fortran_oracle OBJECT fortran_oracle.c)
target_link_libraries(fortran_oracle PRIVATE test_support)

# The project's options are for C.
set_directory_properties(PROPERTIES COMPILE_OPTIONS "")
add_executable(test_fortran test_fortran.f90)
target_compile_options(test_fortran PRIVATE -O0 -fopenmp -std=f2018 -fcheck=bounds)
target_link_libraries(test_fortran PRIVATE samebits::fortran fortran_oracle test_support)
add_test(NAME fortran COMMAND test_fortran)
set_tests_properties(fortran PROPERTIES ENVIRONMENT OMP_WAIT_POLICY=passive)

# These compile as a user would, with the compilers and the MPI on the path.
find_program(SAMEBITS_PYTHON python3 HINTS /usr/bin REQUIRED)
foreach(name loops mpi pages)
  add_test(NAME languages-${name} WORKING_DIRECTORY ${CMAKE_CURRENT_SOURCE_DIR}
    COMMAND ${SAMEBITS_PYTHON} -B -m pytest -q -rs -p no:cacheprovider test_${name}.py)
  set_tests_properties(languages-${name} PROPERTIES COST 1 ENVIRONMENT SAMEBITS_BUILD=${PROJECT_BINARY_DIR})
endforeach()
