#include "shell_registry/driver/startup.hpp"

#include "tests/support/catch.hpp"

namespace shell_registry {

TEST_CASE("Inherited PATH entries come back on their side of the system's") {
  CHECK(merge_path("/rc:/usr/bin:/bin", "/venv:/usr/bin:/late") == "/rc:/venv:/usr/bin:/bin:/late");
  CHECK(merge_path("/usr/bin", "/a:/b:/usr/bin") == "/a:/b:/usr/bin");
  CHECK(merge_path("/b:/a", "/a:/b") == "/b:/a");
  CHECK(merge_path("/rc", "/a:/b") == "/rc:/a:/b");
  CHECK(merge_path("", "/a") == "/a");
}

}  // namespace shell_registry
