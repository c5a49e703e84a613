# cmake -DZONEINFO=FOLDER -DOUTPUT=FILE -P TimeZones.cmake
#
# Writes the source of zone_files(), which catalog/zones.hpp declares. Names of one zone share its bytes.
cmake_minimum_required(VERSION 3.25)

file(GLOB_RECURSE names RELATIVE ${ZONEINFO} ${ZONEINFO}/*)
# Every zone's name starts with a capital. That leaves out "localtime", the tables, and the copies below posix/ and right/.
list(FILTER names INCLUDE REGEX "^[A-Z]")
list(SORT names)

set(rules "")
set(rows "")
foreach(name IN LISTS names)
  if(IS_DIRECTORY ${ZONEINFO}/${name})
    continue()
  endif()
  file(READ ${ZONEINFO}/${name} hex HEX)
  if(NOT hex MATCHES "^545a6966")
    continue()
  endif()
  string(MD5 id "${hex}")
  if(NOT seen_${id})
    set(seen_${id} YES)
    string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
    string(APPEND rules "constexpr auto rules_${id} = \"${escaped}\"sv;\n")
  endif()
  string(APPEND rows "    {\"${name}\", rules_${id}},\n")
endforeach()
if(NOT rows MATCHES "Europe/London")
  message(FATAL_ERROR "${ZONEINFO} holds no time zones. Install tzdata, or set SANDLOT_ZONEINFO.")
endif()

file(WRITE ${OUTPUT} "#include \"catalog/zones.hpp\"

using namespace std::string_view_literals;

${rules}
constexpr sandlot::EmbeddedFile files[]{
${rows}};

std::span<const sandlot::EmbeddedFile> sandlot::zone_files() { return files; }
")
