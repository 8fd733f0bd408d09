add_executable(samebits_bench main.c bits.c keyed.c keyed_data.c masks.c measure.c moments.c peers.c
  plain_bits.c scan.c segments.c terms.c ../tests/support/data.c ../tests/support/prefixes.c)
set_target_properties(samebits_bench PROPERTIES OUTPUT_NAME samebits-bench)
target_include_directories(samebits_bench PRIVATE ../tests/support)
target_link_libraries(samebits_bench PRIVATE samebits OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)

foreach(isa ${isas})
  add_library(plain_${isa} OBJECT plain.c)
  target_include_directories(plain_${isa} PRIVATE ../include)
  target_compile_definitions(plain_${isa} PRIVATE PLAIN_ISA=${isa})
  target_compile_options(plain_${isa} PRIVATE ${${isa}_flags} -O3 -ffast-math -ffp-contract=fast -fwrapv)
  target_link_libraries(samebits_bench PRIVATE plain_${isa})
endforeach()

set(native -O3)
if(NOT CMAKE_CROSSCOMPILING)
  list(APPEND native -march=native)
endif()
if(avx512 IN_LIST isas)
  list(APPEND native -mprefer-vector-width=512)
endif()
set_source_files_properties(plain_bits.c PROPERTIES COMPILE_OPTIONS "${native}")

add_executable(samebits_bench_kernels kernels/main.c kernels/plain.c kernels/reductions.c
  measure.c peers.c ../tests/support/data.c)
set_target_properties(samebits_bench_kernels PROPERTIES OUTPUT_NAME samebits-bench-kernels)
target_include_directories(samebits_bench_kernels PRIVATE ../tests/support ../examples)
target_compile_definitions(samebits_bench_kernels PRIVATE EXAMPLES="${PROJECT_SOURCE_DIR}/examples")
target_link_libraries(samebits_bench_kernels PRIVATE samebits OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)
set_source_files_properties(kernels/plain.c PROPERTIES COMPILE_OPTIONS
  "${native};-ffp-contract=fast;-fwrapv;$<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>")

if(SAMEBITS_MPI)
  add_executable(samebits_bench_mpi mpi/main.c ../tests/support/data.c)
  set_target_properties(samebits_bench_mpi PROPERTIES OUTPUT_NAME samebits-bench-mpi)
  target_include_directories(samebits_bench_mpi PRIVATE ../tests/support)
  target_compile_options(samebits_bench_mpi PRIVATE ${native})
  target_link_libraries(samebits_bench_mpi PRIVATE samebits MPI::MPI_C OpenMP::OpenMP_C m)
endif()

if(TARGET samebits_fortran)
  add_subdirectory(fortran)
endif()
