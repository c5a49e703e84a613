# sandlot_prelude(NAME [OPTIONS flag...])
#
# Precompiles the headers that prelude.hpp lists, with these flags. It saves a third of a source's compile time.
function(sandlot_prelude name)
  cmake_parse_arguments(PARSE_ARGV 1 prelude "" "" "OPTIONS")
  # By name, because a path to this checkout would keep other checkouts from sharing the compiler's cache.
  set(list ${PROJECT_SOURCE_DIR}/cmake/prelude.hpp)
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${list})
  file(STRINGS ${list} headers REGEX "^#include")
  list(TRANSFORM headers REPLACE "^#include " "")

  file(CONFIGURE OUTPUT ${PROJECT_BINARY_DIR}/empty.cpp CONTENT "")
  add_library(prelude_${name} OBJECT EXCLUDE_FROM_ALL ${PROJECT_BINARY_DIR}/empty.cpp)
  target_link_libraries(prelude_${name} PRIVATE formatting Threads::Threads)
  target_compile_options(prelude_${name} PRIVATE ${prelude_OPTIONS})
  target_precompile_headers(prelude_${name} PRIVATE ${headers})
endfunction()

# Compiles TARGET with a prelude, and with the flags that it was made with.
function(sandlot_use_prelude target name)
  get_target_property(options prelude_${name} COMPILE_OPTIONS)
  set_property(TARGET ${target} PROPERTY COMPILE_OPTIONS ${options})
  target_precompile_headers(${target} REUSE_FROM prelude_${name})
endfunction()
