// What a FileRequest does at its turn.

#include <algorithm>
#include <utility>

#include "shell_registry/core/starts.hpp"

namespace shell_registry {
namespace {

/// A read, write or edit can't go on after its call. So it is stopped this long before the call's limit, and
/// the call can still say what came of it.
constexpr Duration stopping_margin = std::chrono::seconds(3);

/// One file of a request, and the shell that has been found for it.
struct Site {
  const FileAddress& address;
  std::optional<std::string> directory;
  std::shared_ptr<Shell> shell;
};

/// Sets `site.shell` and returns nothing, or else returns why the request can't start now.
std::optional<Start> find_shell(Site& site, const Seat& seat, Turn& turn, const ShellTable& table,
                                Router& router) {
  if (site.address.path.find('\0') != std::string::npos)
    return file::Fault{file::Fault::Cause::nul_in_path, site.address.path};
  auto seating = find_seat(seat, turn, table, router);
  if (auto* error = std::get_if<Error>(&seating)) return std::move(*error);
  if (std::holds_alternative<Later>(seating)) return Later{};
  site.shell = std::get<0>(seating);
  return std::nullopt;
}

std::shared_ptr<Command> run_file_helper(const Site& site, FileWork work, const std::string& label,
                                         bool is_listed, std::optional<Duration> timeout, const Turn& turn) {
  auto command = site.shell->level().run(std::move(work), {label, site.directory}, is_listed, timeout);
  command->client = turn.caller->client.presence;
  return command;
}

template <class Request>
Start start_work(Request& request, const std::string& label, Turn& turn, const ShellTable& table,
                 Router& router) {
  auto encoding = Encoding::named(request.encoding);
  if (!encoding) return file::Fault{file::Fault::Cause::unknown_encoding, request.path, request.encoding};
  Site site{request};
  if (auto other = find_shell(site, {request, site.directory, turn.caller->awaited[0]}, turn, table, router))
    return std::move(*other);

  const auto job = start_job(std::move(request), std::move(*encoding), turn.config());
  const Duration left = turn.loop.from_real(turn.caller->command_limit) - turn.now;
  const Duration timeout = std::max(left - stopping_margin, left / 2);
  const auto command = run_file_helper(site, {job, job->links().front()}, label, false, timeout, turn);
  return CommandWait(site.shell, command, wait_options(turn), turn.now);
}

/// The copy is a command of its destination's shell, so it can go on after the call.
Start start_work(CopyFileRequest& request, const std::string& label, Turn& turn, const ShellTable& table,
                 Router& router) {
  Site from{request.from};
  Site to{request.to};
  // Find the shell that is named first, since finding the other may open a shell, which would be wasted if
  // the name is wrong.
  auto [first, second] = request.from.shell ? std::tie(from, to) : std::tie(to, from);
  auto& awaited = turn.caller->awaited;
  if (auto other = find_shell(first, {first.address, first.directory, awaited[0], true}, turn, table, router))
    return std::move(*other);
  if (second.address.shell == first.address.shell) {
    second.shell = first.shell;
    second.directory = first.directory;
  } else if (auto other = find_shell(second, {second.address, second.directory, awaited[1], true}, turn,
                                     table, router)) {
    // Hold the first shell while waiting for the second, so that later calls don't overtake this one there.
    turn.taken.insert(first.shell.get());
    return std::move(*other);
  }

  const auto job = start_copy(request, from.shell == to.shell);
  if (from.shell != to.shell)
    run_file_helper(from, {job, job->links().front()}, label, false, std::nullopt, turn);
  const auto command = run_file_helper(to, {job, job->links().back()}, label, true, std::nullopt, turn);
  auto options = wait_options(turn);
  options.max_time = turn.config().timeout;
  options.on_max_time = note::LeftRunning{turn.config().timeout};
  return CommandWait(to.shell, command, std::move(options), turn.now);
}

}  // namespace

Start start_file_work(FileRequest& request, Turn& turn, const ShellTable& table, Router& router) {
  return std::visit([&](auto& work) { return start_work(work, request.label, turn, table, router); },
                    request.work);
}

}  // namespace shell_registry
