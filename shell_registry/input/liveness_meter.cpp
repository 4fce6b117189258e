#include "shell_registry/input/liveness_meter.hpp"

#include <algorithm>

namespace shell_registry {
namespace {

using namespace std::chrono_literals;

/// What happened this recently is still going on. For a young command it is half its age.
constexpr Duration still_going_on = 2s;
/// Work that was done at some time since a look longer ago says nothing about now.
constexpr Duration longest_look_gap = 1s;

}  // namespace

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
  if (worked_ >= since) return {computing};
  return {out_of_sight_ ? unknown : nothing, now - std::max({began_, printed_, worked_})};
}

}  // namespace shell_registry
