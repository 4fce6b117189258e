// What files/helper.sh is to other systems. That script describes the requests and their answers.

#include <algorithm>
#include <system_error>

#include "base/ascii.hpp"
#include "base/base64.hpp"
#include "base/environment.hpp"
#include "base/strings.hpp"
#include "shell_registry/host/windows/blocking_stream.hpp"
#include "shell_registry/host/windows/helpers.hpp"
#include "shell_registry/host/windows/pipe.hpp"
#include "shell_registry/host/windows/user_file.hpp"

namespace shell_registry {
namespace {

constexpr std::size_t bytes_a_mark = 9000;

class FileHelper {
 public:
  FileHelper(std::string nonce, const std::string& pipe, const std::string& source, const std::string& target)
      : nonce_(std::move(nonce)),
        pipe_(open_pipe(pipe, Pipe::Direction::both)),
        source_path_(base::expand_home(source)),
        target_path_(base::expand_home(target)) {}

  void serve() {
    say("S;md5sum");
    bool has_failed = false;
    while (const auto line = requests_.line()) {
      std::string_view words = *line;
      base::take_until(words, ' ');
      const std::string verb(base::take_until(words, ' '));
      const std::string first(base::take_until(words, ' '));
      const std::string second(base::take_until(words, ' '));
      if (verb == "quit") return;
      has_failed = has_failed || (!verb.empty() && !answer(verb, first, second));
    }
  }

 private:
  void say(const std::string& payload) const { write_mark(pipe_.get(), nonce_, payload); }

  bool answer(const std::string& verb, const std::string& first, const std::string& second) {
    try {
      say("R;" + carry_out(verb, first, second));
      return true;
    } catch (const FileRefusal& refusal) {
      say("F;" + refusal.cause + ';' + refusal.detail);
    } catch (const std::system_error& failure) {
      // POSIX would have "Permission denied" for a file that another program has locked.
      const bool is_locked =
          failure.code() == std::error_code(ERROR_SHARING_VIOLATION, std::system_category());
      say("F;system;" +
          (is_locked ? "Another program has it open" : failure.code().default_error_condition().message()));
    }
    return false;
  }

  std::string carry_out(const std::string& verb, const std::string& first, const std::string& second) {
    const auto number = [](const std::string& word) {
      return base::parse_number<std::uint64_t>(word).value_or(0);
    };
    if (verb == "look") return look(first == "source");
    if (verb == "count") return count_lines(number(first));
    if (verb == "send") return send(number(first), number(second));
    if (verb == "sum") return source().checksum(number(second));
    if (verb == "remember") remembered_ = UserFile(target_path_).checksum();
    if (verb == "begin") replacement_.emplace(target_path_, ".shell-registry-" + nonce_);
    if (verb == "put") put(number(first) * number(second));
    if (verb == "keep" && number(second) > 0)
      source().read(number(first), number(second), [&](std::string_view bytes) { content().append(bytes); });
    if (verb == "expect" && content().checksum() != second) throw FileRefusal{"garbled"};
    if (verb == "commit") commit(number(first), second);
    return {};
  }

  const UserFile& source() { return source_ ? *source_ : source_.emplace(source_path_); }
  [[nodiscard]] const UserFile& content() const { return replacement_.value().content(); }

  std::string look(bool at_source) {
    UserFile::require_regular(at_source ? source_path_ : target_path_);
    if (!at_source && !std::filesystem::exists(target_path_)) return {};
    return "-rw-r--r--;" +
           std::to_string(at_source ? source().size() : std::filesystem::file_size(target_path_));
  }

  std::string count_lines(std::uint64_t skipped) {
    std::uint64_t newlines = 0;
    std::uint64_t size = 0;
    std::uint64_t offset = 0;
    char last = '\n';
    source().read(0, UserFile::whole, [&](std::string_view bytes) {
      for (const char byte : bytes) {
        ++size;
        if (newlines < skipped) offset = size;
        if (byte == '\n') ++newlines;
      }
      last = bytes.back();
    });
    return std::to_string(newlines) + (last == '\n' ? ";0;" : ";1;") + std::to_string(offset);
  }

  std::string send(std::uint64_t offset, std::uint64_t length) {
    std::string bytes;
    source().read(offset, length, [&](std::string_view piece) { bytes += piece; });
    bytes += '.';
    std::size_t marks = 0;
    for (std::size_t at = 0; at < bytes.size(); at += bytes_a_mark, ++marks)
      say("D;" + base::base64_encoded(std::string_view(bytes).substr(at, bytes_a_mark)));
    return std::to_string(marks) + "+0";
  }

  void put(std::size_t typed_bytes) {
    std::string text(requests_.bytes(typed_bytes).value_or("?"));
    std::erase_if(text, [](char byte) { return base::is_one_of(byte, ": %\n"); });
    std::string bytes;
    if (!base::append_base64_decoded(text, bytes)) throw FileRefusal{"garbled"};
    content().append(bytes);
  }

  void commit(std::uint64_t size, std::string_view condition) {
    if (condition == "absent" && std::filesystem::exists(target_path_)) throw FileRefusal{"already_there"};
    if (condition == "remembered" && UserFile(target_path_).checksum() != remembered_)
      throw FileRefusal{"changed"};
    if (content().size() != size) throw FileRefusal{"garbled"};
    // Close the source, since it may be the target, which can't be replaced while it is open.
    source_.reset();
    replacement_.value().commit();
    replacement_.reset();
  }

  const std::string nonce_;
  const base::Handle pipe_;
  BlockingReader requests_{pipe_.get()};
  const std::filesystem::path source_path_;
  const std::filesystem::path target_path_;
  std::optional<UserFile> source_;
  std::optional<Replacement> replacement_;
  std::string remembered_;
};

}  // namespace

/// It takes the same arguments as files/helper.sh.
int work_on_files(std::span<const std::string> arguments) {
  // A stop comes as `quit` too, and so never in the middle of a commit.
  survive_interrupts();
  FileHelper(arguments[0], arguments[1], arguments[3], arguments[4]).serve();
  return 0;
}

}  // namespace shell_registry
