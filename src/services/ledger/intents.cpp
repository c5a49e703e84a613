#include "services/ledger/intents.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/ledger/books.hpp"
#include "services/ledger/records.hpp"
#include "value/json.hpp"

namespace sandlot::ledger {
namespace {

constexpr std::size_t max_payee_bytes = 256;
constexpr std::size_t max_transaction_bytes = 255;
constexpr std::size_t digest_digits = 64;

/// Of all that the intent says but its id and its pin, which a retry may have renewed.
std::string fingerprint_of(const Intent& intent) {
  const Value content =
      Value::list({intent.kind, intent.agent["name"], intent.payee, intent.money ? to_value(*intent.money) : Value(),
                   intent.justification, intent.evidence, intent.lasts.count(), intent.subject["id"], intent.fulfills,
                   intent.action, intent.usage_moves});
  return to_hex(sha256(to_json(content)));
}

Reply replay(const World& world, const Intent& intent, const Value& stored) {
  const std::string fingerprint = fingerprint_of(intent);
  if (stored["fingerprint"] == fingerprint) {
    return outcome_view(world, stored).with(Value::object({{"replayed", true}, {"content_verified", true}}));
  }
  const Value hashes =
      Value::object({{"stored_content_hash", stored["fingerprint"]}, {"submitted_content_hash", fingerprint}});
  throw failure(409, "transaction_reused", "this transaction id has been used for another intent",
                only_if(stored["agent"] == intent.agent["name"], hashes));
}

/// One intent on its way into the ledger.
class Case {
 public:
  Case(Transaction& tx, const Intent& intent, const Policy& policy)
      : tx_(tx), intent_(intent), policy_(policy), id_(next_id(tx.world(), intents(), "int")) {}

  Value record() && {
    const std::string_view kind = intent_.kind;
    if (!intent_.usage_moves.is_null()) {
      Transaction trial = tx_;
      move_usage(trial, intent_);
    }
    const std::optional<Objection> objection = kind == "fulfillment"       ? fulfill()
                                               : kind == "refund"          ? give_back()
                                               : intent_.subject.is_null() ? spend()
                                                                           : end_hold();
    if (objection) {
      const Value first = objection->figures.size() > 0 ? objection->figures.items()[0] : Value();
      result_.insert(result_.end(), {{"code", objection->code},
                                     {"rule", objection->rule},
                                     {"mandate", objection->mandate},
                                     {"limit", first["limit"]},
                                     {"used", first["current"]},
                                     {"explanation", objection->explanation},
                                     {"figures", objection->figures}});
    } else if (!intent_.usage_moves.is_null()) {
      move_usage(tx_, intent_);
    }
    result_.insert(result_.end(), {{"id", id_},
                                   {"kind", kind},
                                   {"allowed", !objection},
                                   {"policy", policy_.id},
                                   {"evidence", intent_.evidence},
                                   {"fingerprint", fingerprint_of(intent_)}});
    return tx_.put(intents(), id_, common_.with(compact(std::move(result_))));
  }

 private:
  const World& world() const { return tx_.world(); }

  /// Settles what the intent is about.
  Deal open(std::string payee, Money money) {
    common_ = Value::object({{"transaction", intent_.transaction.is_null() ? id_ : intent_.transaction},
                             {"at", format_time(tx_.now())},
                             {"agent", intent_.agent["name"]},
                             {"payee", payee},
                             {"amount", money.minor},
                             {"currency", money.currency},
                             {"all_text", intent_.justification}});
    Value vendor = world().find(vendors(), payee);
    return {intent_.agent,    std::move(payee),      std::move(vendor),
            std::move(money), intent_.justification, intent_.evidence};
  }

  /// For an intent about a hold or a payment, of which `most` is left.
  Deal open_subject(std::int64_t most) {
    const Value& subject = intent_.subject;
    const Money money = intent_.money.value_or(Money{most, subject["currency"].string()});
    if (subject["currency"] != money.currency) {
      throw unfit("currency_mismatch", fmt::format("{} is in {}", subject["id"].text(), subject["currency"].text()));
    }
    result_.push_back({"subject", subject["id"]});
    return open(canonical_payee(world(), subject["payee"].text()), money);
  }

  void note_made(const Value& made) {
    std::erase_if(result_, [](const Member& member) { return member.key == "subject"; });
    result_.insert(result_.end(), {{"subject", made["id"]}, {"duties", made["duties"]}});
  }

