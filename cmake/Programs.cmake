# The links of the program, which share their objects:
#
#   sandlot          For this machine
#   sandlot_static   For any Linux of this architecture. It needs an archive of every library
#   distributable    The one that the packages carry, and that `cmake --install` installs with its licence notices

# sandlot_programs(MAIN target...)
function(sandlot_programs main)
  add_library(main OBJECT ${main})
  target_link_libraries(main PUBLIC ${ARGN})
  add_executable(sandlot)
  target_link_libraries(sandlot PRIVATE main ${ARGN})

  add_library(sanitizer_options OBJECT EXCLUDE_FROM_ALL ${PROJECT_SOURCE_DIR}/src/runtime/sanitizer_options.cpp)
  target_compile_definitions(sanitizer_options PRIVATE SANDLOT_SANITIZER_REPORTS="${PROJECT_BINARY_DIR}/reports")
  if(SANDLOT_SANITIZE)
    target_link_libraries(sandlot PRIVATE sanitizer_options)
  endif()

  # A call makes about ninety small allocations, which were a sixth of its work. Sanitizers bring their own allocator.
  find_library(MIMALLOC_LIBRARY mimalloc)
  if(MIMALLOC_LIBRARY AND NOT SANDLOT_SANITIZE AND NOT APPLE)
    target_link_libraries(sandlot PRIVATE ${MIMALLOC_LIBRARY})
  endif()

  set(has_archives NO)
  if(LINUX AND NOT SANDLOT_SANITIZE)
    sandlot_has_toolchain_archives(has_cxx_archives libstdc++.a)
    sandlot_has_toolchain_archives(has_archives libstdc++.a libc.a)
    # At a fixed address and with its own C++ library, a start has next to nothing to relocate or to look up.
    # libgcc stays shared: glibc unwinds `call_once` with that one, which aborts on meeting a second.
    target_link_options(sandlot PRIVATE -no-pie $<$<BOOL:${has_cxx_archives}>:-static-libstdc++>)
  endif()

  set(shared "")
  sandlot_shared_objects_below(main shared)
  option(SANDLOT_RELEASE "Fail unless the packages can be passed on: static on Linux, and with every licence found" OFF)
  if(has_archives AND NOT shared)
    set(shipped sandlot_static)
    add_executable(sandlot_static ${PROJECT_SOURCE_DIR}/src/runtime/self_contained.cpp)
    target_link_libraries(sandlot_static PRIVATE main ${ARGN} OpenSSL::Crypto)
    # The start-up code would register every function's unwinding rules, for the first exception to sort and for each
    # to search under one lock. Without that, the unwinder uses the linker's table, as in any other program.
    target_link_options(sandlot_static PRIVATE -static LINKER:--eh-frame-hdr
                        LINKER:--wrap=__register_frame_info,--wrap=__deregister_frame_info)
  else()
    set(shipped sandlot)
    if(NOT has_archives)
      list(APPEND shared "the C or C++ library")
    endif()
    if(LINUX AND SANDLOT_RELEASE)
      message(FATAL_ERROR "There can be no static binary, for lack of an archive of: ${shared}")
    elseif(LINUX AND NOT SANDLOT_SANITIZE)
      message(WARNING "The binary will run only where its libraries are, for lack of an archive of: ${shared}")
    endif()
  endif()
  add_custom_target(distributable DEPENDS ${shipped})
  sandlot_install(${shipped})
endfunction()

function(sandlot_has_toolchain_archives result)
  set(${result} YES PARENT_SCOPE)
  foreach(archive IN LISTS ARGN)
    execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=${archive} OUTPUT_VARIABLE path)
    if(NOT IS_ABSOLUTE "${path}")
      set(${result} NO PARENT_SCOPE)
    endif()
  endforeach()
endfunction()

# The shared objects that linking TARGET would name.
function(sandlot_shared_objects_below target result)
  set(pending ${target})
  set(seen "")
  while(pending)
    list(POP_FRONT pending item)
    string(REGEX REPLACE "^\\$<LINK_ONLY:(.*)>$" "\\1" item "${item}")
    if(item IN_LIST seen)
      continue()
    endif()
    list(APPEND seen "${item}")
    if(TARGET "${item}")
      foreach(property IN LISTS SANDLOT_LIBRARY_PROPERTIES)
        get_target_property(items ${item} ${property})
        if(items)
          list(APPEND pending ${items})
        endif()
      endforeach()
    endif()
  endwhile()
  list(FILTER seen INCLUDE REGEX "\\.(so[.0-9]*|dylib)$")
  set(${result} "${seen}" PARENT_SCOPE)
endfunction()

function(sandlot_install target)
  set(binary_dir bin)
  set(notices_dir share/doc/sandlot)
  if(SKBUILD)
    set(binary_dir sandlot/bin)
    set(notices_dir ${SKBUILD_METADATA_DIR}/licenses)
  endif()
  if(LINUX)
    target_link_options(${target} PRIVATE LINKER:--dependency-file=${target}.inputs)
  endif()
  # The name inside the build folder must differ from the ordinary binary's, and an installed target keeps its name.
  install(PROGRAMS $<TARGET_FILE:${target}> DESTINATION ${binary_dir} RENAME sandlot)

  find_program(PYTHON_PROGRAM NAMES ${Python_EXECUTABLE} python3)
  set(notices ${PROJECT_BINARY_DIR}/THIRD-PARTY-NOTICES.txt)
  install(CODE "
    if(CMAKE_INSTALL_DO_STRIP)
      execute_process(COMMAND \"${CMAKE_STRIP}\" \"\$ENV{DESTDIR}\${CMAKE_INSTALL_PREFIX}/${binary_dir}/sandlot\"
                      COMMAND_ERROR_IS_FATAL ANY)
    endif()
    execute_process(COMMAND \"${PYTHON_PROGRAM}\" \"${PROJECT_SOURCE_DIR}/scripts/notices.py\"
                            --ninja \"${CMAKE_MAKE_PROGRAM}\" --output \"${notices}\"
                            $<$<BOOL:${SANDLOT_RELEASE}>:--strict> ${target}
                    WORKING_DIRECTORY \"${PROJECT_BINARY_DIR}\" COMMAND_ERROR_IS_FATAL ANY)")
  install(FILES ${notices} DESTINATION ${notices_dir})
endfunction()
