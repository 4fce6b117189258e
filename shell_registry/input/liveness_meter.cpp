#include "shell_registry/input/liveness_meter.hpp"

#include <algorithm>
#include <utility>

#include "base/strings.hpp"
#include "base/utf8.hpp"

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

/// What happened this recently is still going on. For a young command it is half its age.
constexpr Duration still_going_on = 2s;
/// If the previous look was longer ago than this, work that was done since then says nothing about now.
constexpr Duration longest_look_gap = 1s;

/// The four strokes, and Unicode's arrows, blocks, shapes, dingbats, Braille and pictures.
bool may_spin(char32_t code) {
  return std::u32string_view(U"|/-\\·").find(code) != std::u32string_view::npos ||
         (code >= 0x2190 && code <= 0x2BFF) || (code >= 0x1F300 && code <= 0x1FAFF);
}

}  // namespace

void LivenessMeter::on_redraw(std::string_view line, Time now) {
  std::u32string outline;
  for (line = base::trim(line); const auto code = base::utf8::decode(line);
       line.remove_prefix(base::utf8::length(line.front())))
    outline += may_spin(*code) ? U'|' : *code;
  const bool is_news = !outline.empty() && outline != redrawn_;
  (is_news ? printed_ : spun_) = now;
  if (is_news) redrawn_ = std::move(outline);
}

void LivenessMeter::on_look(const Activity& activity, Time now) {
  const bool worked = work_ && work_ != activity.work && now - looked_ <= longest_look_gap;
  if (activity.running || worked) worked_ = now;
  work_ = activity.work;
  out_of_sight_ = activity.out_of_sight;
  looked_ = now;
}

note::Liveness LivenessMeter::judge(Time now) const {
  using enum note::Liveness::Doing;
  const Time since = now - std::min(still_going_on, (now - began_) / 2);
  if (printed_ >= since) return {printing};
  // Spinning comes before computing, since turning a spinner uses a processor too.
  if (spun_ >= since) return {spinning, now - std::max(began_, printed_)};
  if (worked_ >= since) return {computing};
  return {out_of_sight_ ? unknown : nothing, now - std::max({began_, printed_, spun_, worked_})};
}

}  // namespace shell_registry
