#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "shell_registry/files/file_job.hpp"
#include "shell_registry/files/finder.hpp"

namespace shell_registry {
namespace {

std::string with_crlf(std::string_view text) {
  return base::replace_all(base::replace_all(text, "\r\n", "\n"), "\n", "\r\n");
}

/// The old and the new text as bytes, with one kind of line end.
struct Wording {
  Finder old_text;
  Finder line_ends;
  std::string new_text;
};

/// Replaces each match in a stream.
class Replacer {
 public:
  Replacer(Finder old_text, std::string_view new_text)
      : old_text_(std::move(old_text)), new_text_(new_text) {}

  void add(std::string_view bytes) { unread_ += bytes; }
  [[nodiscard]] bool has_more() const { return !unread_.empty(); }

  /// The next part of the result. It is about one window long, however much longer the new text is than the
  /// old.
  std::string take() {
    const std::size_t growth = new_text_.size() / old_text_.wanted().size() + 1;
    const std::size_t step = Scan::usual_window / growth + 1;
    std::string passed;
    std::size_t read = 0;
    for (; read < unread_.size() && passed.size() < Scan::usual_window; read += step)
      passed += filter(std::string_view(unread_).substr(read, step));
    unread_.erase(0, read);
    return passed;
  }

 private:
  std::string filter(std::string_view bytes) {
    held_ += bytes;
    std::string_view rest = held_;
    std::string passed;
    const auto take_until = [&](std::uint64_t offset) {
      const std::string_view taken = rest.substr(0, offset - std::exchange(done_, offset));
      rest.remove_prefix(taken.size());
      return taken;
    };
    old_text_.feed(bytes, [&](std::uint64_t start) {
      passed.append(take_until(start)).append(new_text_);
      take_until(start + old_text_.wanted().size());
    });
    passed += take_until(old_text_.settled());
    held_.erase(0, held_.size() - rest.size());
    return passed;
  }

  Finder old_text_;
  std::string_view new_text_;
  std::string unread_;
  /// The bytes from `done_` on, which may be the start of a match.
  std::string held_;
  std::uint64_t done_ = 0;
};

/// First the whole file goes by, to find the matches. Then only what lies from the first to the last travels
/// again, and the helper takes the rest from the old file.
class Edit final : public TextFileJob {
 public:
  Edit(EditFileRequest request, Encoding encoding)
      : TextFileJob(request, std::move(encoding)), request_(std::move(request)) {
    link_.look_at_source([this](FileStatus status) {
      link_.remember_target();
      scan_whole(status.size, [this](std::string_view bytes, bool is_last) { survey(bytes, is_last); });
    });
  }

 private:
  void survey(std::string_view bytes, bool is_last) {
    decoder_.decode(bytes, is_last);
    // The texts are encoded only now, since the file's first bytes settle the byte order.
    if (!plain_) {
      plain_ = worded(request_.old_text, request_.new_text, "\n");
      crlf_ = worded(with_crlf(request_.old_text), with_crlf(request_.new_text), "\r\n");
      if (!plain_ || !crlf_) return fail(file::Fault::Cause::not_encodable);
    }
    for (Wording* wording : {&*plain_, &*crlf_}) {
      wording->old_text.feed(bytes);
      wording->line_ends.feed(bytes);
    }
    if (is_last) decide();
  }

  [[nodiscard]] std::optional<Wording> worded(std::string_view old_text, std::string_view new_text,
                                              std::string_view line_end) const {
    auto old_bytes = encoding_.encode(old_text);
    auto new_bytes = encoding_.encode(new_text);
    auto end_bytes = encoding_.encode(line_end);
    if (!old_bytes || old_bytes->empty() || !new_bytes || !end_bytes) return std::nullopt;
    // "}\n}" is in "}\n}\n}" twice, and the caller must say which it means.
    const auto overlaps = request_.all ? Finder::Overlaps::skipped : Finder::Overlaps::count;
    return Wording{Finder(std::move(*old_bytes), unit(), overlaps),
                   Finder(std::move(*end_bytes), unit(), overlaps), std::move(*new_bytes)};
  }

  [[nodiscard]] std::size_t unit() const { return encoding_.newline().size(); }

  void decide() {
    using enum file::Fault::Cause;
    const bool is_crlf_file = 2 * crlf_->line_ends.count() > plain_->line_ends.count();
    const Wording& usual = is_crlf_file ? *crlf_ : *plain_;
    const Wording& other = is_crlf_file ? *plain_ : *crlf_;
    const Wording& chosen = usual.old_text.count() > 0 ? usual : other;
    // A text that starts with a newline is also found in the second half of each CRLF.
    const bool are_apart =
        usual.old_text.wanted() != other.old_text.wanted() && !request_.old_text.starts_with('\n');
    const bool is_mixed = are_apart && usual.old_text.count() > 0 && other.old_text.count() > 0;
    const std::uint64_t count = chosen.old_text.count() + (is_mixed ? other.old_text.count() : 0);
    if (count == 0 || (count > 1 && !request_.all))
      return report(file::Fault{not_once, path_, decoder_.invalid_at() ? encoding_name_ : "", count});
    if (is_mixed) return fail(mixed_line_ends);

    const std::uint64_t new_size =
        scanned() - count * chosen.old_text.wanted().size() + count * chosen.new_text.size();
    if (new_size > max_text_file_bytes) return fail(too_large, max_text_file_bytes);
    const bool is_ascii =
        std::ranges::all_of(request_.new_text, [](unsigned char byte) { return byte < 0x80; });
    const bool is_reworded =
        chosen.old_text.wanted() != plain_->old_text.wanted() || chosen.new_text != plain_->new_text;
    rewrite(chosen, new_size, {count, is_reworded, decoder_.invalid_at() && !is_ascii});
  }

  void rewrite(const Wording& wording, std::uint64_t new_size, file::Edited edited) {
    const Finder& found = wording.old_text;
    const auto finish = [this, end = found.last_end(), new_size, edited] {
      link_.append_from_source(end, scanned() - end);
      link_.commit(new_size, FileLink::Target::remembered, [this, edited] { report(edited); });
    };
    link_.begin(0);
    link_.append_from_source(0, found.first_start());
    if (found.count() == 1) {
      link_.append(wording.new_text);
      return finish();
    }

    replacer_.emplace(Finder(found.wanted(), unit(), Finder::Overlaps::skipped), wording.new_text);
    const Scan::Stretch middle{.begin = found.first_start(), .end = found.last_end(), .likely_end = 0};
    middle_.emplace(link_, middle, [this, finish](std::string_view bytes, bool is_last) {
      replacer_->add(bytes);
      append_replaced([this, finish, is_last] { is_last ? finish() : middle_->go_on(); });
    });
  }

  void append_replaced(const FileLink::Then<>& then) {
    link_.append(replacer_->take(), [this, then] { replacer_->has_more() ? append_replaced(then) : then(); });
  }

  const EditFileRequest request_;
  Decoder decoder_{encoding_};
  std::optional<Wording> plain_;
  std::optional<Wording> crlf_;
  std::optional<Replacer> replacer_;
  std::optional<Scan> middle_;
};

}  // namespace

std::shared_ptr<FileJob> start_job(EditFileRequest request, Encoding encoding, const Config& /*config*/) {
  return std::make_shared<Edit>(std::move(request), std::move(encoding));
}

}  // namespace shell_registry
