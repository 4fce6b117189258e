#pragma once

#include <chrono>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "shell_registry/output/excerpt.hpp"

namespace shell_registry {

class Secrets;

using Clock = std::chrono::steady_clock;
using Duration = Clock::duration;
using Time = Clock::time_point;

enum class OnTimeout { interrupt, keep_running };

/// What an isolating sandbox keeps from shells besides: the network, credentials, other processes, and the
/// files that programs outside would run later.
struct Isolation {
  /// Paths or patterns, besides the usual credentials. A relative one applies in each workspace folder.
  std::vector<std::filesystem::path> unreadable;
  /// Gives shells this machine's network. Otherwise they have a network of their own, to which the next three
  /// fields apply.
  bool allow_network = false;
  /// Rules for the hosts that shells may reach through the proxy, as docs/network.md describes them.
  std::vector<std::string> hosts;
  /// A published port of this machine's loopback leads to the same port in the shells' network. A host port
  /// leads the other way.
  std::vector<std::uint16_t> published_ports;
  std::vector<std::uint16_t> host_ports;
};

/// Confines shells' writes to the workspace, private folders, harmless devices and `writable`, and keeps
/// shells from the Unix sockets outside.
struct Sandbox {
  std::vector<std::filesystem::path> writable;
  /// Folders that no writable folder may contain, besides the registry's own.
  std::vector<std::filesystem::path> guarded;
  std::optional<Isolation> isolation;
  /// Unix sockets outside, or folders of them, that shells may connect to.
  std::vector<std::filesystem::path> sockets;
};

/// A sandbox that a client wants a call to run in. A program of the client's enforces it.
struct ClientSandbox {
  /// The registry's own folders. A shell must not be able to change what is `readable`, apart from
  /// `writable`.
  struct Needs {
    std::filesystem::path readable;
    std::filesystem::path writable;
  };

  /// Calls share a shell only if this text is the same for them.
  std::string policy;
  /// A program's path and its arguments. Inside the sandbox, and with the stdin that it is given, it runs a
  /// program that calls `keep_shell`. This may throw std::system_error, to say why the policy can't be kept.
  std::function<std::vector<std::string>(const Needs&)> launcher;
};

struct Config {
  /// A name or path. Empty means $SHELL if that is bash or zsh, else bash, else sh.
  std::string shell;
  bool no_rc = false;
  /// A command that ends at a shell's prompt, such as `ssh host`. If set, every shell lives there.
  std::optional<std::string> via;
  int max_shells = 8;
  Duration timeout = std::chrono::seconds(15);
  Duration interactive_timeout = std::chrono::seconds(45);
  OnTimeout on_timeout = OnTimeout::keep_running;
  /// How long a program may take to save its work when it is stopped, or when its shell is closed.
  Duration grace = std::chrono::seconds(10);
  /// Zero means never.
  Duration idle_timeout = std::chrono::minutes(5);
  /// No call waits longer: clients give up at 60 s.
  Duration max_wait = std::chrono::seconds(50);
  Duration startup_timeout = std::chrono::seconds(10);
  std::size_t max_output_chars = 20'000;
  /// How to cut the output of a call that sets no `max_chars`.
  CutStyle cut_style;
  /// How much of its commands' output each shell keeps on disk.
  std::uint64_t max_spool_bytes = std::uint64_t{256} << 20;
  /// How much output all the shells that have been cleaned up keep together.
  std::uint64_t max_total_spool_bytes = std::uint64_t{1024} << 20;
  std::optional<Sandbox> sandbox;
  /// If set, these are redacted from output and from commands' text, and the shells add their own to them.
  std::shared_ptr<Secrets> secrets;
  /// A command or job on this machine whose processes together hold more is stopped. Zero means no limit.
  std::uint64_t max_memory_bytes = 0;
};

}  // namespace shell_registry
