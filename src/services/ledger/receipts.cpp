#include <fmt/core.h>

#include "base/ed25519.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "services/ledger/endpoints.hpp"
#include "services/ledger/intents.hpp"
#include "value/json.hpp"

namespace sandlot::ledger {
namespace {

constexpr std::string_view envelope_version = "axorum.evidence.v0";
constexpr std::string_view deployment = "sandlot";

/// The same everywhere, so that replies are. A receipt therefore proves nothing outside a test.
std::string signing_key() { return sha256("Sandlot's ledger signs its receipts with this"); }

Value key_view() {
  const std::string key = ed25519_public_key(signing_key());
  return Value::object({{"key_id", to_hex(sha256(key))}, {"algorithm", "ed25519"}, {"public_key", to_hex(key)}});
}

Reply get_receipt(Context& context) {
  const Value outcome = outcome_view(context.tx.world(), require_intent(context));
  std::vector<Member> facts{{"version", "axorum.receipt.v0"}};
  copy_members(facts, outcome,
               {"transaction", "commit_tick", "verdict", "posted", "policy", "justification_hash", "provenance"});
  const std::string payload = to_json(Value::object(std::move(facts)));
  const std::string message = fmt::format("{}\nreceipt\n{}\n{}", envelope_version, deployment, sha256(payload));
  return Value::object({{"version", envelope_version},
                        {"kind", "receipt"},
                        {"deployment", deployment},
                        {"key_id", key_view()["key_id"]},
                        {"payload", to_base64(payload)},
                        {"signature", to_hex(sign_ed25519(signing_key(), message))}});
}

Reply list_keys(Context&) { return Value::object({{"deployment", deployment}, {"keys", Value::list({key_view()})}}); }

}  // namespace

Endpoints receipt_endpoints() {
  return {{.name = "getReceipt",
           .route = "GET /api/v1/transactions/{transaction}/receipt",
           .summary = "Gives a signed receipt for one of your transactions.",
           .handle = get_receipt},
          {.name = "listVerificationKeys",
           .route = "GET /api/verification-keys.json",
           .summary = "Lists the keys that sign receipts.",
           .is_public = true,
           .is_auxiliary = true,
           .handle = list_keys}};
}

}  // namespace sandlot::ledger
