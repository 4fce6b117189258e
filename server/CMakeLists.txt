add_compile_definitions(SHELL_REGISTRY_VERSION="${PROJECT_VERSION}")
# toml++ counts TOML 1.1 as unreleased, but Cargo takes it.
add_compile_definitions(TOML_ENABLE_UNRELEASED_FEATURES=1)

# spdlog brings fmt, which the server's wording uses.
set(libraries limits protocol shell_registry spdlog::spdlog_header_only)
set(family ${SHELL_REGISTRY_FAMILY})
add_layer(limits limits.hpp)
add_layer(safety safety USES base PRIVATE limits syntax PkgConfig::re2)
add_layer(options options commands.hpp USES ${libraries} PRIVATE network safety CLI11::CLI11)
add_layer(render render USES ${libraries} PRIVATE PkgConfig::re2)
add_layer(log log.?pp log_stream.hpp ${family}/log_stream.cpp USES options PRIVATE render)
add_layer(timer timer.?pp USES shell_registry PRIVATE Boost::headers)
add_layer(dialog dialog dialog/${family} USES timer)
embed_scripts(dialog dialog/${family}/*.sh)
add_layer(tools tools workspace USES dialog log render safety PRIVATE PkgConfig::re2 tomlplusplus::tomlplusplus)
add_layer(mirror mirror USES shell_registry PRIVATE render)
add_layer(view view USES mirror tools)
embed_page(view view/page)

# Windows has no `list`, `attach`, sessions or `setup --replace`. Its folders have the refusals instead.
if(WIN32)
  add_layer(oversight attach/attach_point.hpp record USES log mirror Boost::headers PRIVATE render)
  set(sessions session/front.hpp windows/refusals.cpp)
  set(replacements setup/replace/replacement.hpp)
else()
  add_layer(ipc ipc USES log Boost::headers)
  add_layer(oversight attach record USES ipc mirror PRIVATE render)
  set(sessions session)
  set(replacements setup/replace)
endif()
add_layer(serving own_process.hpp ${family}/own_process.cpp parts.?pp serve.cpp ${sessions} USES oversight tools view)
add_layer(setup setup setup/${family} ${replacements} USES options PRIVATE render Boost::headers tomlplusplus::tomlplusplus)
embed_files(setup plugin_files ${PROJECT_SOURCE_DIR}/integrations
            .claude-plugin/marketplace.json claude-code/.claude-plugin/plugin.json claude-code/hooks/*)
# These run once or seldom, but Linux maps their pages along with their neighbours', so their size counts as memory.
foreach(layer IN ITEMS dialog options setup view)
  target_compile_options(${layer} PRIVATE $<$<CONFIG:Release>:-Os>)
endforeach()

add_executable(shell-registry main.cpp)
# A template's code is taken from the first library that has it. If that were `setup`, a server would keep
# setup's pages in memory.
target_link_libraries(shell-registry PRIVATE serving oversight tools $<TARGET_NAME_IF_EXISTS:ipc> log setup view dialog)
