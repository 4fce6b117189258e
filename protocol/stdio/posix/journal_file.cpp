#include "protocol/stdio/journal_file.hpp"

#include <cerrno>
#include <system_error>
#include <utility>

#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/posix/system.hpp"
#include "protocol/stdio/posix/new_journal.hpp"

namespace mcp {

base::Descriptor make_journal_file() {
  base::Descriptor file = base::open_unnamed_file("mcp-journal", "making a journal");
  base::checked(ftruncate(file.get(), static_cast<off_t>(Journal::size())), "making a journal");
  return file;
}

std::shared_ptr<Journal> map_journal(int file) {
  struct stat status{};
  base::checked(fstat(file, &status), "opening a journal");
  if (std::cmp_not_equal(status.st_size, Journal::size()))
    throw std::system_error(EPROTO, std::generic_category(), "opening a journal");
  void* memory = mmap(nullptr, Journal::size(), PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
  if (memory == MAP_FAILED) throw base::system_failure("opening a journal");
  return {new Journal(memory), [memory](Journal* journal) {
            delete journal;
            munmap(memory, Journal::size());
          }};
}

}  // namespace mcp
