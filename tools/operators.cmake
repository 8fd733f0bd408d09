# Reads the table in samebits/types.h. `all_operators` has every name, in the order of sb_op, and each has a
# NAME_family and NAME_takes.
get_filename_component(types_header ${CMAKE_CURRENT_LIST_DIR}/../include/samebits/types.h ABSOLUTE)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${types_header})
file(READ ${types_header} operator_table)
set(operator_row "ROW[(]X, ([a-z0-9_]+), SB_[A-Z0-9_]+, ([A-Z]+), ([A-Z]+)")
string(REGEX MATCHALL "${operator_row}" operator_table "${operator_table}")
set(all_operators)
foreach(row ${operator_table})
  string(REGEX MATCH "${operator_row}" row "${row}")
  list(APPEND all_operators ${CMAKE_MATCH_1})
  set(${CMAKE_MATCH_1}_family ${CMAKE_MATCH_2})
  set(${CMAKE_MATCH_1}_takes ${CMAKE_MATCH_3})
endforeach()
