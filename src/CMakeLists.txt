set(objects)

function(samebits_objects name)
  add_library(${name} OBJECT ${ARGN})
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON C_VISIBILITY_PRESET hidden)
  target_include_directories(${name} PRIVATE . ../include)
  # Clang warns when it cannot vectorise a loop that asks for it, as under a sanitizer.
  target_compile_options(${name} PRIVATE -fno-math-errno $<$<C_COMPILER_ID:Clang>:-Wno-pass-failed>)
  if(CMAKE_C_COMPILER_ID STREQUAL GNU AND avx2 IN_LIST isas)
    # GCC would clear and copy structs by string instructions, which are slow to start.
    target_compile_options(${name} PRIVATE -mstringop-strategy=libcall)
  endif()
  target_compile_definitions(${name} PRIVATE SB_NO_VECTOR_CALLS)
  target_link_libraries(${name} PRIVATE OpenMP::OpenMP_C)
  if(SAMEBITS_EMULATE_AVX512)
    target_compile_definitions(${name} PRIVATE SB_EMULATE_AVX512)
  endif()
  set(objects ${objects} $<TARGET_OBJECTS:${name}> PARENT_SCOPE)
endfunction()

# The devices' compilers get the kernels, and the headers that those share with the CPU, as text.
file(GLOB texts CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR}
  arith/*.h arith/*/*.h arith/*/*.inc base/compiler*.h cpu/user/* gpu/kernels/* lanes/spmd*.h
  lang/runtime/*)
list(APPEND texts include/samebits/base.h include/samebits/functions.h include/samebits/types.h
  src/gpu/user_params.h src/base/fault.h src/base/float_bits.h src/base/operators.h src/base/types.h
  src/gpu/native_params.h src/gpu/params.h src/lanes/core.h src/lanes/device.h src/lanes/tables.h)
list(TRANSFORM texts PREPEND ${PROJECT_SOURCE_DIR}/ OUTPUT_VARIABLE text_paths)
add_custom_command(OUTPUT texts.c DEPENDS embed.cmake ${text_paths} VERBATIM
  COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR} "-DFILES=${texts}" -DOUTPUT=texts.c
    -P ${CMAKE_CURRENT_SOURCE_DIR}/embed.cmake)

file(GLOB common CONFIGURE_DEPENDS base/*.c compile/*.c cpu/*.c gpu/*.c gpu/cuda/*.c gpu/opencl/*.c
  lang/*.c ops/*.c)
samebits_objects(samebits_common ${common} ${CMAKE_CURRENT_BINARY_DIR}/texts.c)

# One copy of the kernels for each instruction set; cpu/isa.c chooses at run time.
file(GLOB kernels CONFIGURE_DEPENDS cpu/kernels/*.c)
foreach(isa ${isas})
  samebits_objects(samebits_${isa} ${kernels})
  target_compile_definitions(samebits_${isa} PRIVATE SB_ISA_$<UPPER_CASE:${isa}>)
  target_compile_options(samebits_${isa} PRIVATE ${${isa}_flags})
endforeach()

for_each_function(cpu/functions/slow.inc slow_paths)
samebits_objects(samebits_slow ${slow_paths})
for_each_function(cpu/functions/loops.inc loops)
foreach(isa ${isas})
  samebits_objects(samebits_functions_${isa} ${loops})
  target_compile_definitions(samebits_functions_${isa} PRIVATE SB_ISA_$<UPPER_CASE:${isa}>)
  # GCC interleaves the vectors of a step only if it is asked to.
  target_compile_options(samebits_functions_${isa} PRIVATE ${${isa}_flags}
    $<$<C_COMPILER_ID:GNU>:-fschedule-insns -fsched-pressure>)
endforeach()

for_each_function(cpu/functions/scalar.inc scalars)
samebits_objects(samebits_scalars ${scalars} cpu/functions/scalar_arithmetic.c)
target_compile_options(samebits_scalars PRIVATE ${avx2_flags})
for_each_function(cpu/functions/vector_call.inc vector_calls)
foreach(isa ${isas})
  if(isa STREQUAL avx2 OR (isa STREQUAL avx512 AND NOT SAMEBITS_EMULATE_AVX512))
    target_sources(samebits_functions_${isa} PRIVATE ${vector_calls})
  endif()
endforeach()

if(SAMEBITS_PRECOMPILE)
  set(avx2_header <immintrin.h>)
  set(avx512_header <immintrin.h>)
  set(neon_header <arm_neon.h>)
  if(SAMEBITS_EMULATE_AVX512)
    set(avx512_header ${PROJECT_SOURCE_DIR}/tests/support/simde_avx512.h)
  endif()
  foreach(isa ${isas})
    target_precompile_headers(samebits_${isa} PRIVATE ${${isa}_header})
    target_precompile_headers(samebits_functions_${isa} PRIVATE ${${isa}_header})
  endforeach()
endif()

set(exports ${PROJECT_SOURCE_DIR}/cmake/exports.map)
add_library(samebits SHARED ${objects})
add_library(samebits_static STATIC ${objects})
set_target_properties(samebits PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION 1 LINK_DEPENDS ${exports})
target_link_options(samebits PRIVATE LINKER:--version-script=${exports})
set_target_properties(samebits_static PROPERTIES OUTPUT_NAME samebits)
foreach(library samebits samebits_static)
  add_library(samebits::${library} ALIAS ${library})
  target_include_directories(${library} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
  target_link_libraries(${library} PRIVATE ${system_libraries})
endforeach()
