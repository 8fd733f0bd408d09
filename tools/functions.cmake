# for_each_function(FILE SOURCES) sets SOURCES to one small source for each row of SB_MATH_FUNCTIONS,
# which defines that function's macros and includes FILE, which must be on the include path.
set(functions_header ${PROJECT_SOURCE_DIR}/include/samebits/functions.h)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${functions_header})
file(READ ${functions_header} math_table)
string(REGEX REPLACE ".*#define SB_MATH_FUNCTIONS" "" math_table "${math_table}")
string(REGEX MATCHALL "X[(][a-z0-9]+, SB_[A-Z0-9]+, [12]" math_rows "${math_table}")

function(for_each_function file sources)
  get_filename_component(suffix ${file} NAME_WE)
  set(made)
  foreach(row ${math_rows})
    string(REGEX MATCH "([a-z0-9]+), (.*), (.)" row "${row}")
    set(name ${CMAKE_MATCH_1})
    set(source ${CMAKE_CURRENT_BINARY_DIR}/functions/${name}_${suffix}.c)
    file(CONFIGURE OUTPUT ${source} CONTENT "#define FUNCTION ${name}
#define OF_FUNCTION(part) ${name}_##part
#define FUNCTION_ID ${CMAKE_MATCH_2}
#define OPERANDS ${CMAKE_MATCH_3}
#define FUNCTION_HEADER \"arith/functions/${name}.h\"
#define SLOW_HEADER \"arith/slow/${name}.h\"
#include \"${file}\"
")
    list(APPEND made ${source})
  endforeach()
  set(${sources} ${made} PARENT_SCOPE)
endfunction()
