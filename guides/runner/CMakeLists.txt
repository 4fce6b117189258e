# The sanitizers are for the server. Instrumenting its test clients too would take CI past its time.
add_compile_options(-fno-sanitize=all)

# The tests and the benchmark use this layer too.
add_layer(guide_client client)
target_link_libraries(guide_client PUBLIC base nlohmann_json::nlohmann_json Threads::Threads)
if(NOT SHELL_REGISTRY_GUIDES)
  set_target_properties(guide_client PROPERTIES EXCLUDE_FROM_ALL ON)
  return()
endif()

pkg_check_modules(cmark REQUIRED IMPORTED_TARGET GLOBAL libcmark-gfm)
find_library(CMARK_EXTENSIONS cmark-gfm-extensions HINTS ${cmark_LIBRARY_DIRS} REQUIRED)
find_package(CURL 7.85 REQUIRED)

# The runner spends its time waiting for servers, so optimising it would only slow the build.
add_compile_options(-O0)

add_layer(guide_format format)
target_link_libraries(guide_format PUBLIC guide_client Boost::headers PkgConfig::re2
                      PRIVATE ${CMARK_EXTENSIONS} PkgConfig::cmark)

add_layer(guide_scenarios scenarios)
target_link_libraries(guide_scenarios PUBLIC guide_format)

add_layer(guide_model model)
target_link_libraries(guide_model PUBLIC guide_scenarios PRIVATE CURL::libcurl)

add_layer(guide_options cli)
target_link_libraries(guide_options PUBLIC guide_model PRIVATE CLI11::CLI11)
target_compile_definitions(guide_options PRIVATE GUIDE_VERSION="${PROJECT_VERSION}")

add_executable(shell-registry-guide cli/main.cpp)
target_link_libraries(shell-registry-guide PRIVATE guide_options)
