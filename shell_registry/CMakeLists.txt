# Each layer sees only the layers that it links, and so only the last sees an implementation of host/.
add_layer(syntax syntax USES base)
add_subdirectory(dialects)
add_layer(terminal terminal USES base PRIVATE PkgConfig::tsm)
add_layer(output output USES terminal PRIVATE PkgConfig::re2)
add_layer(facts call.hpp config.hpp errors.hpp notes.hpp observer.hpp requests.hpp results.hpp USES output)
add_layer(host host USES facts)
add_layer(secrets secrets USES facts PRIVATE syntax)
add_layer(delivery delivery USES facts)
add_layer(input input USES host)
add_layer(driver driver USES dialects host)
add_layer(far far USES driver)
add_layer(shell shell USES delivery far input secrets)
add_layer(core core USES shell)

add_layer(shell_registry registry.?pp host/posix host/${SHELL_REGISTRY_SYSTEM} sandbox sandbox/${SHELL_REGISTRY_SYSTEM}
          USES core PRIVATE Boost::headers Boost::filesystem Threads::Threads $<TARGET_NAME_IF_EXISTS:Boost::process>)
