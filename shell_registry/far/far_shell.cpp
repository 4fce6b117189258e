#include "shell_registry/far/far_shell.hpp"

#include <utility>

namespace shell_registry {

std::optional<std::string> FarPipe::open() {
  if (link_.facts().scratch.empty()) return std::nullopt;
  // Nobody can guess the name, and take it first.
  name_ = "shell-registry-" + make_nonce();
  latest_.path = link_.facts().scratch + "/" + name_;
  return latest_.path;
}

std::optional<far::Pipe> FarPipe::needed_by(std::string_view line) {
  if (name_.empty() || line.find(name_) == std::string_view::npos) return std::nullopt;
  ++latest_.number;
  return latest_;
}

FarControlChannel::FarControlChannel(FarLink& link, FarPipe& pipe, std::string_view script)
    : link_(link), pipe_(pipe), before_first_line_(far::script_assignment(script)) {}

void FarControlChannel::send(std::string_view line) {
  link_.send(std::exchange(before_first_line_, {}).append(line), pipe_.needed_by(line));
}

std::optional<bool> FarControlChannel::awaits_line() const {
  return link_.state() == FarLink::State::at_gate;
}

std::optional<std::string> FarControlChannel::state_file() {
  return std::string(far::state_file);
}

std::optional<std::string> FarControlChannel::take_state_file(std::size_t max_bytes) {
  auto text = link_.take_state();
  return text && text->size() <= max_bytes ? std::move(text) : std::nullopt;
}

Activity FarProcessTree::inspect() {
  if (link_.state() != FarLink::State::running) return {.out_of_sight = true};
  if (link_.shares_terminal()) return outer_.inspect();
  return {.input = Activity::Input::unknown, .out_of_sight = true};
}

void FarProcessTree::interrupt(int /*attempt*/) {
  link_.abandon();
  press(Force::none);
}

Survivors FarProcessTree::stop(Force force) {
  if (link_.state() == FarLink::State::at_gate) return {};
  press(force);
  return {1, {link_.facts().place}};
}

void FarProcessTree::end_shell(Force force) {
  if (force == Force::kill) link_.hang_up();
}

/// Ctrl-C, then Ctrl-C again, and at last Ctrl-\, each once.
void FarProcessTree::press(Force force) {
  if (force > pressed_ && link_.press_stop_keys(force == Force::kill)) pressed_ = force;
}

}  // namespace shell_registry
