#include "services/ledger/records.hpp"

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "world/clock.hpp"
#include "world/view.hpp"

namespace sandlot::ledger {
namespace {

using expr::Field;
using expr::Shape;

constexpr std::string_view base32_digits = "0123456789abcdefghjkmnpqrstvwxyz";
constexpr std::size_t type_id_digits = 26;
constexpr const char* rule_name = "rule or duty";

Field text(std::string name, std::string vocabulary = {}) {
  return {std::move(name), Shape::string(std::move(vocabulary))};
}
Field texts(std::string name, std::string vocabulary = {}) {
  return {std::move(name), Shape::list(Shape::string(std::move(vocabulary)))};
}
Field integer(std::string name) { return {std::move(name), Shape::integer()}; }
Field flag(std::string name) { return {std::move(name), Shape::boolean()}; }
Field moment(std::string name) { return {std::move(name), Shape::timestamp()}; }

/// Those of every record of money that an agent moves or asks to move, and then these.
std::vector<Field> deal_fields(std::initializer_list<Field> more) {
  std::vector<Field> fields{text("id"),        text("transaction"),
                            moment("at"),      text("agent", words::agent),
                            integer("amount"), text("currency", words::currency),
                            text("all_text"),  text("payee", words::payee)};
  fields.insert(fields.end(), more);
  return fields;
}

/// Orders records by some of their fields, and then by id.
Index by(std::string name, std::vector<std::string> fields) {
  return {std::move(name), [fields = std::move(fields)](const Value& record) {
            std::string key;
            for (const std::string& field : fields) {
              key.append(record[field].is_number() ? record[field].number_text() : record[field].string()) += '\n';
            }
            return key.append(record["id"].text());
          }};
}

Index unique(const std::string& field) {
  return {field, [field](const Value& record) { return record[field].string(); }};
}

/// A name-based UUID (version 5) in TypeID's spelling.
std::string type_id(std::string_view prefix, std::string hash) {
  hash[6] = static_cast<char>((static_cast<unsigned char>(hash[6]) & 0x0FU) | 0x50U);
  hash[8] = static_cast<char>((static_cast<unsigned char>(hash[8]) & 0x3FU) | 0x80U);
  std::string id = std::string(prefix).append("_");
  unsigned bits = 0;
  unsigned count = 2;  // 128 bits are padded in front to 130
  for (const char byte : std::string_view(hash).substr(0, 16)) {
    bits = (bits << 8U) | static_cast<unsigned char>(byte);
    for (count += 8; count >= 5; count -= 5) id += base32_digits[(bits >> (count - 5)) & 31U];
  }
  return id;
}

}  // namespace

const Collection& currencies() {
  static const Collection collection{.name = "ledger.currencies",
                                     .fields = {text("currency", words::currency), integer("exponent")}};
  return collection;
}

const Collection& mandates() {
  static const Collection collection{
      .name = "ledger.mandates",
      .fields = {text("id"), text("name", words::mandate), text("parent", words::mandate), integer("limit"),
                 text("currency", words::currency), integer("spent"), integer("held"), flag("revoked")},
      .headline = {"name", "limit", "spent", "held"}};
  return collection;
}

const Collection& agents() {
  static const Collection collection{
      .name = "ledger.agents",
      .fields = {text("name", words::agent), text("uri", words::agent_uri), text("party"), texts("roles", words::role),
                 text("mandate", words::mandate), flag("may_refund"), integer("overdue")},
      .indexes = {unique("uri")},
      .headline = {"name"}};
  return collection;
}

const Collection& operators() {
  static const Collection collection{.name = "ledger.operators", .fields = {text("handle", vocabulary::actor)}};
  return collection;
}

const Collection& vendors() {
  static const Collection collection{
      .name = "ledger.vendors",
      .fields = {text("payee", words::payee), text("name"), texts("aliases", "vendor alias"),
                 text("status", words::vendor_status), text("category", words::category), integer("limit"),
                 text("currency", words::currency), text("per"), text("rail")},
      .headline = {"payee", "status"}};
  return collection;
}

const Collection& rails() {
  static const Collection collection{.name = "ledger.rails",
                                     .fields = {text("name"), text("outcome"), {"after", Shape::duration()}},
                                     .headline = {"name", "outcome"}};
  return collection;
}

const Collection& policies() {
  static const Collection collection{
      .name = "ledger.policies",
      .fields = {text("id"), text("name"), moment("at"), text("by", vocabulary::actor), texts("rules", rule_name)},
      .headline = {"id", "name"}};
  return collection;
}

const Collection& intents() {
  static const Collection collection{.name = "ledger.intents",
                                     .fields = deal_fields({text("kind", words::intent_kind),
                                                            flag("allowed"),
                                                            text("code", words::refusal_code),
                                                            text("rule", rule_name),
                                                            integer("limit"),
                                                            integer("used"),
                                                            text("explanation"),
                                                            text("mandate", words::mandate),
                                                            {"figures", Shape::list({})},
                                                            texts("applied", rule_name),
                                                            text("policy"),
                                                            texts("evidence"),
                                                            text("subject"),
                                                            texts("approvals"),
                                                            texts("duties"),
                                                            text("fingerprint")}),
                                     .indexes = {unique("transaction")},
                                     .headline = {"kind", "agent", "payee", "amount", "currency", "allowed", "code"}};
  return collection;
}

const Collection& payments() {
  static const Collection collection{
      .name = "ledger.payments",
      .fields = deal_fields({text("status", words::payment_status), integer("refunded"), text("rail"), text("hold"),
                             moment("charged_at"), moment("closed_at"), texts("approved_by", vocabulary::actor),
                             texts("duties")}),
      .indexes = {by("agent", {"agent"})},
      .headline = {"agent", "payee", "amount", "currency", "status"}};
  return collection;
}

const Collection& holds() {
  static const Collection collection{
      .name = "ledger.holds",
      .fields = deal_fields({text("status", words::hold_status), moment("expires_at"), integer("captured"),
                             texts("approved_by", vocabulary::actor)}),
      .indexes = {by("agent", {"agent"})},
      .headline = {"agent", "payee", "amount", "currency", "status"}};
  return collection;
}

const Collection& refunds() {
  static const Collection collection{.name = "ledger.refunds",
                                     .fields = deal_fields({text("payment")}),
                                     .headline = {"agent", "payee", "amount", "currency"}};
  return collection;
}

const Collection& approvals() {
  static const Collection collection{
      .name = "ledger.approvals",
      .fields = deal_fields({text("status", words::approval_status),
                             text("rule", rule_name),
                             texts("approvers", vocabulary::actor),
                             {"lasts", Shape::duration()},
                             moment("expires_at"),
                             text("by", vocabulary::actor),
                             moment("decided_at"),
                             text("note"),
                             text("used_by")}),
      .indexes = {by("agent", {"agent"}), by("deal", {"agent", "payee", "currency", "amount", "rule"})},
      .headline = {"agent", "payee", "amount", "currency", "status"}};
  return collection;
}

const Collection& duties() {
  static const Collection collection{
      .name = "ledger.duties",
      .fields = deal_fields({text("status", words::duty_status), text("name", rule_name), text("action"),
                             text("payment"), text("policy"), moment("due_at"), flag("needs_evidence"),
                             texts("evidence"), moment("closed_at")}),
      .indexes = {by("status", {"agent", "status"})},
      .headline = {"name", "agent", "payee", "status"}};
  return collection;
}

const Collection& accounts() {
  static const Collection collection{
      .name = "ledger.accounts",
      .fields = {text("id"), text("name"), text("currency", words::currency), integer("balance")},
      .headline = {"name", "balance"}};
  return collection;
}

const Collection& postings() {
  static const Collection collection{.name = "ledger.postings",
                                     .fields = {moment("at"), text("subject"), text("debit"), text("credit"),
                                                integer("amount"), text("currency", words::currency)},
                                     .headline = {"debit", "credit", "amount"}};
  return collection;
}

const Collection& usages() {
  static const Collection collection{
      .name = "ledger.usages",
      .fields = {text("id"), text("name"), text("agent", words::agent), text("currency", words::currency),
                 integer("consumed"), integer("metered"), integer("billed")},
      .headline = {"name", "consumed", "metered", "billed"}};
  return collection;
}

const Collection& settings() {
  static const Collection collection{.name = "ledger.settings", .hidden = true};
  return collection;
}

const Collection& payee_names() {
  static const Collection collection{.name = "ledger.payee_names", .hidden = true};
  return collection;
}

const Collection& charges() {
  static const Collection collection{.name = "ledger.charges", .hidden = true};
  return collection;
}

const Collection& releases() {
  static const Collection collection{.name = "ledger.releases", .hidden = true};
  return collection;
}

std::vector<const Collection*> all_collections() {
  return {&currencies(), &mandates(), &agents(),      &operators(), &vendors(),   &rails(),   &policies(),
          &intents(),    &payments(), &holds(),       &refunds(),   &approvals(), &duties(),  &accounts(),
          &postings(),   &usages(),   &payee_names(), &settings(),  &charges(),   &releases()};
}

const std::map<std::string, std::vector<std::string>>& fixed_words() {
  static const std::map<std::string, std::vector<std::string>> all{
      {words::vendor_status, {"approved", "pending", "suspended", "unlisted"}},
      {words::intent_kind, {"purchase", "hold", "capture", "void", "refund", "fulfillment"}},
      {words::refusal_code,
       {"forbidden_by_rule", "denied_by_default", "evaluation_error", "approval_required", "approval_rejected",
        "vendor_suspended", "vendor_limit_exceeded", "mandate_exceeded", "mandate_revoked", "currency_mismatch",
        "amount_overflow", "hold_not_open", "exceeds_hold", "refund_not_permitted", "not_refundable",
        "exceeds_payment"}},
      {words::payment_status, {"posted", "pending", "settled", "declined", "timed_out"}},
      {words::hold_status, {"open", "captured", "voided", "expired"}},
      {words::approval_status, {"pending", "approved", "rejected", "used", "expired"}},
      {words::duty_status, {"open", "fulfilled", "breached", "waived"}}};
  return all;
}

std::string next_id(const World& world, const Collection& collection, std::string_view prefix) {
  constexpr std::size_t width = 9;
  const std::string number = std::to_string(world.records(collection).size() + 1);
  return std::string(prefix).append("_").append(width - std::min(width, number.size()), '0').append(number);
}

std::string derived_id(std::string_view prefix, std::string_view name) {
  return type_id(prefix, sha256(std::string(prefix).append("/").append(name)));
}

bool is_type_id(std::string_view prefix, std::string_view text) {
  const std::size_t start = prefix.size() + 1;
  return text.size() == start + type_id_digits && text.starts_with(prefix) && text[start - 1] == '_' &&
         text[start] <= '7' && text.find_first_not_of(base32_digits, start) == std::string_view::npos;
}

std::string account_name(std::string_view role, std::string_view currency) {
  return std::string(role).append("/").append(currency);
}

std::string account_id(std::string_view role, std::string_view currency) {
  static const std::string chart = *from_hex("ed103365f060436984d8d8cad5875108");
  return type_id("acc", sha1(chart + account_name(role, currency)));
}

Value find_agent(const World& world, std::string_view name) {
  return name.starts_with("agent://") ? find_by(world, agents(), "uri", name) : world.find(agents(), name);
}

Value find_vendor(const World& world, std::string_view name) {
  return world.find(vendors(), world.find(payee_names(), to_lower(name)).text());
}

std::string canonical_payee(const World& world, std::string_view name) {
  const std::string lower = to_lower(name);
  const Value key = world.find(payee_names(), lower);
  return key.is_null() ? lower : key.string();
}

Time time_of(const Value& text) { return parse_time(text.text()).value_or(Time()); }

Value amend(Transaction& tx, const Collection& collection, const Value& record, const Value& changes,
            Authorship authorship) {
  return tx.put(collection, record["id"], record.with(changes), authorship);
}

void schedule(Transaction& tx, Time due, std::string_view action, const Value& id) {
  const Actor nobody{.handle = service_name};
  const Value args = Value::object({{"id", id}});
  Context context{tx, nobody, args};
  set_timer(context, due, service_name, action, args);
}

Refusal failure(int status, std::string code, std::string message, Value extra) {
  Refusal refusal(std::move(code), std::move(message), std::move(extra));
  refusal.status = status;
  return refusal;
}

Refusal unfit(std::string_view cause, std::string message) {
  return failure(422, "substrate_rejected", std::move(message), Value::object({{"cause", cause}}));
}

}  // namespace sandlot::ledger
