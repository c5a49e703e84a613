# sandlot_embed_dashboard(TARGET)
#
# Bundles dashboard/ with Node, and compiles the result into TARGET as one source, so that no other is compiled again
# when it changes. Where it cannot be bundled the binary has no dashboard, unless that is required or this is a release.
set(SANDLOT_DASHBOARD AUTO CACHE STRING "Whether to build the dashboard: ON, OFF, or AUTO for where Node is installed")

# Installs the dashboard's packages if they are missing or old. RESULT is why it cannot be bundled, or else empty.
function(sandlot_prepare_dashboard root result)
  find_program(NODE_PROGRAM node)
  find_program(NPM_PROGRAM npm)
  set(lock ${root}/package-lock.json)
  set(installed ${root}/node_modules/.package-lock.json)
  set(obstacle "")
  if(NOT NODE_PROGRAM OR NOT NPM_PROGRAM)
    set(obstacle "Node and npm are not installed")
  elseif(${lock} IS_NEWER_THAN ${installed})
    execute_process(COMMAND ${NPM_PROGRAM} ci --include=dev --ignore-scripts --prefer-offline --no-audit --no-fund
                    WORKING_DIRECTORY ${root} RESULT_VARIABLE status OUTPUT_VARIABLE output ERROR_VARIABLE output)
    if(NOT status EQUAL 0)
      set(obstacle "`npm ci` failed in ${root}:\n${output}")
    endif()
  endif()
  # Configure again when the lock changes, or the packages come or go.
  set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${lock})
  file(GLOB watched CONFIGURE_DEPENDS ${installed})
  set(${result} "${obstacle}" PARENT_SCOPE)
endfunction()

function(sandlot_embed_dashboard target)
  set(root ${PROJECT_SOURCE_DIR}/dashboard)
  set(bundle ${PROJECT_BINARY_DIR}/dashboard)
  set(source ${PROJECT_BINARY_DIR}/embedded/dashboard_files.cpp)
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/DashboardSource.cmake)

  if(SANDLOT_DASHBOARD)
    sandlot_prepare_dashboard(${root} obstacle)
  else()
    set(obstacle "SANDLOT_DASHBOARD is off")
  endif()
  set(bundling "")
  set(inputs "")
  if(obstacle STREQUAL "")
    set(bundling COMMAND ${NODE_PROGRAM} ${root}/build.mjs ${bundle})
    file(GLOB_RECURSE inputs CONFIGURE_DEPENDS ${root}/src/* ${root}/public/*)
    list(APPEND inputs ${root}/build.mjs ${root}/package-lock.json ${root}/tsconfig.json)
  elseif(SANDLOT_RELEASE OR (SANDLOT_DASHBOARD AND NOT SANDLOT_DASHBOARD STREQUAL AUTO))
    message(FATAL_ERROR "The dashboard cannot be built: ${obstacle}")
  elseif(SANDLOT_DASHBOARD)
    message(WARNING "The binary will have no dashboard and no HTML report: ${obstacle}")
  endif()

  add_custom_command(OUTPUT ${source} DEPENDS ${script} ${inputs} VERBATIM
                     COMMAND ${CMAKE_COMMAND} -E rm -rf ${bundle}
                     ${bundling}
                     COMMAND ${CMAKE_COMMAND} -DBUNDLE=${bundle} -DOUTPUT=${source} -P ${script})
  set_source_files_properties(${source} PROPERTIES COMPILE_OPTIONS -Wno-overlength-strings)
  target_sources(${target} PRIVATE ${source})
endfunction()
