#include "tests/e2e/oversight/person.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>

#include <fcntl.h>
#include <sys/ioctl.h>

#include "tests/support/catch.hpp"

namespace harness {
namespace {

constexpr std::string_view own_work = "the person's own work";

std::vector<std::string> attach_with(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), "attach");
  return arguments;
}

}  // namespace

Person::Person(const Fixture& t, std::vector<std::string> arguments, shell_registry::Size size)
    : master_(posix_openpt(O_RDWR | O_NOCTTY | O_NONBLOCK | O_CLOEXEC), "cannot open a terminal"),
      screen_(size),
      process_(seat(t.server(attach_with(std::move(arguments))), size)) {}

guide::Launch Person::seat(guide::Launch launch, shell_registry::Size size) {
  unlockpt(master_.get());
  slave_ = {open(ptsname(master_.get()), O_RDWR | O_NOCTTY | O_CLOEXEC), "cannot open a terminal"};
  resizes(size);
  tcgetattr(slave_.get(), &modes_);
  std::ignore = screen_.feed(std::string(own_work) + "\r\n");
  launch.before_exec = [terminal = slave_.get()] {
    ioctl(terminal, TIOCSCTTY, 0);
    dup2(terminal, STDIN_FILENO);
    dup2(terminal, STDOUT_FILENO);
  };
  return launch;
}

void Person::look() {
  std::array<char, 4096> buffer;
  for (ssize_t size = 0; (size = read(master_.get(), buffer.data(), buffer.size())) > 0;) {
    received_.append(buffer.data(), size);
    const std::string answers = screen_.feed({buffer.data(), static_cast<std::size_t>(size)});
    if (!answers.empty()) FAIL("the viewer put a query to the person's terminal");
  }
}

std::string Person::sees(const std::string& text) {
  const bool seen = guide::holds_within(Seconds(30), [&] {
    look();
    return screen_.text().find(text) != std::string::npos;
  });
  INFO("no '" << text << "' on:\n" << screen_.text() << "\nstderr: " << process_.errors());
  REQUIRE(seen);
  return screen_.text();
}

void Person::types(std::string_view keys) const {
  REQUIRE(write(master_.get(), keys.data(), keys.size()) == static_cast<ssize_t>(keys.size()));
}

void Person::resizes(shell_registry::Size size) const {
  const winsize window{static_cast<unsigned short>(size.rows), static_cast<unsigned short>(size.cols)};
  ioctl(master_.get(), TIOCSWINSZ, &window);
}

bool Person::restored() {
  look();
  termios now{};
  tcgetattr(slave_.get(), &now);
  return now.c_lflag == modes_.c_lflag && now.c_iflag == modes_.c_iflag && now.c_oflag == modes_.c_oflag &&
         screen_.text().starts_with(own_work) && screen_.view().modes.repaint().empty();
}

int Person::leaves() {
  eventually("the viewer ends", [&] {
    look();
    return process_.status().has_value();
  });
  eventually("the terminal is restored", [&] { return restored(); });
  return *process_.status();
}

guide::Finished list_shells(const Fixture& t) {
  return guide::run_program(t.server({"list"}));
}

std::filesystem::path rendezvous_of(const Fixture& t) {
  return std::filesystem::path(t.environment.at("HOME")) / ".local/state/shell-registry";
}

std::vector<std::filesystem::path> files_in(const std::filesystem::path& folder) {
  std::error_code ignored;
  std::vector<std::filesystem::path> files(std::filesystem::directory_iterator(folder, ignored), {});
  std::ranges::sort(files);
  return files;
}

std::string first_shell_of(Client& server) {
  return std::to_string(server.process().pid()) + ":shell-1";
}

}  // namespace harness
