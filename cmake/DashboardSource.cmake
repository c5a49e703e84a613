# cmake -DBUNDLE=FOLDER -DOUTPUT=FILE -P DashboardSource.cmake
#
# Writes the definition of `embedded_dashboard_file`. The files are constants, whose pages are read only when asked for.
file(GLOB files RELATIVE ${BUNDLE} ${BUNDLE}/*)
list(REMOVE_ITEM files licences.json)

set(rows "")
foreach(file IN LISTS files)
  file(READ ${BUNDLE}/${file} hex HEX)
  string(REGEX REPLACE "(..)" "\\\\x\\1" escaped "${hex}")
  string(APPEND rows "  if (name == \"${file}\") return \"${escaped}\"sv;\n")
endforeach()

file(WRITE ${OUTPUT} "#include \"catalog/dashboard.hpp\"

std::string_view sandlot::embedded_dashboard_file([[maybe_unused]] std::string_view name) {
  using namespace std::string_view_literals;
${rows}  return {};
}
")
