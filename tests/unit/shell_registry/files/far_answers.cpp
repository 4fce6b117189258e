// A far side may answer anything.

#include "base/base64.hpp"
#include "shell_registry/files/file_job.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry {
namespace {

using Cause = file::Fault::Cause;

/// Plays the helper of one link.
class ScriptedHelper {
 public:
  explicit ScriptedHelper(FileLink& link) : link_(link), nonce_(link.command_line({}, "").at(4)) {
    say("S;cksum");
  }

  void say(const std::string& payload) { CHECK(link_.feed("\033]" + nonce_ + ';' + payload + '\a').empty()); }
  void send(std::string_view bytes) {
    say("D;" + base::base64_encoded(std::string(bytes) + '.'));
    say("R;0+1");
  }

 private:
  FileLink& link_;
  std::string nonce_;
};

std::shared_ptr<FileJob> start_reading() {
  ReadFileRequest request;
  request.path = "file";
  request.max_chars = 100;
  return start_job(request, *Encoding::named("UTF-8"), {});
}

std::optional<Cause> cause_in(const FileJob& job) {
  const auto* fault = std::get_if<file::Fault>(&job.result());
  return fault != nullptr ? std::optional(fault->cause) : std::nullopt;
}

}  // namespace

TEST_CASE("A read takes no answer that makes no sense") {
  using Marks = std::vector<std::string>;
  const std::string status = "R;-rw-r--r--;3", lines = "R;1;0;0";
  const Marks marks =
      GENERATE_COPY(Marks{"R;"}, Marks{"R;-rw-r--r--;-1"}, Marks{"R;-rw-r--r--;99999999999999999999"},
                    Marks{status, "R;-1;0;0"}, Marks{status, "R;1;0;18446744073709551615"},
                    Marks{"D;aGkKLg=="}, Marks{status, lines, "D;not base64!!"},
                    // The data lacks its final full stop in the first of these, and a
                    // mark is lost in the second.
                    Marks{status, lines, "D;aGkK", "R;0+1"}, Marks{status, lines, "D;aGkKLg==", "R;1+1"},
                    Marks{"F;no such cause"});
  CAPTURE(marks);
  const auto job = start_reading();
  ScriptedHelper helper(job->links().front());
  for (const std::string& mark : marks) helper.say(mark);
  CHECK(cause_in(*job) == Cause::garbled);
}

TEST_CASE("A read takes no more bytes than it has asked for") {
  const auto job = start_reading();
  ScriptedHelper helper(job->links().front());
  helper.say("R;-rw-r--r--;3");
  helper.say("R;1;0;0");
  for (int mark = 0; mark < 4; ++mark) helper.say("D;" + std::string(16'000, 'Y'));
  CHECK(cause_in(*job) == Cause::garbled);
}

TEST_CASE("A fault names the path that was asked for, whatever the far side says") {
  const auto job = start_reading();
  ScriptedHelper(job->links().front()).say("F;system;/etc/other" + std::string(10'000, '!'));
  CHECK(std::get<file::Fault>(job->result()).path == "file");
  CHECK(std::get<file::Fault>(job->result()).detail.size() < 1000);
}

TEST_CASE("Nothing but a checksum passes from a copy's source into a request for its destination") {
  const auto job = start_copy({.from = {{}, "a"}, .to = {{}, "b"}}, false);
  ScriptedHelper source(job->links().front());
  ScriptedHelper destination(job->links().back());
  source.say("R;-rw-r--r--;9");
  destination.say("R;");
  source.send("123456789");
  source.say(GENERATE("R;", "R;1\n:\tcommit 9", "R;$(reboot) 9"));
  CHECK(cause_in(*job) == Cause::garbled);
  CHECK(job->links().back().is_finishing());
}

}  // namespace shell_registry
