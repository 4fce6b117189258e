#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace mcp {

/// What a session's next background process needs in order to take over a client from one that was killed.
/// The client's connection stays open meanwhile, so without this its calls in flight would hang for ever, and
/// its later calls would be refused for lack of a handshake. The journal is in memory that outlives the
/// process, so keeping it takes no system call.
class Journal {
 public:
  /// What form the reply to a request must have.
  enum class Form : std::uint8_t { none, plain, tool_result, stateless_tool_result };
  struct OpenRequest {
    std::string id;
    Form form;
  };

  /// How much memory a journal needs, most of which is never touched. A new journal's memory must hold zeros.
  [[nodiscard]] static std::size_t size();
  /// The memory must outlive the journal.
  explicit Journal(void* memory);
  Journal(const Journal&) = delete;

  /// Counts this process as a holder of the conversation, and returns how many have held it before.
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

  /// Two numbers that the service may use for whatever its successor must know. They are 0 at first.
  [[nodiscard]] std::span<std::int32_t, 2> keepsakes();

  /// Whether only part of a line of output has been written.
  void set_line_open(bool open);
  [[nodiscard]] bool line_open() const;

 private:
  struct Layout;

  Layout& layout_;
  /// The indexes of the slots whose requests have ended, to be used again.
  std::shared_ptr<std::vector<std::size_t>> free_places_ = std::make_shared<std::vector<std::size_t>>();
};

}  // namespace mcp
