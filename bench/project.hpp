#pragma once

#include <filesystem>

namespace bench {

/// Makes a small project afresh, the same on every run. It needs no network, and has:
///   wheels/, requirements.txt  twelve Python packages to install
///   Makefile, src/             thirty C files that all draw warnings, and one error in part17.c
///   test_orders.py             eighty tests, of which one fails
///   serve.py, fetch.py         a server that logs its requests, on a socket in the folder, and its client
void write_project(const std::filesystem::path& folder);

}  // namespace bench
