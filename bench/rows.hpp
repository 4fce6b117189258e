#pragma once

// The measurements. Each starts the servers that it needs, so none depends on another having run.

#include "bench/contenders.hpp"
#include "bench/table.hpp"

namespace bench {

// latency.cpp
Rows measure_echo(const Setup& setup);
Rows measure_zsh(const Setup& setup);
Rows measure_launch(const Setup& setup);
Rows measure_first_command(const Setup& setup);
Rows measure_crowd(const Setup& setup);
Rows measure_repl(const Setup& setup);
Rows measure_flood(const Setup& setup);

// isolation.cpp
Rows measure_isolation(const Setup& setup);
Rows measure_proxy(const Setup& setup);

// ssh.cpp
Rows measure_ssh(const Setup& setup);
Rows measure_files(const Setup& setup);

// bulk.cpp
Rows measure_cat(const Setup& setup);
Rows measure_pipe(const Setup& setup);
Rows measure_seq(const Setup& setup);
Rows measure_page(const Setup& setup);
Rows measure_search(const Setup& setup);

// redaction.cpp
Rows measure_redaction(const Setup& setup);

// view.cpp
Rows measure_view(const Setup& setup);

// footprint.cpp
Rows measure_memory(const Setup& setup);
Rows measure_idle(const Setup& setup);
Rows measure_bytes(const Setup& setup);

// stalls.cpp
Rows measure_stalls(const Setup& setup);

// state.cpp
Rows measure_large_rc(const Setup& setup);
Rows measure_switch(const Setup& setup);

// sessions.cpp
Rows measure_session(const Setup& setup);
Rows measure_idle_session(const Setup& setup);

// baseline.cpp
Rows measure_against_baseline(const Setup& setup);

// context.cpp
Rows measure_context(const Setup& setup);

}  // namespace bench
