#include <algorithm>
#include <utility>

#include "shell_registry/files/file_job.hpp"
#include "shell_registry/files/line_window.hpp"
#include "shell_registry/output/newlines.hpp"
#include "shell_registry/secrets/redactor.hpp"

namespace shell_registry {
namespace {

/// Empty unless a file that starts so is an image that clients can show.
std::string_view image_type(std::string_view start) {
  if (start.starts_with("\x89PNG\r\n\x1a\n")) return "image/png";
  if (start.starts_with("\xFF\xD8\xFF")) return "image/jpeg";
  if (start.starts_with("GIF87a") || start.starts_with("GIF89a")) return "image/gif";
  const bool is_webp = start.size() >= 12 && start.starts_with("RIFF") && start.substr(8, 4) == "WEBP";
  return is_webp ? "image/webp" : "";
}

std::string redacted_content(Secrets& secrets, const LineWindow& window) {
  Redactor redactor(secrets, Medium::text);
  redactor.filter(window.context(), {});
  redactor.release({}, Duration::max());
  std::string content(redactor.filter(window.content(), {}));
  // What is held back where a line was cut may be the first half of a secret.
  return window.is_cut() ? content : content.append(redactor.finish());
}

/// The helper finds the first line, so only the wanted lines travel. It can't do that in UTF-16, where a byte
/// that looks like a newline may be half of any character. Then the whole file is read.
class Read final : public TextFileJob {
 public:
  Read(ReadFileRequest request, Encoding encoding, std::shared_ptr<Secrets> secrets)
      : TextFileJob(request, std::move(encoding)),
        request_(std::move(request)),
        secrets_(std::move(secrets)) {
    const bool has_plain_newlines = encoding_.newline() == "\n";
    link_.look_at_source([this, has_plain_newlines](FileStatus status) {
      size_ = status.size;
      if (!has_plain_newlines) read_whole();
    });
    if (!has_plain_newlines) return;
    link_.count_lines(request_.from_line - 1, [this](std::uint64_t lines, std::uint64_t offset) {
      total_lines_ = lines;
      read_around(offset);
    });
  }

 private:
  void read_whole() {
    decoder_.emplace(encoding_);
    window_.emplace(request_.from_line - 1, request_.max_lines, request_.max_chars);
    scan_whole(size_, [this](std::string_view bytes, bool is_last) {
      if (take_text(bytes, is_last) && is_last) conclude(window_->lines_seen());
    });
  }

  void read_around(std::uint64_t offset) {
    const auto context = static_cast<std::size_t>(std::min<std::uint64_t>(offset, LineWindow::context_bytes));
    const std::uint64_t begin = offset - context;
    const std::size_t window = std::min(request_.max_chars, Scan::usual_window) + LineWindow::context_bytes;
    scan_.emplace(
        link_,
        Scan::Stretch{.begin = begin, .end = begin + max_text_file_bytes, .likely_end = 0, .window = window},
        [this, begin, context](std::string_view bytes, bool is_last) {
          if (!window_ && begin == 0 && !image_type(bytes).empty()) return read_image(bytes);
          if (!window_) begin_window(bytes, begin, context);
          if (!take_text(bytes, is_last)) return;
          is_last || window_->is_full() ? conclude(total_lines_) : scan_->go_on();
        });
  }

  /// The context before the wanted lines may start in the middle of a line, or of a character. This takes
  /// that fragment off.
  void begin_window(std::string_view& bytes, std::uint64_t begin, std::size_t context) {
    const std::string_view before = bytes.substr(0, context);
    const std::size_t fragment = begin == 0 ? 0 : first_lines(before, 1).size();
    bytes.remove_prefix(fragment);
    decoder_.emplace(encoding_, begin + fragment);
    window_.emplace(count_lines(before.substr(fragment)), request_.max_lines, request_.max_chars);
  }

  bool take_text(std::string_view bytes, bool is_last) {
    const std::string_view text = decoder_->decode(bytes, is_last);
    if (const auto& offset = decoder_->invalid_at()) {
      fail(file::Fault::Cause::not_decodable, *offset);
      return false;
    }
    window_->feed(text);
    return true;
  }

  void conclude(std::uint64_t total_lines) {
    const std::uint64_t lines = count_lines(window_->content());
    report(file::Text{.content = secrets_ ? redacted_content(*secrets_, *window_) : window_->content(),
                      .first_line = request_.from_line,
                      .lines = lines,
                      // A log may have grown since its lines were counted.
                      .total_lines = std::max(total_lines, lines > 0 ? request_.from_line - 1 + lines : 0),
                      .is_cut = window_->is_cut()});
  }

  void read_image(std::string_view start) {
    if (size_ > max_image_bytes) return fail(file::Fault::Cause::too_large, max_image_bytes);
    link_.read(0, max_image_bytes + 1, [this, type = image_type(start)](std::string_view bytes) {
      if (bytes.size() > max_image_bytes) return fail(file::Fault::Cause::too_large, max_image_bytes);
      report(file::Image{std::string(type), std::string(bytes)});
    });
  }

  const ReadFileRequest request_;
  const std::shared_ptr<Secrets> secrets_;
  std::uint64_t size_ = 0;
  std::uint64_t total_lines_ = 0;
  std::optional<Scan> scan_;
  std::optional<Decoder> decoder_;
  std::optional<LineWindow> window_;
};

}  // namespace

std::shared_ptr<FileJob> start_job(ReadFileRequest request, Encoding encoding, const Config& config) {
  return std::make_shared<Read>(std::move(request), std::move(encoding), config.secrets);
}

}  // namespace shell_registry