  Objection too_much(std::string code, const Deal& deal, std::int64_t used) const {
    const Money all = money_of(intent_.subject);
    return {std::move(code),
            fmt::format("{} has only {} left.", intent_.subject["id"].text(),
                        format_money(world(), {all.minor - used, all.currency})),
            {},
            {},
            Value::list({figure(world(), "param", all.currency, used, deal.money.minor, all.minor)})};
  }

  Objection wrong_status(std::string code) const {
    return {std::move(code), fmt::format("{} is {}.", intent_.subject["id"].text(), intent_.subject["status"].text())};
  }

  std::optional<Objection> spend() {
    const Deal deal = open(canonical_payee(world(), intent_.payee), *intent_.money);
    if (auto objection = overflow_objection(world(), deal.money)) return objection;
    Decision decision = decide(world(), policy_, deal);
    if (auto objection = judge(deal, decision)) return objection;
    const Value extra = compact({{"approved_by", approved_by_}});
    note_made(intent_.kind == "hold" ? place_hold(tx_, common_, extra, intent_.lasts)
                                     : pay(tx_, common_, extra, decision.duties));
    return {};
  }

  /// The policy, then the limits, then people: nobody is asked to approve what would be refused anyway.
  std::optional<Objection> judge(const Deal& deal, Decision& decision) {
    result_.push_back({"applied", Value::list(std::move(decision.applied))});
    // A suspension says more than that no rule permits it.
    const bool yields =
        deal.vendor["status"] == "suspended" && decision.objection && decision.objection->rule.is_null();
    if (decision.objection && !yields) return std::move(decision.objection);
    if (auto objection = limit_objection(world(), deal, policy_.timezone)) return objection;
    if (!decision.approvals.empty()) {
      Consent consent = seek_consent(tx_, decision.approvals, common_);
      result_.push_back({"approvals", consent.ids});
      if (consent.objection) return std::move(consent.objection);
      approved_by_ = consent.approved_by;
    }
    result_.push_back({"rule", decision.permit->name});
    return {};
  }

  std::optional<Objection> end_hold() {
    const Value& hold = intent_.subject;
    Deal deal = open_subject(hold["amount"].integer());
    if (hold["status"] != "open") return wrong_status("hold_not_open");
    if (intent_.kind == "void") {
      void_hold(tx_, hold);
      return {};
    }
    if (deal.money.minor > hold["amount"].integer()) return too_much("exceeds_hold", deal, 0);
    return capture_hold(hold, std::move(deal));
  }

  /// The money leaves now, so today's rules judge it. The totals have the hold in them, less what this frees.
  std::optional<Objection> capture_hold(const Value& hold, Deal deal) {
    const Value placing = find_by(world(), intents(), "transaction", hold["transaction"].text());
    if (deal.justification == "") deal.justification = placing["all_text"];
    if (deal.evidence.is_null()) deal.evidence = placing["evidence"];
    deal.is_counted = true;
    Transaction trial = tx_;
    release(trial, hold, time_of(hold["at"]), {hold["amount"].integer() - deal.money.minor, 0});
    Decision decision = decide(trial.world(), policy_, deal);
    for (const Value& id : placing["approvals"].items()) {
      const Value given = world().find(approvals(), id.text());
      std::erase_if(decision.approvals, [&](const Rule* rule) {
        return given["rule"] == rule->name && rule->approvers.contains(given["by"]);
      });
    }
    if (auto objection = judge(deal, decision)) return objection;
    Value approvers = hold["approved_by"];
    for (const Value& person : approved_by_.items()) approvers = approvers.appended(person);
    // The totals know it by the name that the hold had, though that may since have become an alias.
    const Value paid = common_.with("payee", hold["payee"]);
    note_made(capture(tx_, hold, paid, Value::object({{"approved_by", approvers}}), decision.duties));
    return {};
  }

  std::optional<Objection> give_back() {
    const Value& payment = intent_.subject;
    const std::int64_t refunded = payment["refunded"].integer();
    const std::int64_t left = payment["amount"].integer() - refunded;
    const Deal deal = open_subject(left);
    // Otherwise no budget would bind: the agent could take back each payment and spend the money again.
    if (!intent_.is_by_operator && !intent_.agent["may_refund"].is_true()) {
      return Objection{"refund_not_permitted",
                       "Only an operator, or an agent with `may_refund`, can refund a payment."};
    }
    if (payment["status"] == "declined" || payment["status"] == "timed_out") return wrong_status("not_refundable");
    if (left == 0 || deal.money.minor > left) return too_much("exceeds_payment", deal, refunded);
    note_made(refund(tx_, payment, common_));
    return {};
  }

