#include "shell_registry/files/scan.hpp"

#include <algorithm>
#include <utility>

namespace shell_registry {

Scan::Scan(FileLink& link, Stretch stretch, Take take)
    : link_(link), unasked_(stretch), take_(std::move(take)) {
  ask();
}

void Scan::go_on() {
  ++room_;
  ask();
}

void Scan::ask() {
  while (!has_ended_ && room_ > 0 && unasked_.begin < unasked_.end &&
         (awaited_ == 0 || unasked_.begin < unasked_.likely_end)) {
    const auto size =
        static_cast<std::size_t>(std::min<std::uint64_t>(unasked_.window, unasked_.end - unasked_.begin));
    const std::uint64_t offset = std::exchange(unasked_.begin, unasked_.begin + size);
    --room_;
    ++awaited_;
    link_.read(offset, size, [this, offset, size](std::string_view bytes) {
      --awaited_;
      if (has_ended_) return;
      has_ended_ = bytes.size() < size || offset + size == unasked_.end;
      take_(bytes, has_ended_);
    });
  }
}

}  // namespace shell_registry
