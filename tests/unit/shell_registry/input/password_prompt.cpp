#include "shell_registry/input/prompts.hpp"
#include "tests/support/catch.hpp"

namespace shell_registry::testing {

TEST_CASE("A prompt for a password is told by its words") {
  for (const char* line :
       {"[sudo] password for me: ", "[sudo] password for me: ***",
        "Password:", "me@box's password: ", "(me@box) Verification code: ",
        "Enter passphrase (empty for no passphrase): ", "Enter PIN for 'card': ",
        "Password for 'https://me@box': ", "[sudo: authenticate] Password: ", "? Paste your token: [hidden] ",
        "? Your password ", "[sudo] Passwort für me: ", "[sudo] Mot de passe de me\u00a0: ", "密码："}) {
    CAPTURE(line);
    CHECK(asks_for_password(line, false));
  }
  for (const char* line : {"", ":", "Name: ", "me@box:~/password$ ", "me@box:~$ grep password:",
                           ">>> if password:", "In [1]: if token:", "Change the root password? [Y/n]:",
                           "Password changed.", "Spinning: ", "Password file: "}) {
    CAPTURE(line);
    CHECK_FALSE(asks_for_password(line, false));
  }
  CHECK_FALSE(asks_for_password("  password: ", true));
  CHECK(asks_for_password("[sudo] password for me: ", true));
}

}  // namespace shell_registry::testing
