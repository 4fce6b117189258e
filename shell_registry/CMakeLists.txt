# Each layer sees only the layers that it links, and so only the last sees an implementation of host/.
add_layer(syntax syntax USES base)
add_layer(dialects dialects USES syntax PRIVATE PkgConfig::re2)
embed_scripts(dialects dialects/init.*)
add_layer(terminal terminal USES base PRIVATE PkgConfig::tsm)
add_layer(output output USES terminal PRIVATE PkgConfig::re2)
add_layer(facts call.hpp config.hpp errors.hpp files.hpp notes.hpp observer.hpp person.hpp requests.hpp results.hpp
          USES output)
add_layer(host host USES facts)
add_layer(secrets secrets USES facts PRIVATE syntax)
add_layer(delivery delivery USES facts)
add_layer(input input USES host)
add_layer(driver driver USES dialects host)
add_layer(far far USES driver)
add_layer(files files USES host PRIVATE secrets)
embed_scripts(files files/helper.sh)
add_layer(shell shell USES delivery far files input secrets)
add_layer(core core USES shell)

if(WIN32)
  # Windows has no sandbox, and so no use for the proxy. The headers say what is refused.
  add_layer(network network/host_rules.hpp network/target.hpp)
  add_layer(shell_registry registry.?pp host/local host/windows sandbox/*.hpp
            USES core PRIVATE Boost::headers Threads::Threads bcrypt ntdll)
  return()
endif()

add_layer(network network USES base PRIVATE Boost::headers Threads::Threads)
add_layer(shell_registry registry.?pp host/local host/posix host/${SHELL_REGISTRY_SYSTEM}
          sandbox sandbox/${SHELL_REGISTRY_SYSTEM}
          USES core
          PRIVATE network Boost::headers Boost::filesystem Threads::Threads $<TARGET_NAME_IF_EXISTS:Boost::process>)
# Without this, macOS's `select` refuses descriptors from 1024 on.
target_compile_definitions(shell_registry PRIVATE $<$<PLATFORM_ID:Darwin>:_DARWIN_UNLIMITED_SELECT>)
