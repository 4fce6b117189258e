// What a server costs besides time: memory, wake-ups, and bytes of the model's context.

#include "bench/log.hpp"
#include "bench/rows.hpp"

namespace bench {

Rows measure_memory(const Setup& setup) {
  const LogFile log = write_log(setup.scratch, 25, Style::coloured);
  const auto peak_after = [&](std::uint64_t copies) {
    Ours server(setup);
    const Json result =
        server.complete("for _ in {1.." + std::to_string(copies) + "}; do cat " + log.name + "; done");
    expect_text(result.at("totalLines").dump(), std::to_string(copies * log.lines));
    return server.peak_megabytes();
  };
  constexpr double limit = 16;
  const double once = peak_after(1), tenfold = peak_after(10);
  Commands peer(setup);
  return {{"Peak memory, after 250 MB of output",
           {megabytes_text(tenfold), "", megabytes_text(peer.peak_megabytes()) + " at rest"},
           "under " + megabytes_text(limit),
           verdict(tenfold < limit)},
          compare("Its growth with the output", {megabytes_text(tenfold)}, tenfold / once, 1.1,
                  "the peak after 25 MB (" + megabytes_text(once) + ")")};
}

Rows measure_idle(const Setup& setup) {
  Ours server(setup);
  for (int opened = 0; opened < 8; ++opened) {
    const Json shell = server.call("create_shell");
    expect_text(server.run("echo hi", {{"shellId", shell.at("shellId")}}).at("output").get<std::string>(),
                "hi\n");
  }
  guide::pause_for(Seconds(0.2));  // The server is still on its way to sleep when its reply arrives.
  const auto before = context_switches(server.process().pid());
  guide::pause_for(Seconds(12));
  const auto wake_ups = context_switches(server.process().pid()) - before;
  return {{"Wake-ups in 12 s with eight idle shells",
           {std::to_string(wake_ups)},
           "none",
           verdict(wake_ups == 0)}};
}

Rows measure_bytes(const Setup& setup) {
  Ours server(setup);
  Commands peer(setup);
  const Json echo = {{"command", "echo hi"}};
  Rows rows{{"The reply to `echo hi`",
             {bytes_text(server.reply_bytes(echo)), "", bytes_text(peer.reply_bytes(echo))}},
            {"The reply to `tools/list`",
             {bytes_text(server.listing_bytes()), "", bytes_text(peer.listing_bytes()),
              setup.terminalcp ? bytes_text(Terminalcp(setup).listing_bytes()) : ""}}};
  Ours brief(setup.scratch.launch({setup.server, "--brief"}));
  rows[0].figures[ours] += ", or " + bytes_text(brief.reply_bytes(echo)) + " brief";
  rows[1].figures[ours] += ", or " + bytes_text(brief.listing_bytes()) + " brief";
  return rows;
}

}  // namespace bench
