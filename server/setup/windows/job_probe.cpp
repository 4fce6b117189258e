#include "server/setup/job_probe.hpp"

#include "base/windows/handle.hpp"

namespace server::setup {

std::function<bool()> make_job_probe(const std::filesystem::path& path) {
  return [path] {
    // A reader that shuts writers out is refused while there is one.
    const base::Handle file(
        ::CreateFileW(path.c_str(), GENERIC_READ, FILE_SHARE_READ, nullptr, OPEN_EXISTING, 0, nullptr));
    return !file && ::GetLastError() == ERROR_SHARING_VIOLATION;
  };
}

}  // namespace server::setup
