# Where a target names the files that it links.
set(SANDLOT_LIBRARY_PROPERTIES IMPORTED_LOCATION IMPORTED_LOCATION_NONE IMPORTED_LOCATION_RELEASE INTERFACE_LINK_LIBRARIES)

# sandlot_prefer_archives()
#
# Links each library that has been found so far from its static archive, where one lies beside the shared object.
# Loading twenty shared objects took a third of the time to the first reply, and a fifth of the idle memory.
function(sandlot_prefer_archives)
  get_directory_property(targets IMPORTED_TARGETS)
  foreach(target IN LISTS targets)
    foreach(property IN LISTS SANDLOT_LIBRARY_PROPERTIES)
      get_target_property(libraries ${target} ${property})
      if(NOT libraries)
        continue()
      endif()
      set(chosen)
      foreach(library IN LISTS libraries)
        string(REGEX REPLACE "(\\.so[.0-9]*|(\\.[0-9]+)*\\.dylib)$" ".a" archive "${library}")
        if(IS_ABSOLUTE "${archive}" AND EXISTS "${archive}")
          set(library "${archive}")
        endif()
        list(APPEND chosen "${library}")
      endforeach()
      set_property(TARGET ${target} PROPERTY ${property} "${chosen}")
    endforeach()
  endforeach()
endfunction()

# sandlot_fmt_archive(NAME)
#
# Defines NAME as fmt: compiled here if the system has version 9 and only as a shared object, and otherwise the system's.
function(sandlot_fmt_archive name)
  get_target_property(type fmt::fmt TYPE)
  if(type STREQUAL SHARED_LIBRARY AND fmt_VERSION MATCHES "^9\\.")
    add_library(${name} STATIC ${PROJECT_SOURCE_DIR}/src/runtime/fmt.cpp)
    target_compile_definitions(${name} PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_COMPILE_DEFINITIONS>)
    target_include_directories(${name} SYSTEM PUBLIC $<TARGET_PROPERTY:fmt::fmt,INTERFACE_INCLUDE_DIRECTORIES>)
  else()
    add_library(${name} INTERFACE)
    target_link_libraries(${name} INTERFACE fmt::fmt)
  endif()
endfunction()
