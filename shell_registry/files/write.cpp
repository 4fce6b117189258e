#include <utility>

#include "base/strings.hpp"
#include "shell_registry/files/file_job.hpp"

namespace shell_registry {
namespace {

/// The mode that a shell's `>` gives a new file, before the umask.
constexpr unsigned new_file_mode = 0666;

/// The old file is read first. If that is not valid in the encoding, the caller can't have seen it as it is.
class Write final : public TextFileJob {
 public:
  Write(WriteFileRequest request, Encoding encoding)
      : TextFileJob(request, std::move(encoding)), content_(std::move(request.content)) {
    link_.look_at_target([this](std::optional<FileStatus> old) { old ? check(*old) : replace(true); });
  }

 private:
  void check(FileStatus old) {
    scan_whole(old.size, [this](std::string_view bytes, bool is_last) {
      decoder_.decode(bytes, is_last);
      if (const auto& offset = decoder_.invalid_at()) return fail(file::Fault::Cause::not_decodable, *offset);
      if (is_last) replace(false);
    });
  }

  void replace(bool is_new) {
    const std::string mark = encoding_.byte_order_mark();
    auto bytes = encoding_.encode(mark.empty() ? content_ : base::without_bom(content_));
    if (!bytes) return fail(file::Fault::Cause::not_encodable);
    bytes->insert(0, mark);
    link_.begin(new_file_mode);
    link_.append(*bytes);
    link_.commit(bytes->size(), FileLink::Target::any,
                 [this, written = file::Written{bytes->size(), is_new}] { report(written); });
  }

  const std::string content_;
  Decoder decoder_{encoding_};
};

}  // namespace

std::shared_ptr<FileJob> start_job(WriteFileRequest request, Encoding encoding, const Config& /*config*/) {
  return std::make_shared<Write>(std::move(request), std::move(encoding));
}

}  // namespace shell_registry
