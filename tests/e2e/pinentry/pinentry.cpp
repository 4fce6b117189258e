// A real pinentry on a display of the test's own, and a real sudo.

#include "tests/e2e/machines/machine.hpp"

namespace machines {
namespace {

/// Xvfb, and a person at it.
class Desktop {
 public:
  explicit Desktop(GuestMachine& t)
      : t_(t), server_(t.launch({"Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-ac"})) {
    t.environment["DISPLAY"] = ':' + std::string(server_.read_line().value());
    // Debian's `pinentry` is whichever has been installed with the highest priority.
    create_directory(t.root / "bin");
    create_symlink("/usr/bin/pinentry-gtk-2", t.root / "bin/pinentry");
    t.environment["PATH"].insert(0, (t.root / "bin").string() + ':');
  }

  [[nodiscard]] bool shows_dialog() const {
    return xdotool({"search", "--onlyvisible", "--name", "^shell-registry$"});
  }
  void types(const std::string& text, const std::string& key) const {
    // There is no window manager to give it the focus.
    eventually("the dialog has the focus", [&] {
      return xdotool({"search", "--onlyvisible", "--name", "^shell-registry$", "windowfocus", "--sync"});
    });
    REQUIRE((xdotool({"type", text}) && xdotool({"key", key})));
  }

 private:
  [[nodiscard]] bool xdotool(Words words) const {
    words.insert(words.begin(), "xdotool");
    return guide::run_program(t_.launch(words)).status == 0;
  }

  const GuestMachine& t_;
  guide::Process server_;
};

}  // namespace

TEST_CASE("A person answers sudo in pinentry, and the password is kept nowhere") {
  if (!installed({"/usr/bin/sudo", "/usr/bin/Xvfb", "/usr/bin/xdotool", "/usr/bin/pinentry-gtk-2"}) ||
      !GuestMachine::possible())
    return;
  GuestMachine t;
  const Desktop person(t);
  auto& server =
      t.start_as_guest({"--record", t.home / "casts", "--log-level", "trace", "--log-file", t.home / "log"});
  const Json asking{{"shellId", "shell-1"}, {"askUser", true}};
  // More than a line of pinentry's protocol holds, of the character that it escapes.
  says(has(server.run("sudo id -un # " + std::string(2000, '%')), {{"secret", true}})["notes"], {"askUser"});

  const int closed = server.begin("send_input_to_shell", asking);
  person.types("half", "Escape");
  says(server.failure(closed), {"closed the dialog"});

  const int cancelled = server.begin("send_input_to_shell", asking);
  eventually("the dialog is up", [&] { return person.shows_dialog(); });
  server.cancel(cancelled);
  eventually("the dialog has gone", [&] { return !person.shows_dialog(); });

  const int wrong = server.begin("send_input_to_shell",
                                 {{"shellId", "shell-1"}, {"askUser", true}, {"waitFor", "try again"}});
  person.types("open 100% barley", "Return");
  has(server.finish(wrong), {{"matched", true}});
  has(server.read({{"timeoutSeconds", 30}}), {{"secret", true}});

  const int right = server.begin("send_input_to_shell", asking);
  person.types(GuestMachine::password, "Return");
  says(has(server.finish(right), {{"exitCode", 0}})["output"], {"root"});

  const std::string kept = Json(server.received()).dump() + server.process().errors() +
                           read_file(t.home / "log") +
                           read_file(*std::filesystem::directory_iterator(t.home / "casts"));
  CHECK_THAT(kept, mentions("assword") && !mentions("sesame") && !mentions("barley"));
}

}  // namespace machines
