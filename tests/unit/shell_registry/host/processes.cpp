#include "shell_registry/host/posix/processes.hpp"

#include "tests/support/catch.hpp"

namespace shell_registry {

TEST_CASE("A command's processes are told from earlier jobs and their offspring") {
  const int shell = 10;
  const std::vector<Process> members{
      {.pid = shell, .parent = 1, .group = shell, .started = 1},
      {.pid = 20, .parent = shell, .group = 20, .started = 100},  // A job, from the same tick.
      {.pid = 21, .parent = shell, .group = 21, .started = 100},
      {.pid = 22, .parent = 20, .group = 22, .started = 105},  // The job's child.
      {.pid = 23, .parent = 1, .group = 15, .started = 105},   // The orphan of a job that has ended.
      {.pid = 24, .parent = 1, .group = 21, .started = 105},
      {.pid = 25, .parent = shell, .group = shell, .started = 106},
  };
  std::vector<int> pids;
  for (const Process& process : started_between(members, shell, {{100, 20}}, {110, 30}))
    pids.push_back(process.pid);
  CHECK(pids == std::vector{21, 24, 25});
}

}  // namespace shell_registry
