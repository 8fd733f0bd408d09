add_executable(samebits_bench_functions main.c cliffs.c peers.c plain.c
  ../../tests/functions/inputs.c ../../tests/support/data.c)
set_target_properties(samebits_bench_functions PROPERTIES OUTPUT_NAME samebits-bench-functions)
target_include_directories(samebits_bench_functions PRIVATE ../../tests/support ../../tests/functions)
target_link_libraries(samebits_bench_functions PRIVATE samebits OpenMP::OpenMP_C ${CMAKE_DL_LIBS} m)
if(NOT CMAKE_CROSSCOMPILING)
  set_source_files_properties(plain.c PROPERTIES COMPILE_OPTIONS
    "-march=native;-fno-math-errno")
endif()
