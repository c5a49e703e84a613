file(GLOB sources CONFIGURE_DEPENDS *.cpp)
add_executable(bench EXCLUDE_FROM_ALL ${sources})
set_target_properties(bench PROPERTIES OUTPUT_NAME sandlot-bench)
target_link_libraries(bench PRIVATE world value base net process catalog)
# The ledger's suite runs the pipeline in this process, and so needs the product's allocator.
if(MIMALLOC_LIBRARY AND NOT SANDLOT_SANITIZE)
  target_link_libraries(bench PRIVATE ${MIMALLOC_LIBRARY})
endif()
sandlot_use_prelude(bench fast)
add_dependencies(bench sandlot)

add_executable(bare-server EXCLUDE_FROM_ALL bare/main.cpp)
target_link_libraries(bare-server PRIVATE Boost::headers Threads::Threads)
add_dependencies(bench bare-server)
