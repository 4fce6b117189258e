#pragma once

// The texts of --help, for a terminal of 80 columns. They leave out what this system can't do.

#include <string>

namespace server {

std::string help_for_server();
std::string help_for_setup();
std::string help_for_doctor();
std::string help_for_list();
std::string help_for_attach();
std::string help_for_stop();

}  // namespace server
