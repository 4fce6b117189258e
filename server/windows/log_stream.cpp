#include "server/log_stream.hpp"

#include <bit>
#include <cerrno>
#include <cstdio>

#include <io.h>

#include "base/windows/handle.hpp"
#include "base/windows/own_only.hpp"

namespace server {

std::shared_ptr<const mcp::Stream> open_log_stream(const std::optional<std::filesystem::path>& file) {
  if (!file) return std::make_shared<mcp::Stream>(::_fileno(stderr));
  const std::string doing = "Cannot log to " + file->string();
  // With the right to append but not to write, every write goes to the end, even if servers share the file.
  base::Handle opened(::CreateFileW(file->c_str(), FILE_GENERIC_WRITE & ~FILE_WRITE_DATA, base::share_all,
                                    base::own_only(), OPEN_ALWAYS, FILE_ATTRIBUTE_NORMAL, nullptr),
                      doing);
  const int descriptor = ::_open_osfhandle(std::bit_cast<std::intptr_t>(opened.get()), 0);
  if (descriptor < 0) throw std::system_error(errno, std::generic_category(), doing);
  opened.release();
  return {new mcp::Stream(descriptor), [descriptor](const mcp::Stream* stream) {
            delete stream;
            ::_close(descriptor);
          }};
}

}  // namespace server
