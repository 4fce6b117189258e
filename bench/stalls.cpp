// How much of the server's work can come between a request and its reply.

#include <algorithm>
#include <ctime>
#include <system_error>

#include "bench/rows.hpp"

namespace bench {
namespace {

constexpr int flooding_shells = 8;
constexpr Seconds flood_time{3};
constexpr Seconds stall_limit{0.1};

struct Flood {
  const char* what;
  const char* command;
  /// If set, each shell's call waits for this pattern, which never matches.
  const char* pattern = nullptr;
};

constexpr Flood floods[] = {
    {"plain text", "yes 'GET /api/items 200 12 ms'"},
    {"screen clears at 500 × 200", R"(yes $'\e[H\e[2Jhello')"},
    {"one endless line", "base64 -w 0 /dev/urandom"},
    {"long lines and a large `waitFor`", "base64 -w 50000 /dev/urandom", "[A-Z].{1000}[!]"},
};

/// The server's processor time. Unlike the time on the wall, it leaves out what the flooding programs take.
Seconds processor_time(pid_t process) {
  clockid_t clock = 0;
  timespec used{};
  if (const int error = clock_getcpuclockid(process, &clock); error != 0)
    throw std::system_error(error, std::generic_category(), "cannot time the server");
  clock_gettime(clock, &used);
  return std::chrono::seconds(used.tv_sec) + std::chrono::nanoseconds(used.tv_nsec);
}

bool all_busy(const Json& shells) {
  return std::ranges::count(shells, "busy", [](const Json& shell) { return shell.value("status", ""); }) ==
         flooding_shells;
}

Seconds longest_stall(const Setup& setup, const Flood& flood) {
  // The floods wait for this file, so that they start together.
  const auto gate = setup.scratch.work / "go";
  std::filesystem::remove(gate);
  Ours server(setup);
  for (int opened = 0; opened < flooding_shells; ++opened) {
    Json arguments{{"shellId", server.call("create_shell", {{"cols", 500}, {"rows", 200}}).at("shellId")},
                   {"command", std::string("until [ -e go ]; do sleep 0.02; done; ") + flood.command},
                   {"background", true}};
    if (flood.pattern) arguments["waitFor"] = flood.pattern;
    server.begin("execute_shell_command", std::move(arguments));
  }
  guide::eventually("the shells to be busy", [&] { return all_busy(server.shells()); });
  guide::write_file(gate, "");

  Seconds longest{};
  for (const guide::Deadline end = flood_time; !end.passed();) {
    const Seconds before = processor_time(server.process().pid());
    const Json shells = server.shells();
    longest = std::max(longest, processor_time(server.process().pid()) - before);
    if (!all_busy(shells)) throw std::runtime_error("a flood has ended: " + guide::brief(shells));
  }
  return longest;
}

}  // namespace

Rows measure_stalls(const Setup& setup) {
  Rows rows;
  for (const Flood& flood : floods) {
    const Seconds stall = longest_stall(setup, flood);
    rows.push_back({std::string("The most work that a call waits for, beside ") + flood.what,
                    {time_text(stall)},
                    "at most " + time_text(stall_limit),
                    verdict(stall <= stall_limit)});
  }
  return rows;
}

}  // namespace bench
