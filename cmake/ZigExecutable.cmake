# How the executable is finished in a build with ZigToolchain.cmake.
if(APPLE)
  target_link_options(shell-registry PRIVATE -s LINKER:-dead_strip)
elseif(WIN32)
  target_link_options(shell-registry PRIVATE -s LINKER:--gc-sections)
  set(resources ${PROJECT_SOURCE_DIR}/packaging/windows)
  add_custom_command(OUTPUT manifest.res COMMAND ${ZIG} rc /:auto-includes none -- ${resources}/manifest.rc manifest.res
                     DEPENDS ${resources}/manifest.rc ${resources}/shell-registry.manifest)
  add_custom_target(manifest-file DEPENDS manifest.res)
  # Every program must link this, since all of our code takes narrow strings for UTF-8.
  add_library(manifest INTERFACE)
  add_dependencies(manifest manifest-file)
  target_link_options(manifest INTERFACE ${PROJECT_BINARY_DIR}/manifest.res)
  set_property(TARGET manifest PROPERTY INTERFACE_LINK_DEPENDS ${PROJECT_BINARY_DIR}/manifest.res)
  target_link_libraries(shell-registry PRIVATE manifest)
  add_subdirectory(tests/unit/base/windows EXCLUDE_FROM_ALL)
else()
  target_link_options(shell-registry PRIVATE -s -static LINKER:--gc-sections)
  add_library(musl-replacements OBJECT packaging/musl/strings.cpp)
  # Without this, the compiler would turn the loop in memchr into a call of memchr.
  target_compile_options(musl-replacements PRIVATE -fno-builtin)
  target_link_libraries(shell-registry PRIVATE musl-replacements)
endif()

# Compiles all of our code, and links nothing.
add_library(main-object OBJECT EXCLUDE_FROM_ALL server/main.cpp)
target_link_libraries(main-object PRIVATE options setup)
add_custom_target(objects)
add_dependencies(objects main-object serving setup)
