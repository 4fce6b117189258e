#include "shell_registry/host/posix/select_watch.hpp"

#include <array>
#include <functional>
#include <string>
#include <thread>
#include <tuple>

#include <fcntl.h>
#include <sys/resource.h>
#include <sys/select.h>
#include <unistd.h>

#include <boost/asio/io_context.hpp>

#include "base/posix/system.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {

TEST_CASE("A select watch reports a write that has yet to return, whatever the descriptor's number") {
  rlimit limit{};
  ::getrlimit(RLIMIT_NOFILE, &limit);
  limit.rlim_cur = limit.rlim_max;
  ::setrlimit(RLIMIT_NOFILE, &limit);
  const auto pipe = base::open_pipe(base::Blocking::yes, "a pipe");
  const base::Descriptor reader(::fcntl(pipe[0].get(), F_DUPFD_CLOEXEC, GENERATE(0, 2 * FD_SETSIZE)),
                                "a copy");
  ::fcntl(reader.get(), F_SETFL, O_NONBLOCK);

  boost::asio::io_context io;
  AsioLoop loop(io);
  SelectWatch watch(loop, reader.get());
  const std::string text(std::size_t{1} << 20, 'x');
  std::size_t received = 0;
  const std::function<void()> read_some = [&] {
    std::array<char, 8192> bytes{};
    const ssize_t size = ::read(reader.get(), bytes.data(), bytes.size());
    CHECK(size > 0);
    received += static_cast<std::size_t>(size);
    if (received < text.size()) watch.when_readable(read_some);
  };
  watch.when_readable(read_some);
  std::thread writer([&] { std::ignore = ::write(pipe[1].get(), text.data(), text.size()); });
  io.run();
  writer.join();
  CHECK(received == text.size());
}

TEST_CASE("A select watch can be destroyed while it waits") {
  const auto pipe = base::open_pipe(base::Blocking::yes, "a pipe");
  boost::asio::io_context io;
  AsioLoop loop(io);
  bool called = false;
  SelectWatch(loop, pipe[0].get()).when_readable([&] { called = true; });
  io.run();
  CHECK(!called);
}

}  // namespace shell_registry
