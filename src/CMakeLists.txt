set(objects)

function(samebits_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE . ../include)
  target_compile_options(${name} PRIVATE -fno-math-errno)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  if(SAMEBITS_EMULATE_AVX512)
    target_compile_definitions(${name} PRIVATE SB_EMULATE_AVX512)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

samebits_objects(samebits_common
  base/error.c base/types.c
  cpu/exact.c cpu/feed.c cpu/isa.c cpu/pack.c cpu/reduce.c cpu/threads.c
  ops/acc.c ops/acc_format.c ops/host.c ops/operators.c ops/plan.c ops/product.c ops/reduce.c
  ops/view.c)

# One copy of the kernels for each instruction set; cpu/isa.c chooses at run time.
set(kernels block_rough.c block_split.c block_stage.c extrema.c integers.c logic.c
  product_estimate.c sum_estimate.c sum_exact.c sum_short.c table.c)
list(TRANSFORM kernels PREPEND cpu/kernels/)

foreach(isa ${isas})
  samebits_objects(samebits_${isa} ${kernels})
  target_compile_definitions(samebits_${isa} PRIVATE SB_ISA_$<UPPER_CASE:${isa}>)
  target_compile_options(samebits_${isa} PRIVATE ${${isa}_flags})
endforeach()

add_library(samebits SHARED ${objects})
add_library(samebits_static STATIC ${objects})
set_target_properties(samebits PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 0)
set_target_properties(samebits_static PROPERTIES OUTPUT_NAME samebits)
foreach(library samebits samebits_static)
  target_include_directories(${library} PUBLIC ../include)
  target_link_libraries(${library} PRIVATE OpenMP::OpenMP_C Threads::Threads m)
endforeach()
