#include "base/linux/process_status.hpp"

#include "base/posix/descriptor.hpp"
#include "base/strings.hpp"

namespace base {

std::string status_field(const std::string& folder, std::string_view name) {
  const std::string status = read_proc(folder + "/status");
  return std::string(line_after(std::string(name) + ':', status).value_or(""));
}

}  // namespace base
