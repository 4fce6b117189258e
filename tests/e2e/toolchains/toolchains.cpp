// The programs that are too large for scripts/test, through the proxy. scripts/check-all installs them.

#include <cstdlib>
#include <string>

#include "tests/e2e/oversight/isolate_fixture.hpp"
#include "tests/support/catch.hpp"

namespace harness {
namespace {

struct Toolchains : OrdinaryUser {
  Toolchains() {
    const char* folder = std::getenv("SR_TEST_TOOLCHAINS");
    REQUIRE(folder != nullptr);
    environment["PATH"] = folder + (':' + environment["PATH"]);
    site = serve_site();
  }

  std::string site;
};

}  // namespace

TEST_CASE("Node's fetch goes through the proxy") {
  Toolchains t;
  const std::string script =
      "fetch('http://" + t.site + "/page').then(reply => reply.text()).then(console.log)";
  REQUIRE(output_of(t.start_server({"--allow-host", t.site}), "node --no-warnings -e \"" + script + '"') ==
          "page\n\n");
}

TEST_CASE("Java goes through the proxy") {
  Toolchains t;
  write_file(t.work / "Get.java", R"(
class Get {
  public static void main(String[] words) throws Exception {
    var address = java.net.URI.create(words[0]);
    address.toURL().openStream().transferTo(System.out);
    System.out.print(java.net.http.HttpClient.newHttpClient().send(java.net.http.HttpRequest.newBuilder(address).build(),
                                                                   java.net.http.HttpResponse.BodyHandlers.ofString()).body());
  }
})");
  // Java uses no proxy for any loopback address, unless it is told that there are no such exceptions.
  REQUIRE(output_of(t.start_server({"--allow-host", t.site}),
                    "java -Dhttp.nonProxyHosts= Get.java http://" + t.site + "/page 2>/dev/null") ==
          "page\npage\n");
}

TEST_CASE("Java, which ignores TMPDIR, can make a temporary file under --isolate") {
  Toolchains t;
  write_file(t.work / "Temporary.java", R"(
class Temporary {
  public static void main(String[] words) throws Exception { System.out.print(java.io.File.createTempFile("abc", "").isFile()); }
})");
  REQUIRE(output_of(t.start_server(), "java Temporary.java 2>/dev/null") == "true");
}

TEST_CASE("cargo builds with a crate from the registry in the user's settings") {
  Toolchains t;
  t.outside("site=" + t.site + R"sh(; set -e
    mkdir -p ~/.cargo ~/site/3/p ~/pad-1.0.0/src src; touch ~/pad-1.0.0/src/lib.rs src/lib.rs
    printf '[package]\nname = "pad"\nversion = "1.0.0"\n' >~/pad-1.0.0/Cargo.toml; tar -czf ~/site/pad.crate -C ~ pad-1.0.0
    printf '{"dl": "http://%s/{crate}.crate"}' $site >~/site/config.json
    printf '{"name": "pad", "vers": "1.0.0", "deps": [], "features": {}, "cksum": "%.64s"}' "$(sha256sum ~/site/pad.crate)" >~/site/3/p/pad
    printf '[registries.own]\nindex = "sparse+http://%s/"\ntoken = "made-up"\n' $site >~/.cargo/config.toml
    printf '[package]\nname = "app"\nversion = "1.0.0"\n[dependencies]\npad = { version = "1", registry = "own" }\n' >Cargo.toml)sh");
  output_of(t.start_server({"--allow-host", t.site}),
            "cargo build -q && ! grep made-up {~/.cargo,$CARGO_HOME}/config.toml");
  REQUIRE_FALSE(exists(t.home / ".cargo/registry"));
}

}  // namespace harness
