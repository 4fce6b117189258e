# How the executable is finished in a build with ZigToolchain.cmake.
if(APPLE)
  target_link_options(shell-registry PRIVATE -s LINKER:-dead_strip)
else()
  target_link_options(shell-registry PRIVATE -s -static LINKER:--gc-sections)
  add_library(musl-replacements OBJECT packaging/musl/strings.cpp)
  # Or the compiler would turn their loops into calls of themselves.
  target_compile_options(musl-replacements PRIVATE -fno-builtin)
  target_link_libraries(shell-registry PRIVATE musl-replacements)
endif()

# Compiles all of our code, and links nothing.
add_library(main-object OBJECT EXCLUDE_FROM_ALL server/main.cpp)
target_link_libraries(main-object PRIVATE options setup)
add_custom_target(objects)
add_dependencies(objects main-object serving setup)
