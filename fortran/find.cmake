# The Fortran module is built if there is a compiler for it. A parent project gets it by enabling
# Fortran itself; a wheel has no use for it.
get_property(languages GLOBAL PROPERTY ENABLED_LANGUAGES)
set(wanted OFF)
if(Fortran IN_LIST languages OR (top_level AND NOT SKBUILD AND NOT CMAKE_CROSSCOMPILING AND NOT SAMEBITS_SANITIZE))
  set(wanted ON)
endif()
option(SAMEBITS_FORTRAN "Build the Fortran module, if there is a compiler" ${wanted})

if(SAMEBITS_FORTRAN)
  # A compiler may have been installed since an earlier run found none.
  if(NOT CMAKE_Fortran_COMPILER)
    unset(CMAKE_Fortran_COMPILER CACHE)
  endif()
  include(CheckLanguage)
  check_language(Fortran)
endif()
if(SAMEBITS_FORTRAN AND CMAKE_Fortran_COMPILER)
  enable_language(Fortran)
  add_subdirectory(fortran)
endif()
