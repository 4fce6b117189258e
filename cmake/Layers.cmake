# add_layer(NAME FOLDER...) makes a static library of the sources that lie directly in those folders. A file
# may stand in place of a folder.
#
# Headers are included by their path from the project's root, but the root is never on the include path.
# Each layer publishes a folder of links to its own headers instead, so including a layer that the target
# does not link fails to compile.
function(add_layer name)
  list_sources(sources ${ARGN})
  list(FILTER sources EXCLUDE REGEX "/main\\.cpp$")
  add_library(${name} STATIC ${sources})
  publish_headers(${name} ${sources})
  target_compile_features(${name} PUBLIC cxx_std_20)
endfunction()

function(list_sources result)
  foreach(place IN LISTS ARGN)
    cmake_path(ABSOLUTE_PATH place NORMALIZE)
    if(IS_DIRECTORY ${place})
      cmake_path(APPEND place "*.[ch]pp")
    endif()
    list(APPEND patterns ${place})
  endforeach()
  file(GLOB sources CONFIGURE_DEPENDS ${patterns})
  set(${result} ${sources} PARENT_SCOPE)
endfunction()

function(publish_headers target)
  set(published ${PROJECT_BINARY_DIR}/layers/${target})
  file(REMOVE_RECURSE ${published})
  list(FILTER ARGN INCLUDE REGEX "\\.hpp$")
  foreach(header IN LISTS ARGN)
    cmake_path(RELATIVE_PATH header BASE_DIRECTORY ${PROJECT_SOURCE_DIR} OUTPUT_VARIABLE path)
    cmake_path(GET path PARENT_PATH folder)
    file(MAKE_DIRECTORY ${published}/${folder})
    file(CREATE_LINK ${header} ${published}/${path} SYMBOLIC)
  endforeach()
  target_include_directories(${target} PUBLIC $<BUILD_INTERFACE:${published}>)
endfunction()
