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

TEST_CASE("Inherited PATH entries that the system's folders have overtaken stand before them again") {
  // As macOS's path_helper leaves it, and then Homebrew's line in a profile.
  CHECK(merge_path("/rc:/brew:/usr/local/bin:/usr/bin:/bin:/venv:/brew", "/venv:/brew:/usr/bin:/bin") ==
        "/rc:/venv:/brew:/usr/local/bin:/usr/bin:/bin:/brew");
  CHECK(merge_path("/usr/bin:/b:/a:/late", "/a:/b:/usr/bin:/late") == "/a:/b:/usr/bin:/late");
  // As Debian's /etc/profile leaves it for root.
  CHECK(merge_path("/usr/local/sbin:/usr/local/bin:/usr/bin", "/venv:/usr/local/bin:/usr/bin") ==
        "/venv:/usr/local/sbin:/usr/local/bin:/usr/bin");
  CHECK(merge_path("/shims:/venv:/usr/bin", "/venv:/shims:/usr/bin") == "/shims:/venv:/usr/bin");
  CHECK(merge_path("/usr/bin:/a", "/a:/a:/usr/bin") == "/a:/usr/bin");
}

}  // namespace shell_registry
