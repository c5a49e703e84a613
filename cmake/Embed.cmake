# sandlot_embed(TARGET HEADER FUNCTION FOLDER)
#
# Compiles every file below FOLDER into TARGET, as the result of FUNCTION(), which HEADER declares.
function(sandlot_embed target header function folder)
  set(root ${PROJECT_SOURCE_DIR}/${folder})
  file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${root} ${root}/*)
  list(FILTER files EXCLUDE REGEX "(^|/)(__pycache__|\\.sandlot)/")

  set(rows "")
  foreach(file IN LISTS files)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${root}/${file})
    file(READ ${root}/${file} hex HEX)
    # Where links cannot be made, git and some archivers write a file that holds the link's target: "../" and a path.
    if(hex MATCHES "^2e2e2f")
      file(READ ${root}/${file} target_path)
      cmake_path(GET file PARENT_PATH parent)
      file(READ "${root}/${parent}/${target_path}" hex HEX)
    endif()
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND rows "      {\"${file}\", \"${escaped}\"sv},\n")
  endforeach()

  set(source ${PROJECT_BINARY_DIR}/embedded/${function}.cpp)
  file(CONFIGURE OUTPUT ${source} @ONLY CONTENT [[
#include "@header@"

const std::vector<sandlot::EmbeddedFile>& sandlot::@function@() {
  using namespace std::string_view_literals;
  static const std::vector<EmbeddedFile> files{
@rows@  };
  return files;
}
]])
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${source})
endfunction()

# sandlot_embed_time_zones(TARGET)
#
# Compiles the tz database into TARGET. It is read while building, which spares every configuration a second.
function(sandlot_embed_time_zones target)
  set(SANDLOT_ZONEINFO /usr/share/zoneinfo CACHE PATH "The compiled tz database that goes into the binary")
  file(REAL_PATH ${SANDLOT_ZONEINFO} folder)
  file(GLOB version_files ${folder}/tzdata.zi ${folder}/+VERSION)
  set(script ${PROJECT_SOURCE_DIR}/cmake/TimeZones.cmake)
  set(source ${PROJECT_BINARY_DIR}/embedded/zone_files.cpp)
  add_custom_command(OUTPUT ${source} DEPENDS ${script} ${version_files}
                     COMMAND ${CMAKE_COMMAND} -DZONEINFO=${folder} -DOUTPUT=${source} -P ${script} VERBATIM)
  target_sources(${target} PRIVATE ${source})
endfunction()
