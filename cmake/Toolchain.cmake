# Language level, warnings, sanitizers, and the compiler cache and linker where they are installed.

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

# Assertions stay on: a broken invariant must not become a verdict.
set(CMAKE_CXX_FLAGS_RELEASE "-O2")
set(SANDLOT_SMALL_OPTIONS $<$<CONFIG:Release>:-Os> $<$<CONFIG:Debug>:-O0>)
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  # The instruction that -Os copies text with is slow on short strings.
  list(APPEND SANDLOT_SMALL_OPTIONS -mstringop-strategy=libcall)
endif()

# For every source alike, or those whose libraries ask for it could not use the precompiled headers.
add_compile_options(-pthread)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow -Wconversion)
# Another compiler's new warning must not stop a user's installation.
if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION MATCHES "^12\\.")
  add_compile_options(-Werror)
endif()
# Tables name only the fields that differ from the defaults.
add_compile_options(-Wno-missing-field-initializers)
# g++ 12 reports these inside std::string and std::variant once they are inlined.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-restrict> $<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized>)

set(SANDLOT_SANITIZE "" CACHE STRING "Value of -fsanitize=, such as address,undefined")
if(SANDLOT_SANITIZE)
  add_compile_options(-fsanitize=${SANDLOT_SANITIZE} -fno-sanitize-recover=all -fno-omit-frame-pointer)
  add_link_options(-fsanitize=${SANDLOT_SANITIZE})
endif()

find_program(CCACHE_PROGRAM ccache)
if(CCACHE_PROGRAM)
  # With a base folder, checkouts in different places share one cache. The rest lets it cache precompiled headers.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_BASEDIR=${PROJECT_SOURCE_DIR} CCACHE_DEPEND=1 CCACHE_INODECACHE=1
      CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE_PROGRAM})
endif()

find_program(MOLD_PROGRAM mold)
if(MOLD_PROGRAM AND NOT APPLE)
  # With the code for errors apart from the rest, as other linkers keep it, a server idles in a megabyte less.
  add_link_options(-fuse-ld=mold LINKER:-z,keep-text-section-prefix)
endif()
if(APPLE)
  add_link_options(LINKER:-dead_strip LINKER:-dead_strip_dylibs)
else()
  add_link_options(LINKER:--as-needed LINKER:--gc-sections)
endif()
