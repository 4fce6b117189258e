#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mcp {

/// What one process must know to go on with a conversation that another was holding when it was killed.
/// It is written in memory that outlives the process, so keeping it takes no system call.
class Journal {
 public:
  /// What form the reply to a request must have.
  enum class Form : std::uint8_t { none, plain, tool_result, stateless_tool_result };
  struct OpenRequest {
    std::string id;
    Form form;
  };

  /// How much memory it needs, most of which is never touched. At first that must hold zeros.
  [[nodiscard]] static std::size_t size();
  /// The memory must outlive the journal.
  explicit Journal(void* memory);
  Journal(const Journal&) = delete;

  /// How many processes have held the conversation before, which this counts as one more.
  std::uint64_t count_takeover();
  /// Whether the client is waiting for a reply, or has sent something that was not handled.
  [[nodiscard]] bool has_work() const;

  /// The request stays in the journal until the result is destroyed, unless the journal is destroyed first.
  /// An id of over 250 bytes is left out.
  [[nodiscard]] std::shared_ptr<void> open_request(std::string_view id, Form form);
  std::vector<OpenRequest> take_open_requests();

  /// The `initialize` request, and whether the `initialized` notification has followed.
  void set_handshake(std::string_view request);
  void set_initialized();
  [[nodiscard]] std::string handshake() const;
  [[nodiscard]] bool initialized() const;

  /// Input that has been read, but not handled. A line that is too long to be served loses its start.
  void add_input(std::string_view bytes);
  void keep_last_input(std::size_t bytes);
  [[nodiscard]] std::string input() const;

  /// The service's own, for whatever it must still know then. Zeros at first.
  [[nodiscard]] std::span<std::int32_t, 2> keepsakes();

  /// Whether only part of a line of output has been written.
  void set_line_open(bool open);
  [[nodiscard]] bool line_open() const;

 private:
  struct Layout;

  Layout& layout_;
  /// The places of requests that have ended, to be used again.
  std::shared_ptr<std::vector<std::size_t>> free_places_ = std::make_shared<std::vector<std::size_t>>();
};

}  // namespace mcp
