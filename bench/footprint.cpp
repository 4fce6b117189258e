// What a server costs besides time: memory, wake-ups, and bytes of the model's context.

#include "bench/log.hpp"
#include "bench/rows.hpp"

namespace bench {
namespace {

std::filesystem::path proc_folder(Server& server) {
  return "/proc/" + std::to_string(server.process().pid());
}

std::uint64_t status_field(const std::filesystem::path& folder, const std::string& name) {
  const std::string status = guide::read_file(folder / "status");
  const auto at = status.find('\n' + name + ':');
  if (at == std::string::npos) throw std::runtime_error(folder.string() + "/status has no " + name);
  return std::stoull(status.substr(at + name.size() + 2));
}

double peak_megabytes(Server& server) {
  return static_cast<double>(status_field(proc_folder(server), "VmHWM") * 1024) / megabyte;
}

/// A thread that wakes is later switched out again, by its own will or not.
std::uint64_t context_switches(Server& server) {
  std::uint64_t switches = 0;
  for (const auto& thread : std::filesystem::directory_iterator(proc_folder(server) / "task"))
    for (const char* kind : {"voluntary_ctxt_switches", "nonvoluntary_ctxt_switches"})
      switches += status_field(thread, kind);
  return switches;
}

}  // namespace

Rows measure_memory(const Setup& setup) {
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  const auto peak_after = [&](std::uint64_t copies) {
    Ours server(setup);
    const Json result =
        server.complete("for _ in {1.." + std::to_string(copies) + "}; do cat " + log.name + "; done");
    expect_text(result.at("totalLines").dump(), std::to_string(copies * log.lines));
    return peak_megabytes(server);
  };
  const auto text = [](double megabytes) { return number_text(megabytes) + " MB"; };
  constexpr double limit = 16;
  const double once = peak_after(1), tenfold = peak_after(10);
  Commands peer(setup);
  return {{"Peak memory, after 250 MB of output",
           {text(tenfold), "", text(peak_megabytes(peer)) + " at rest"},
           "under " + text(limit),
           verdict(tenfold < limit)},
          compare("Its growth with the output", {text(tenfold)}, tenfold / once, 1.1,
                  "the peak after 25 MB (" + text(once) + ")")};
}

Rows measure_idle(const Setup& setup) {
  Ours server(setup);
  for (int opened = 0; opened < 8; ++opened) {
    const Json shell = server.call("create_shell");
    expect_text(server.run("echo hi", {{"shellId", shell.at("shellId")}}).at("output").get<std::string>(),
                "hi\n");
  }
  guide::pause_for(Seconds(0.2));  // The server is still on its way to sleep when its reply arrives.
  const auto before = context_switches(server);
  guide::pause_for(Seconds(12));
  const auto wake_ups = context_switches(server) - before;
  return {{"Wake-ups in 12 s with eight idle shells",
           {std::to_string(wake_ups)},
           "none",
           verdict(wake_ups == 0)}};
}

Rows measure_bytes(const Setup& setup) {
  Ours server(setup);
  Commands peer(setup);
  const Json echo = {{"command", "echo hi"}};
  const auto text = [](std::size_t bytes) { return std::to_string(bytes) + " B"; };
  return {{"The reply to `echo hi`", {text(server.reply_bytes(echo)), "", text(peer.reply_bytes(echo))}},
          {"The reply to `tools/list`",
           {text(server.listing_bytes()), "", text(peer.listing_bytes()),
            setup.terminalcp ? text(Terminalcp(setup).listing_bytes()) : ""}}};
}

}  // namespace bench
