#include "server/setup/job_probe.hpp"

#include <memory>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/descriptor.hpp"

namespace server::setup {

std::function<bool()> make_job_probe(const std::filesystem::path& path) {
  base::checked(::mkfifo(path.c_str(), S_IRUSR | S_IWUSR), "Making " + path.string());
  const std::string doing = "Opening " + path.string();
  const auto fifo =
      std::make_shared<base::Descriptor>(::open(path.c_str(), O_RDONLY | O_NONBLOCK | O_CLOEXEC), doing);
  return [fifo] {
    char byte = 0;
    return ::read(fifo->get(), &byte, 1) < 0;
  };
}

}  // namespace server::setup
