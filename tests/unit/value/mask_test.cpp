#include "value/mask.hpp"

#include <doctest/doctest.h>

#include <string>

#include "base/encoding.hpp"
#include "base/percent.hpp"
#include "value/json.hpp"

namespace sandlot {
namespace {

const std::string secret = "p@ss \"word\"/with+marks";
const Mask mask({{"APP_SECRET", secret}, {"SHORT_KEY", "abc"}, {"NAMED_TOKEN", "NAMED_TOKEN"}});

TEST_CASE("a secret is masked however it is spelt") {
  CHECK(mask.text("a " + secret + " b abc") == "a [redacted:APP_SECRET] b abc");
  CHECK(mask.text(to_json(secret)) == "\"[redacted:APP_SECRET]\"");
  CHECK(mask.text(to_json(to_json(secret))) == R"("\"[redacted:APP_SECRET]\"")");
  CHECK(mask.text("?key=" + percent_encode(secret)) == "?key=[redacted:APP_SECRET]");
  CHECK(mask.text(to_base64(secret)) == "[redacted:APP_SECRET]");
  for (const std::string user : {"a:", "ab:", "abc:"}) {
    CHECK(mask.text("Basic " + to_base64(user + secret + "!")).find("[redacted:APP_SECRET]") != std::string::npos);
  }
}

TEST_CASE("token-shaped strings are masked, and look-alikes are not") {
  const std::string tail = "0123456789abcdefghij0123456789ABCDEF";
  for (const std::string prefix : {"xoxb-", "ghp_", "github_pat_", "sk-ant-api03-", "sk-", "sk_live_", "ATATT"}) {
    const std::string token = prefix + tail;
    CHECK(Mask().text("key=" + token + ".") == "key=[redacted:token].");
    CHECK(Mask().text("a\\n" + token) == "a\\n[redacted:token]");
  }
  CHECK(Mask().text("Bearer eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2ln-_x end") == "Bearer [redacted:token] end");
  const std::string label = "RSA PRIVATE KEY-----";
  CHECK(Mask().text("a -----BEGIN " + label + "\nMIIE\n-----END " + label + " b") == "a [redacted:token] b");
  CHECK(Mask().text("-----BEGIN " + label + "\n" + tail + tail + "\nplain words") == "[redacted:token]\nplain words");
  for (const char* plain : {"task-0123456789abcdefghij0123456789ABCDEF", "xoxb-sandlot-token-agent-1a2b3c4d", "ghp_",
                            "eyJub3QiOiJhIGp3dCJ9", "sk-learn-is-a-library-for-machine-learning-in-python"}) {
    CHECK(Mask().text(plain) == plain);
  }
}

TEST_CASE("masking twice changes nothing more") {
  const std::string once = mask.text(secret + " NAMED_TOKEN ghp_0123456789abcdefghij");
  CHECK(once == "[redacted:APP_SECRET] [redacted:NAMED_TOKEN] [redacted:token]");
  CHECK(mask.text(once) == once);
}

TEST_CASE("a value is masked in strings and keys, and shares what is clean") {
  const Value clean = Value::list({"nothing to hide in here", 12});
  const Value masked = mask.value(Value::object({{secret, Value::list({secret})}, {"clean", clean}}));
  CHECK(to_json(masked["[redacted:APP_SECRET]"]) == R"(["[redacted:APP_SECRET]"])");
  CHECK(masked["clean"].shares(clean));
}

TEST_CASE("secrets are picked by name, and passwords out of URLs") {
  const Mask::Secrets found = secrets_among({{"MY_API_KEY", "k3y-k3y-k3y"},
                                             {"DB_PASSWORD", "postgres"},
                                             {"SSH_KEY", "/home/me/.ssh/id"},
                                             {"EDITOR", "a-long-editor"},
                                             {"DATABASE_URL", "postgres://me:hunter2-two@db/app"}});
  CHECK(found == Mask::Secrets{{"MY_API_KEY", "k3y-k3y-k3y"}, {"DATABASE_URL", "hunter2-two"}});
  for (const char* name : {"SECRET_KEY_BASE", "OPENAI_API_KEY_2", "API_TOKEN_PROD", "DB_PASS"})
    CHECK(secrets_among({{name, "f00d-f00d-f00d"}}).contains(name));
  CHECK(secrets_among({{"TOKEN_ID", "f00d-f00d-f00d"}, {"TOKEN_ISSUED", "2026-01-05T09:00:00Z"}}).empty());
}

TEST_CASE("the start of a secret is hidden where a text was cut short") {
  const Mask own(Mask::Secrets{{"KEY", "Zq8xK2mP9vL4nR7tW1yB"}});
  CHECK(own.text("a WnE4eEsybVA5dkw0… b Zq8xK2mP9…") == "a [redacted:KEY]… b [redacted:KEY]…");
  CHECK(own.text("ghp_abcdefghijkl…") == "[redacted:token]…");
  CHECK(own.text("Zq8x… ghp_abc…") == "Zq8x… ghp_abc…");
}

}  // namespace
}  // namespace sandlot
