# Makes the executable need nothing but glibc, so that it can be copied anywhere and starts faster.
#
# It is all or nothing: one shared C++ library would bring a second libstdc++ with it. On success this sets
# `static_runtime` to the executable's link options, and `linked_in` to a file of each library that asks for
# a notice. (Boost's licence and GCC's runtime exception ask for none in a binary.)

# Sets MODULE_archives to the static libraries of a pkg-config module, in link order.
function(list_archives module)
  set(archives ${${module}_STATIC_LIBRARIES})
  list(FILTER archives EXCLUDE REGEX "^(m|dl|rt|pthread|atomic)$")
  list(TRANSFORM archives REPLACE "^.+$" "${${module}_LIBDIR}/lib\\0.a")
  set(${module}_archives ${archives} PARENT_SCOPE)
endfunction()

list_archives(tsm)
list_archives(re2)
cmake_path(SET boost_archive NORMALIZE ${Boost_DIR}/../../libboost_filesystem.a)
execute_process(COMMAND ${CMAKE_CXX_COMPILER} -print-file-name=libstdc++.a
                OUTPUT_VARIABLE runtime_archive OUTPUT_STRIP_TRAILING_WHITESPACE)
foreach(archive IN LISTS tsm_archives re2_archives boost_archive runtime_archive)
  if(NOT EXISTS ${archive})
    message(STATUS "Linking shared libraries, since there is no ${archive}")
    return()
  endif()
endforeach()

set(static_runtime -static-libstdc++ -static-libgcc LINKER:--gc-sections
                   LINKER:-Map=${PROJECT_BINARY_DIR}/shell-registry.map)
set(Boost_USE_STATIC_LIBS ON)
set_property(TARGET PkgConfig::re2 PROPERTY INTERFACE_LINK_LIBRARIES ${re2_archives})

# libtsm's hash table is under the LGPL. As an object file, ours comes before every archive, so the linker never
# takes libtsm's. If it did for the sake of another function, it would fail on those that both define.
add_library(tsm-table OBJECT packaging/libtsm/table.cpp)
set_property(TARGET PkgConfig::tsm PROPERTY INTERFACE_LINK_LIBRARIES $<TARGET_OBJECTS:tsm-table> tsm-table ${tsm_archives})

# Distributions build fmt as a shared library only, but it works as headers alone.
if(TARGET fmt::fmt-header-only)
  set_property(TARGET spdlog::spdlog_header_only
               PROPERTY INTERFACE_LINK_LIBRARIES Threads::Threads fmt::fmt-header-only)
endif()

set(linked_in ${tsm_archives} ${re2_archives} ${toml_headers}/toml++/toml.h
              ${CLI11_CONFIG} ${fmt_CONFIG} ${nlohmann_json_CONFIG} ${spdlog_CONFIG})