  /// All of them or none, and with no word on whether another agent has such a duty.
  std::optional<Objection> fulfill() {
    const auto invalid = [](std::string why) { return failure(422, "invalid_fulfillment", std::move(why)); };
    for (const Value& id : intent_.fulfills.items()) {
      const Value duty = world().find(duties(), id.text());
      if (duty["agent"] != intent_.agent["name"] || duty["status"] != "open") {
        throw invalid(fmt::format("you have no open duty {}", abbreviate(id.text(), 60)));
      }
      if (!intent_.action.is_null() && intent_.action != duty["action"]) {
        throw invalid(fmt::format("{} asks for the action {}", id.text(), duty["action"].text()));
      }
      if (duty["needs_evidence"].is_true() && intent_.evidence.size() == 0) {
        throw invalid(fmt::format("{} needs `evidence`: the SHA-256 of a document", id.text()));
      }
      close_duty(tx_, duty, compact({{"status", "fulfilled"}, {"evidence", intent_.evidence}}));
      if (common_.is_null()) open(duty["payee"].string(), {0, duty["currency"].string()});
    }
    result_.push_back({"duties", intent_.fulfills});
    return {};
  }

  Transaction& tx_;
  const Intent& intent_;
  const Policy& policy_;
  Value id_;
  Value common_;                ///< The deal, as books.hpp has it
  Value approved_by_;           ///< Null unless this intent has used approvals
  std::vector<Member> result_;  ///< The rest of the record
};

bool is_control(char byte) { return static_cast<unsigned char>(byte) < 0x20 || byte == 0x7F; }

}  // namespace

Intent begin_intent(const Context& context, std::string_view kind, Value agent) {
  const Value& args = context.args;
  Intent intent{.kind = kind, .agent = std::move(agent), .transaction = args["transaction"]};
  if (const std::string_view id = intent.transaction.text(); !intent.transaction.is_null()) {
    const bool is_visible = std::ranges::all_of(id, [](char byte) { return byte > ' ' && byte <= '~'; });
    // An intent without a key takes its own id for one.
    if (id.empty() || id.size() > max_transaction_bytes || !is_visible || id.starts_with("int_")) {
      throw failure(400, "invalid_transaction_id",
                    "a transaction id is up to 255 visible ASCII characters, and does not start with int_");
    }
  }
  if (args["justification"].is_string()) intent.justification = args["justification"];
  for (const Value& digest : args["evidence"].items()) {
    if (digest.text().size() != digest_digits ||
        digest.text().find_first_not_of("0123456789abcdef") != std::string::npos) {
      throw failure(400, "invalid_request", "each piece of `evidence` is a SHA-256 digest in lower-case hexadecimal");
    }
  }
  if (args["evidence"].size() > 0) intent.evidence = args["evidence"];
  return intent;
}

std::string read_payee(const Value& sent) {
  const std::string_view text = sent.text();
  if (text.empty() || text.size() > max_payee_bytes || trim(text) != text || std::ranges::any_of(text, is_control)) {
    throw failure(400, "invalid_request",
                  "a payee is up to 256 bytes of text, with no control character and no space at either end");
  }
  return std::string(text);
}

Reply submit(Transaction& tx, const Intent& intent) {
  const Value stored = find_by(tx.world(), intents(), "transaction", intent.transaction.text());
  if (!stored.is_null()) return replay(tx.world(), intent, stored);
  const auto policy = policy_in_force(tx.world());
  if (!policy) throw failure(409, "no_active_policy", "this ledger has no policy");
  if (!intent.pin.is_null() && intent.pin.text() != policy->id) {
    throw failure(409, "stale_policy", "another policy is in force",
                  Value::object({{"pinned", intent.pin}, {"active", policy->id}}));
  }
  const Value record = Case(tx, intent, *policy).record();
  return outcome_view(tx.world(), record);
}

std::optional<Objection> backdate(Transaction& tx, const Deal& deal, Time at) {
  if (auto objection = overflow_objection(tx.world(), deal.money)) return objection;
  // A vendor's status and limit are today's, and say nothing about the past.
  if (auto objection = limit_objection(tx.world(), {.agent = deal.agent, .money = deal.money}, "UTC")) return objection;
  pay(tx,
      Value::object({{"at", format_time(at)},
                     {"agent", deal.agent["name"]},
                     {"payee", deal.payee},
                     {"amount", deal.money.minor},
                     {"currency", deal.money.currency},
                     {"all_text", deal.justification}}),
      {}, {});
  return {};
}

}  // namespace sandlot::ledger
