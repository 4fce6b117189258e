# add_layer(NAME SOURCE...) makes the current folder a static library.
#
# Headers are included by their path from the project's root, but the root is never on the include path.
# Each layer publishes a folder of links to its own headers instead, so including a layer that the target
# does not link fails to compile.
function(add_layer name)
  add_library(${name} STATIC ${ARGN})
  set(published ${PROJECT_BINARY_DIR}/layers/${name})
  file(REMOVE_RECURSE ${published})
  file(GLOB headers CONFIGURE_DEPENDS RELATIVE ${PROJECT_SOURCE_DIR} *.hpp)
  foreach(header IN LISTS headers)
    cmake_path(GET header PARENT_PATH folder)
    file(MAKE_DIRECTORY ${published}/${folder})
    file(CREATE_LINK ${PROJECT_SOURCE_DIR}/${header} ${published}/${header} SYMBOLIC)
  endforeach()
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${published}>)
  target_compile_features(${name} PUBLIC cxx_std_20)
endfunction()
