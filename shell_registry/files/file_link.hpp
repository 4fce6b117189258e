#pragma once

#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/files.hpp"
#include "shell_registry/files/typist.hpp"
#include "shell_registry/host/machine.hpp"
#include "shell_registry/terminal/marks.hpp"

namespace shell_registry {

struct FileStatus {
  /// The nine permission bits.
  unsigned mode = 0;
  /// Only a claim. It is 0 for most files under /proc, and a far side may say anything.
  std::uint64_t size = 0;
};

/// The conversation with helper.sh, over the terminal of the shell that runs it. Requests are carried out in
/// order, so they can be made without waiting. After the first fault, no `then` is called.
class FileLink final : MarkScanner::Listener {
 public:
  template <class... Answer>
  using Then = std::function<void(Answer...)>;

  /// What the target must be like for `commit` to replace it.
  enum class Target { any, absent, remembered };

  FileLink(std::string source, std::string target, Then<file::Fault> on_fault)
      : source_(std::move(source)), target_(std::move(target)), on_fault_(std::move(on_fault)) {}
  FileLink(const FileLink&) = delete;

  // The source.
  void look_at_source(Then<FileStatus> then);
  /// Gives the number of lines, and the offset at which the first `skipped` of them end.
  void count_lines(std::uint64_t skipped, Then<std::uint64_t, std::uint64_t> then);
  /// Gives fewer bytes only at the file's end.
  void read(std::uint64_t offset, std::size_t size, Then<std::string_view> then);
  /// Gives the checksum of the source's first `size` bytes.
  void checksum(std::string_view program, std::uint64_t size, Then<std::string> then);

  // The target. It stays as it is until `commit`.
  void look_at_target(Then<std::optional<FileStatus>> then);
  void remember_target();
  /// `mode` is for a target that does not exist yet.
  void begin(unsigned mode);
  void append(std::string_view bytes, Then<> then = {});
  void append_from_source(std::uint64_t offset, std::uint64_t size);
  /// Fails unless all that was appended has this checksum.
  void expect_checksum(std::string_view program, std::string_view checksum);
  /// Fails unless `size` bytes were appended.
  void commit(std::uint64_t size, Target target, Then<> then);

  /// A program for checksums that both helpers have. Each must have answered a request.
  [[nodiscard]] std::optional<std::string_view> checksum_program_shared_with(const FileLink& other) const;

  /// Drops the requests that are open, and has the helper exit.
  void finish();
  [[nodiscard]] bool is_finishing() const { return is_finishing_; }

  // For the shell that runs the helper.
  [[nodiscard]] std::vector<std::string> command_line(const SystemTools& tools,
                                                      const std::string& terminal) const;
  /// Takes what the terminal has printed. Returns what of it is not the helper's.
  std::string feed(std::string_view bytes);
  /// Types what is due. Returns when to call it again.
  Time advance(Tty& tty, Time now);
  /// The helper is being stopped. It is given no more requests, but may still answer one.
  void abandon();
  void on_helper_ended();

 private:
  struct Request {
    /// Decides which of the two paths a fault names.
    bool is_about_target = false;
    /// How many bytes may come with the answer.
    std::size_t max_bytes = 0;
    /// False if the answer makes no sense.
    std::function<bool(std::string_view)> take_answer;
  };

  void ask(const std::string& words, Request request);
  /// A request about the target, whose answer says only that it is done.
  void order(const std::string& words, Then<> then = {});
  [[nodiscard]] bool takes_requests() const { return !is_finishing_ && !is_abandoned_; }
  void quit();
  void fail(file::Fault::Cause cause, std::string_view detail = {});
  void on_text(std::string_view bytes) override;
  void on_mark(std::string_view payload) override;
  void on_failure(std::string_view fields);
  void on_answer(std::string_view answer);

  const std::string source_;
  const std::string target_;
  const Then<file::Fault> on_fault_;
  const std::string nonce_ = make_nonce();
  MarkScanner scanner_{nonce_};
  /// The helper has switched echo off.
  bool has_started_ = false;
  std::string checksum_programs_;
  /// Which request is the commit, from 1.
  std::optional<std::size_t> commit_number_;
  bool is_finishing_ = false;
  bool is_abandoned_ = false;
  std::deque<Request> requests_;

  Typist typist_;
  /// What has come for the oldest request.
  std::string received_;
  std::size_t received_marks_ = 0;
  std::string others_text_;
};

}  // namespace shell_registry
