# The targets of Dependencies.cmake, for a build with ZigToolchain.cmake. The headers are Debian's, which
# suit every system. RE2 and libtsm are compiled from LIBRARY_SOURCES; without that, nothing can be linked.
enable_language(C)
set(CMAKE_C_FLAGS_RELEASE ${CMAKE_CXX_FLAGS_RELEASE})
set(CMAKE_CXX_COMPILE_FEATURES cxx_std_20)
foreach(language IN ITEMS C CXX)
  set(CMAKE_${language}_ARCHIVE_CREATE "\"${ZIG}\" ar qcs <TARGET> <OBJECTS>")
  set(CMAKE_${language}_ARCHIVE_FINISH "")
endforeach()

# Make a folder of links to only these libraries' headers, because /usr/include also holds glibc's.
set(library_headers ${PROJECT_BINARY_DIR}/include)
file(MAKE_DIRECTORY ${library_headers})
foreach(name IN ITEMS boost CLI fmt libtsm.h nlohmann re2 spdlog toml++)
  file(CREATE_LINK /usr/include/${name} ${library_headers}/${name} SYMBOLIC)
endforeach()
include_directories(SYSTEM ${library_headers})

foreach(library IN ITEMS Boost::headers Boost::filesystem CLI11::CLI11 Iconv::Iconv nlohmann_json::nlohmann_json
                         PkgConfig::re2 PkgConfig::tsm spdlog::spdlog_header_only Threads::Threads
                         tomlplusplus::tomlplusplus)
  add_library(${library} INTERFACE IMPORTED)
endforeach()
# With this, Boost.Process needs no compiled library.
target_compile_definitions(Boost::filesystem INTERFACE BOOST_PROCESS_USE_STD_FS)
target_compile_options(Boost::filesystem INTERFACE -include${PROJECT_SOURCE_DIR}/packaging/before_boost_process.hpp)
target_compile_definitions(spdlog::spdlog_header_only INTERFACE FMT_HEADER_ONLY)
if(APPLE)
  # zig brings no stub for this library of macOS.
  target_link_libraries(Iconv::Iconv INTERFACE ${PROJECT_SOURCE_DIR}/packaging/macos/libiconv.tbd)
elseif(WIN32)
  # Asio starts Winsock whether or not a socket is opened.
  target_link_libraries(Boost::headers INTERFACE ws2_32 mswsock)
else()
  # musl declares fstat64 only on request.
  target_compile_definitions(spdlog::spdlog_header_only INTERFACE _LARGEFILE64_SOURCE)
endif()

if(NOT LIBRARY_SOURCES)
  return()
endif()

set(re2 ${LIBRARY_SOURCES}/re2)
file(GLOB re2_sources ${re2}/re2/*.cc)
add_library(re2 STATIC ${re2_sources} ${re2}/util/rune.cc ${re2}/util/strutil.cc)
target_include_directories(re2 PRIVATE ${re2})

set(tsm ${LIBRARY_SOURCES}/libtsm)
file(GLOB tsm_sources ${tsm}/src/tsm/*.c)
add_library(tsm STATIC ${tsm_sources} ${tsm}/external/wcwidth/wcwidth.c)
# libtsm's hash table is under the LGPL, and so is its header. Ours is found first.
add_library(tsm-table STATIC packaging/libtsm/table.cpp)
target_link_libraries(tsm PRIVATE tsm-table)
target_include_directories(tsm PRIVATE packaging/libtsm ${tsm}/src/tsm ${tsm}/src/shared ${tsm}/external ${tsm}/external/wcwidth)
target_compile_options(tsm PRIVATE -D_GNU_SOURCE -fno-strict-aliasing)

foreach(library IN ITEMS re2 tsm)
  set_target_properties(${library} PROPERTIES UNITY_BUILD OFF CXX_STANDARD 11)
  target_compile_options(${library} PRIVATE -w)
  target_link_libraries(PkgConfig::${library} INTERFACE ${library})
endforeach()
