# The package is laid out in python/ of the build folder, so that it can be used from there.
if(NOT SKBUILD)
  # The system's Python first: that is the one for which packages of NumPy install.
  find_program(Python_EXECUTABLE python3 HINTS /usr/bin REQUIRED)
endif()
find_package(Python 3.11 REQUIRED COMPONENTS Interpreter Development.Module NumPy)

file(GLOB sources CONFIGURE_DEPENDS src/*.c)
add_library(samebits_python MODULE ${sources})
set_target_properties(samebits_python PROPERTIES PREFIX "" OUTPUT_NAME _core SUFFIX .abi3.so
  C_VISIBILITY_PRESET hidden LIBRARY_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/samebits)
target_compile_definitions(samebits_python PRIVATE Py_LIMITED_API=0x030B0000)
# NumPy's come first, since Debian puts those of its own NumPy among Python's.
target_include_directories(samebits_python SYSTEM PRIVATE ${Python_NumPy_INCLUDE_DIRS} ${Python_INCLUDE_DIRS})
# The library is linked in and hidden, so that no other copy in the process can take its place.
target_link_libraries(samebits_python PRIVATE samebits_static)
target_link_options(samebits_python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB scripts CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} samebits/*.py samebits/py.typed)
foreach(script ${scripts})
  configure_file(${script} ${script} COPYONLY)
endforeach()

# As in src/reduce.c. The stubs of norm and dot are written out.
include(../tools/operators.cmake)
set(TOTAL_ONE _Total)
set(MEAN_ONE _Average)
set(MOMENT_DDOF _Spread)
set(EXTREME_ONE _Extreme)
set(INDEX_ONE _Index)
set(operator_stubs "")
foreach(name ${all_operators})
  set(protocol ${${${name}_family}_${${name}_takes}})
  if(protocol)
    string(APPEND operator_stubs "${name}: ${protocol}\nnan${name}: ${protocol}\n")
  elseif(${name}_family STREQUAL LOGICAL)
    string(APPEND operator_stubs "${name}: _Truth\n")
  endif()
endforeach()

set(protocols "" _Unary _Binary _Ternary)
set(function_stubs "")
foreach(name ${all_functions})
  list(GET protocols ${${name}_operands} protocol)
  string(APPEND function_stubs "${name}: ${protocol}\n")
endforeach()
configure_file(_core.pyi.in samebits/_core.pyi @ONLY)

if(SKBUILD)
  install(TARGETS samebits_python DESTINATION samebits COMPONENT python)
  install(FILES ${CMAKE_CURRENT_BINARY_DIR}/samebits/_core.pyi DESTINATION samebits COMPONENT python)
endif()
