# See docs/fuzzing.md. Without libFuzzer the sources are only compiled, so that they keep up with the product.
set(prelude tests)
if(SANDLOT_SANITIZE MATCHES fuzzer)
  set(prelude fast)
  # How inputs are made up is no guide to which are worth keeping.
  set_source_files_properties(support/inventor.cpp support/mutator.cpp PROPERTIES
                              COMPILE_OPTIONS -fno-sanitize=fuzzer-no-link SKIP_PRECOMPILE_HEADERS YES)
endif()

add_library(fuzz_target STATIC support/target.cpp)
target_link_libraries(fuzz_target PUBLIC value)
sandlot_use_prelude(fuzz_target ${prelude})

add_library(fuzz_support STATIC support/inventor.cpp support/mutator.cpp support/play.cpp support/rules.cpp)
target_link_libraries(fuzz_support PUBLIC server)
sandlot_use_prelude(fuzz_support ${prelude})

add_custom_target(fuzzers)

# sandlot_fuzzer(NAME target...) builds NAME.cpp as the program fuzz_NAME.
function(sandlot_fuzzer name)
  if(SANDLOT_SANITIZE MATCHES fuzzer)
    add_executable(fuzz_${name} EXCLUDE_FROM_ALL ${name}.cpp)
    target_link_options(fuzz_${name} PRIVATE -fsanitize=fuzzer)
  else()
    add_library(fuzz_${name} OBJECT ${name}.cpp)
  endif()
  target_link_libraries(fuzz_${name} PRIVATE ${ARGN} fuzz_target)
  sandlot_use_prelude(fuzz_${name} ${prelude})
  add_dependencies(fuzzers fuzz_${name})
endfunction()

sandlot_fuzzer(calls fuzz_support)
sandlot_fuzzer(cel expr)
sandlot_fuzzer(forms server)
sandlot_fuzzer(jql fuzz_support jira)
sandlot_fuzzer(markup jira)
sandlot_fuzzer(mime google)
sandlot_fuzzer(openapi fuzz_support)
sandlot_fuzzer(search fuzz_support)
sandlot_fuzzer(yaml openapi)
