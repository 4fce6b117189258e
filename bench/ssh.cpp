// Commands and files in a shell that lives behind ssh, against ssh and scp themselves.

#include <algorithm>
#include <iostream>
#include <iterator>
#include <memory>
#include <random>

#include "bench/rows.hpp"
#include "tests/support/harness/sshd.hpp"

namespace bench {
namespace {

Trial echo_by(const Setup& setup, std::vector<std::string> ssh) {
  ssh.emplace_back("echo hi");
  return answers([launch = setup.scratch.launch(ssh)] { return guide::run_program(launch).output; }, "hi\n");
}

/// Null if sshd is missing or does not start.
std::unique_ptr<harness::Sshd> start_sshd() {
  try {
    return std::make_unique<harness::Sshd>();
  } catch (const std::runtime_error& failure) {
    std::cerr << "bench: the rows for ssh need root and sshd: " << failure.what() << '\n';
    return nullptr;
  }
}

Rows measure_text_file(const Setup& setup, const harness::Sshd& sshd, Ours& server) {
  std::string text;
  while (text.size() < 50'000)
    text += "line " + std::to_string(text.size()) + " of a file that is read and edited\n";
  const std::string file = sshd.far.work / "notes.txt";
  guide::write_file(file, text + "version 0\n");
  std::vector<std::string> cat = sshd.ssh();
  cat.push_back("cat " + file);

  const Trial read = [&] {
    const Stopwatch clock;
    const Json result =
        server.call("read_file", {{"shellId", "far"}, {"path", file}, {"maxOutputChars", 60'000}});
    const Seconds took = clock.elapsed();
    expect_text(result.at("content").get<std::string>(), guide::read_file(file));
    return took;
  };
  const Trial edit = [&, version = 0]() mutable {
    const std::string old = "version " + std::to_string(version),
                      next = "version " + std::to_string(++version);
    const Stopwatch clock;
    server.call("edit_file", {{"shellId", "far"}, {"path", file}, {"old", old}, {"new", next}});
    const Seconds took = clock.elapsed();
    expect_text(guide::read_file(file), text + next + '\n');
    return took;
  };
  const auto samples = interleave(
      {read, edit, answers([&] { return guide::run_program(setup.scratch.launch(cat)).output; }, "\n")},
      {.rounds = 20});
  return {against("`read_file` of 50 KB behind ssh on loopback", samples[0].median(), samples[2].median(),
                  "`ssh host cat`", 1),
          against("`edit_file` of the same", samples[1].median(), samples[2].median(), "that", 1)};
}

Rows measure_copies(const Setup& setup, const harness::Sshd& sshd, Ours& server) {
  std::string bytes;
  std::generate_n(std::back_inserter(bytes), 20'000'000, std::mt19937(1));
  const std::string here = setup.scratch.work / "blob", there = sshd.far.work / "blob";
  guide::write_file(here, bytes);
  const auto copying = [&](const std::string& to, const std::function<void()>& copy) -> Trial {
    return [&bytes, to, copy] {
      std::filesystem::remove(to);
      const Stopwatch clock;
      copy();
      const Seconds took = clock.elapsed();
      expect_text(guide::read_file(to), bytes);
      return took;
    };
  };
  const auto scp = [&](const std::string& from, const std::string& to) {
    guide::run_program(setup.scratch.launch({"scp", "-O", "-F", sshd.far.root / "ssh_config", from, to}));
  };
  const auto samples = interleave(
      {copying(there,
               [&] { server.call("copy_file", {{"from", here}, {"to", there}, {"toShellId", "far"}}); }),
       copying(there, [&] { scp(here, "box:" + there); }),
       copying(here,
               [&] { server.call("copy_file", {{"from", there}, {"fromShellId", "far"}, {"to", here}}); }),
       copying(here, [&] { scp("box:" + there, here); })},
      {.rounds = 5});
  constexpr double limit = 16;
  const double peak = server.peak_megabytes();
  return {against("`copy_file` of 20 MB to there", samples[0].median(), samples[1].median(), "`scp`", 5),
          against("And back", samples[2].median(), samples[3].median(), "`scp`", 5),
          {"Peak memory after those",
           {megabytes_text(peak)},
           "under " + megabytes_text(limit),
           verdict(peak < limit)}};
}

}  // namespace

Rows measure_files(const Setup& setup) {
  const auto sshd = start_sshd();
  if (!sshd) return {{"Files behind ssh on loopback", {"needs root and sshd"}}};
  Ours server(setup);
  server.call("create_shell", {{"name", "far"}, {"via", sshd->ssh_line({"-t"}, "exec bash")}});
  Rows rows = measure_text_file(setup, *sshd, server);
  std::ranges::move(measure_copies(setup, *sshd, server), std::back_inserter(rows));
  return rows;
}

Rows measure_ssh(const Setup& setup) {
  const std::string measure = "`echo hi` in a shell behind ssh on loopback";
  const auto sshd = start_sshd();
  if (!sshd) return {{measure, {"needs root and sshd"}}};

  Ours server(setup.scratch.launch({setup.server, "--via", sshd->ssh_line({"-t"}, "exec bash")}));
  const std::string control = sshd->far.root / "control";
  const guide::Process master(setup.scratch.launch(sshd->ssh({"-N", "-M", "-S", control})));
  guide::eventually("ssh's master listens", [&] { return std::filesystem::exists(control); });

  const auto samples = interleave(
      {echo_through(server), echo_by(setup, sshd->ssh()), echo_by(setup, sshd->ssh({"-S", control}))},
      {.rounds = 10, .batch = 10});
  return {against(measure, samples[0].median(), samples[1].median(), "`ssh host echo hi`", 0.05),
          against("The same", samples[0].median(), samples[2].median(), "that through a ControlMaster", 1)};
}

}  // namespace bench
