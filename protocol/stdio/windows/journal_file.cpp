#include "protocol/stdio/journal_file.hpp"

#include <system_error>

namespace mcp {

std::shared_ptr<Journal> map_journal(int /*file*/) {
  throw std::system_error(std::make_error_code(std::errc::not_supported),
                          "on Windows, one process can't take a conversation over from another");
}

}  // namespace mcp
