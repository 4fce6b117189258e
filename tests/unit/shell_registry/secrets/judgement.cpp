// Which texts are secrets, and which are not. Every secret here is made up.

#include <random>
#include <string>

#include "base/strings.hpp"
#include "shell_registry/secrets/token_formats.hpp"
#include "tests/support/catch.hpp"
#include "tests/unit/shell_registry/secrets/redacting.hpp"

namespace shell_registry::testing {
namespace {

bool is_learnt(const std::string& name, const std::string& value) {
  Secrets secrets;
  secrets.learn(name, value);
  return redacted(secrets, value) == "[redacted " + name + ']';
}

/// `line` has its secret between « and ».
void check_found(const std::string& name, std::string line) {
  const std::size_t start = line.find("«"), end = line.find("»");
  const std::string wanted = line.substr(0, start) + "[redacted " + name + ']' + line.substr(end + 2);
  check_redacted(line.erase(end, 2).erase(start, 2) + "\r\n", wanted + "\r\n");
}

}  // namespace

TEST_CASE("A variable is a secret if its name says so") {
  for (const char* name :
       {"API_KEY", "apikey", "GH_TOKEN", "client_secret", "PGPASSWORD", "DB_PASS", "MYSQL_PWD", "SSHPASS",
        "GH_PAT", "AWS_SECRET_ACCESS_KEY", "SECRET_KEY_BASE", "STRIPE_KEY", "API_KEY_STAGING",
        "npm_config__authToken", "dbPassword", "TOKEN_2", "FIELD_ENCRYPTION_KEY", "PUBLIC_DB_PASSWORD"}) {
    CAPTURE(name);
    CHECK(is_learnt(name, "Harbour-lights-91"));
  }
  for (const char* name : {"PATH",
                           "XKB_KEYMAP",
                           "TOKENIZERS_PARALLELISM",
                           "SSH_ASKPASS",
                           "MONKEY",
                           "MAX_TOKENS",
                           "GPG_KEY",
                           "CACHE_KEY",
                           "PUBLIC_KEY",
                           "SECRET_NAME",
                           "TOKEN_URL",
                           "KMS_KEY_ID",
                           "PASSWORD_STORE_DIR",
                           "GIT_AUTHOR_DATE",
                           "pat",
                           "next_page_token",
                           "NEXT_PUBLIC_API_KEY",
                           "FIELD_PASSWORD",
                           "INVALID_TOKEN",
                           "JWT_KEY_PUBLIC"}) {
    CAPTURE(name);
    CHECK_FALSE(is_learnt(name, "x7Qp2mZk9Lw4Tn8Vb3Rd"));
  }
}

TEST_CASE("A word, a number, a path, an address or an example is no secret under any name") {
  for (const char* value : {"postgres",
                            "Development",
                            "PASSWORD",
                            "internationalization",
                            "12345678",
                            "-1000000",
                            "1.25.3-beta.1",
                            "2031-04-05T06:07:08Z",
                            "0xDEADBEEF",
                            "/run/user/1000/keyring-x7Qp2m/ssh",
                            "~/.ssh/id_ed25519",
                            "./key2.pem",
                            "certs/server1",
                            "server2.key",
                            R"(C:\keys\a1)",
                            "https://vault.example.com/v1/x7Qp2mZk9Lw4",
                            "vault.example.com:8200",
                            "sam@example.com",
                            "your-api-key-here",
                            "change_me",
                            "changeme",
                            "password1",
                            "xxxxxxxxxxxxxxxxxxxxxxxx",
                            "********",
                            "python311"}) {
    CAPTURE(value);
    CHECK_FALSE(is_learnt("DB_PASSWORD", value));
  }
}

TEST_CASE("The less a name says, the more its value must") {
  for (const char* value : {"correct horse battery", "correcthorsebatterystaple", "Summer2031!", "P@ssw0rd",
                            "qzkxwvjhtplmbrgf", "/x7Qp2mZk9Lw4+Tn8Vb/3Rd"}) {
    CAPTURE(value);
    CHECK(is_learnt("DB_PASSWORD", value));
  }
  CHECK_FALSE(is_learnt("STORAGE_KEY", "created_at"));
  CHECK(is_learnt("STORAGE_KEY", "harbour-91"));
  for (const char* value : {"peerDependencies", "node_modules", "release-2031", "lib/x86_64"})
    CHECK_FALSE(is_learnt("key", value));
  CHECK(is_learnt("key", "3f9a01c7be42d8e65a1f"));
}

TEST_CASE("Nearly all random values are found, in each alphabet") {
  const std::string letters = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
  const std::string alphabet = GENERATE_COPY(std::string("0123456789abcdef"), letters, letters + "+/",
                                             letters + "-_", letters + "!#%&*+-.?@^_");
  const std::string before = GENERATE("APP_SECRET=", "password: ", "\"api_key\": \"", "access_token = ");
  CAPTURE(alphabet, before);
  std::mt19937 random(5);
  Secrets secrets;
  int missed = 0;
  for (int round = 0; round < 1000; ++round) {
    std::string value;
    while (value.size() < 24) value += alphabet[random() % alphabet.size()];
    if (redacted(secrets, before + value + '\n').find(value.substr(8, 8)) != std::string::npos) ++missed;
  }
  CHECK(missed <= 2);
}

TEST_CASE("A literal value is found by the name before it, in each kind of file") {
  check_found("PAYMENT_SECRET", "PAYMENT_SECRET=«madeUp6Hq2Zr8Lw4Tn»");
  check_found("DB_PASSWORD", "export DB_PASSWORD='«pa$$-w0rd(91)»' # live");
  check_found("DB_PASSWORD", "DB_PASSWORD=\"«correct horse battery»\"");
  check_found("DB_PASSWORD", "DB_PASSWORD=«a&b;c,d91x»\r");
  check_found("DB_PASSWORD",
              "\xEF\xBB\xBF"
              "DB_PASSWORD=«hunter2»");
  check_found("MYSQL_PWD", "      - MYSQL_PWD=«made-up-one»");
  check_found("API_TOKEN", ".env:3:+API_TOKEN=«made-up-one»");
  check_found("API_TOKEN", "\"API_TOKEN=«made-up-one»\",");
  check_found("API_TOKEN", R"("A=b\nAPI_TOKEN=«made-up-one»\nC=d")");
  check_found("password", "  password: «Harbour91»");
  check_found("password", "  password: «correct-horse-battery» # old");
  check_found("Password", "Server=db;Password=«Harbour91»;Encrypt=true");
  check_found("aws_secret_access_key",
              "aws_secret_access_key    = «madeUp4k9Zr81p/q6Lx27nBv5Hs3Tz0Qm8Yc+Dd7»");
  check_found("spring.datasource.password", "spring.datasource.password=«Harbour91»");
  check_found("clientSecret", R"({"id":"a","clientSecret":"«made\"Up91»","b":1})");
  check_found("token", R"("{\"token\":\"«x7Qp2mZk9Lw4Tn8Vb3Rd»\"}")");
  check_found("_authToken", "//registry.example.com/:_authToken=«x7Qp2mZk9Lw4Tn8Vb3Rd»");
  check_found("client-key-data", "    client-key-data: «LS0tx7Qp2mZk9Lw4Tn8Vb3Rd==»");
  check_found("Authorization", "> Authorization: Bearer «x7Qp2mZk9Lw4Tn8Vb3Rd»");
  check_found("access_token", "GET /a?access_token=«x7Qp2mZk9Lw4Tn8V»&b=c");
  check_found("token", "serve --token «x7Qp2mZk9Lw4Tn8Vb3Rd» --port 80");
  check_found("password", "machine a login b password «x7Qp2mZk9Lw4»");
  check_found("password", "<password>«Harbour91»</password>");
  check_found("password", "'password' => '«Harbour91»',");
  check_found("API_KEY", "os.environ['API_KEY'] = '«x7Qp2mZk9Lw4Tn8V»'");
}

TEST_CASE("Colours between a name and its value don't hide it") {
  check_found("API_TOKEN", "\033[01;31m\033[KAPI\033[m\033[K_TOK\033[1mEN\033[m=«made-up-one»");
  check_found("password", "\033[34;1m\"password\"\033[0m\033[1m: \033[0;32m\"«Harbour91»\"\033[0m");
}

TEST_CASE("A secret that starts within a value is followed past the value's end") {
  check_redacted(
      "A_SECRET=v1:x7Q-----BEGIN PRIVATE KEY-----\r\n" + token_body(64) + "\r\n-----END PRIVATE KEY-----\r\n",
      "A_SECRET=[redacted A_SECRET][redacted private key]\r\n");
}

TEST_CASE("A password in an address is found, and an address without one is left alone") {
  check_found("password", "origin\thttps://sam:«madeUp9911zz»@git.example.com/shop.git (fetch)");
  check_found("password", "DATABASE_URL=postgres://app:«p@ss:w%2Frd»@db:5432/shop");
  check_found("password", "redis://:«s3cr3t»@cache");
  check_found("GitHub token", "https://x-access-token:«ghp_" + token_body(36) + "»@example.com");
  check_kept({"postgres://postgres:postgres@db/shop", "https://user:${PASSWORD}@host",
              "https://user:$DB_PASS2@host", "http://localhost:8080/a@b1c2d3e4",
              "ssh://git@example.com:2222/a", "https://[::1]:8443/a"});
}

TEST_CASE("Source code, lock files and prose are left alone") {
  for (const std::string line : {"password = self.password",
                                 "const accessToken = state?.tokens?.access_token",
                                 "secret: this.#auth.secret2",
                                 "connect(password=db_password2, token=token)",
                                 "token = tokens[i + 1]",
                                 "secret = os.environ.get('APP_SECRET')",
                                 "password: Optional[str] = None",
                                 "privateKey: Uint8Array;",
                                 "private_key: ed25519.Ed25519PrivateKey",
                                 "const apiKey = process.env.API_KEY2;",
                                 "if password == other2:",
                                 "API_TOKEN=${API_TOKEN:-none}",
                                 "API_TOKEN=$(cat /run/secrets/a1)",
                                 "DB_PASSWORD=$DB_PASSWORD2",
                                 "password: {{ vault_password2 }}",
                                 "token: ${{ secrets.GITHUB_TOKEN }}",
                                 "API_KEY=<your-key-123>",
                                 "API_KEY=your-api-key-here",
                                 "TOKEN_KEY = \"access_token\"",
                                 "\"password\": \"Enter your password\"",
                                 "\"js-tokens\": \"^4.0.0\",",
                                 "\"registry-auth-token\": \"5.0.2-beta.1\",",
                                 "std::map<Key, Token>::key_type",
                                 "key = \"x86_64-linux-gnu\"",
                                 "Password: incorrect",
                                 "Author: Sam <sam2@example.com>",
                                 "3 tests passed: a1b2c3d4",
                                 "t.key=e.a1,n=r(2),o=i[3],s=u.b4",
                                 "PWD=/tmp/x7Qp2mZk9Lw4",
                                 "sk-ecdsa-sha2-nistp256-cert-v01@openssh.com"})
    check_kept({line + "\r\n"});
}

TEST_CASE("A token that is a place in a listing is left alone, also if its name is several words") {
  const std::string value = "x7Qp2mZk9Lw4Tn8Vb3Rd";
  for (const char* name : {"Next page token: ", "Previous Page Token = ", "--> continuation token: ",
                           "\033[1mpagination\033[0m token: "})
    check_kept({name + value + "\r\n"});
  check_found("token", "Facebook page token: «" + value + "»");
  check_found("token", "Next page\r\ntoken: «" + value + "»");
  check_found("access_token", "next page access_token=«" + value + "»");
  check_found("GitHub token", "Next page token: «ghp_" + token_body(36) + "»");
}

TEST_CASE("The name of a suite after a test's verdict is left alone") {
  check_kept({"CUSTOM_PASS: custom-result-category :: test1.txt\r\n"});
  check_found("DB_PASS", "DB_PASS: «correct-horse-battery»");
  check_found("DB_PASS", "DB_PASS: «correct-horse-battery» : old");
  check_found("DB_PASS", "DB_PASS: «Harbour91» :: old");
  check_found("DB_PASS", "DB_PASS=«correct-horse-battery» :: old");
  check_found("password", "password: «correct-horse-battery» :: old");
}

TEST_CASE("Each prefix in the table makes a token, but not with too short a body") {
  for (const TokenFormat& format : token_formats) {
    const std::string letters = format.letters == TokenFormat::Letters::capitals      ? "A2Q7"
                                : format.letters == TokenFormat::Letters::hexadecimal ? "a1f9"
                                                                                      : "a1B2";
    std::string body = letters + std::string(format.infix);
    while (body.size() < format.min_length) body += letters;
    body.resize(format.min_length);
    for (std::string_view rest = format.prefixes; !rest.empty();) {
      const std::string token = std::string(base::take_until(rest, ' ')) + body;
      Secrets secrets;
      CHECK(redacted(secrets, "a " + token + ". b") == "a [redacted " + std::string(format.name) + "]. b");
      const std::string shorter = token.substr(0, token.size() - 1) + ' ';
      CHECK(redacted(secrets, shorter) == shorter);
    }
  }
}

TEST_CASE("Tokens of several parts are found whole") {
  check_found("Google access token", "«ya29.c." + token_body(60) + "-_" + token_body(8) + "»");
  check_found("GitLab token", "«glpat-" + token_body(30) + ".01.0a1b2c3d4»");
  check_found("SendGrid key", "«SG." + token_body(22) + '.' + token_body(43) + "»");
  check_found("Slack token", "«xoxe.xoxp-1-" + token_body(60) + "»");
  check_found("Slack webhook",
              "https://«hooks.slack.com/services/T01A2B3C4/B05D6E7F8/" + token_body(24) + "»");
  check_found("1Password secret key", "«A3-A1B2C3-D4E5F6-G7H8J-K9L2M-N3P4Q-R5S6T»");
}

}  // namespace shell_registry::testing
