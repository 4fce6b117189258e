#include <array>
#include <string>

#include <unistd.h>

#include <boost/asio/io_context.hpp>

#include "base/posix/system.hpp"
#include "protocol/stdio/journal_file.hpp"
#include "protocol/stdio/posix/new_journal.hpp"
#include "protocol/stdio_transport.hpp"
#include "tests/support/catch.hpp"

namespace mcp {

TEST_CASE("A line that a killed process left open is ended without a message that the revision forbids") {
  const bool shook_hands = GENERATE(false, true);
  const auto file = make_journal_file();
  const auto journal = map_journal(file.get());
  journal->set_line_open(true);
  if (shook_hands) {
    journal->set_handshake(
        R"({"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-11-25"}})");
  }
  const auto input = base::open_pipe(base::Blocking::no, "testing");
  const auto output = base::open_pipe(base::Blocking::no, "testing");
  StdioStreams streams;
  streams.input = input[0].get();
  streams.output = output[1].get();
  streams.journal = file.get();
  boost::asio::io_context io;
  const Service service;
  const StdioTransport transport(io, service, [](StdioTransport::Ending) {}, streams);

  std::array<char, 1000> buffer{};
  const auto count = ::read(output[0].get(), buffer.data(), buffer.size());
  REQUIRE(count > 0);
  const std::string written(buffer.data(), static_cast<std::size_t>(count));
  CHECK(written.find('\n') == written.size() - 1);
  CHECK((written.find("notifications/cancelled") != std::string::npos) == shook_hands);
}

}  // namespace mcp
