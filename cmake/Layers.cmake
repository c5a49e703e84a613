# sandlot_layer(FOLDER [FAST] [USES target...] [HIDES target...])
#
# Builds src/FOLDER as a static library named after the folder's last part. The library's include path holds a link
# to its own folder alone, so including a header of a layer that it does not use fails to compile. HIDES names
# libraries that stay out of its headers. A FAST layer is optimized for speed, and the others for size.
function(sandlot_layer folder)
  cmake_parse_arguments(PARSE_ARGV 1 layer "FAST" "" "USES;HIDES")
  cmake_path(GET folder FILENAME name)
  set(source_dir ${PROJECT_SOURCE_DIR}/src/${folder})
  set(include_dir ${PROJECT_BINARY_DIR}/include/${name})

  cmake_path(APPEND include_dir ${folder} OUTPUT_VARIABLE link)
  cmake_path(GET link PARENT_PATH link_parent)
  file(MAKE_DIRECTORY ${link_parent})
  file(CREATE_LINK ${source_dir} ${link} SYMBOLIC)

  file(GLOB_RECURSE sources CONFIGURE_DEPENDS ${source_dir}/*.cpp)
  add_library(${name} STATIC ${sources})
  target_include_directories(${name} PUBLIC ${include_dir})
  target_link_libraries(${name} PUBLIC ${layer_USES} PRIVATE ${layer_HIDES})
  if(layer_FAST)
    sandlot_use_prelude(${name} fast)
  else()
    sandlot_use_prelude(${name} small)
  endif()
endfunction()
