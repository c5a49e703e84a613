#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/lookup.hpp"
#include "services/common/objects.hpp"
#include "services/ledger/ledger.hpp"

namespace sandlot::ledger {

// What a world file declares, by name.
const Collection& currencies();
const Collection& mandates();
const Collection& agents();
const Collection& operators();
const Collection& vendors();
const Collection& rails();

// What happens, by id. No key holds a transaction id, because clients draw those at random.
const Collection& policies();
const Collection& intents();
const Collection& payments();
const Collection& holds();
const Collection& refunds();
const Collection& approvals();
const Collection& duties();
const Collection& accounts();
const Collection& postings();
const Collection& usages();

// Hidden.
const Collection& settings();     ///< "policy" is the `{id, document}` in force, and "agent" the default agent's name
const Collection& payee_names();  ///< A vendor's key by each of its names, in lower case
const Collection& charges();      ///< See totals.hpp
const Collection& releases();

std::vector<const Collection*> all_collections();

namespace words {
inline constexpr const char* currency = "currency";
inline constexpr const char* mandate = "mandate";
inline constexpr const char* agent = "agent name";
inline constexpr const char* agent_uri = "agent URI";
inline constexpr const char* role = "role";
inline constexpr const char* payee = "payee";
inline constexpr const char* category = "vendor category";
inline constexpr const char* vendor_status = "vendor status";
inline constexpr const char* intent_kind = "kind of intent";
inline constexpr const char* refusal_code = "refusal code";
inline constexpr const char* payment_status = "payment status";
inline constexpr const char* hold_status = "hold status";
inline constexpr const char* approval_status = "approval status";
inline constexpr const char* duty_status = "duty status";
}  // namespace words

/// All the words of the vocabularies above that are fixed.
const std::map<std::string, std::vector<std::string>>& fixed_words();

/// The id of a collection's next record: "pay_000000007". Nothing is ever deleted, so it is new.
std::string next_id(const World& world, const Collection& collection, std::string_view prefix);
/// A TypeID that depends on nothing but the name: "mand_" and 26 digits of base 32.
std::string derived_id(std::string_view prefix, std::string_view name);
bool is_type_id(std::string_view prefix, std::string_view text);
/// "spend/USD".
std::string account_name(std::string_view role, std::string_view currency);
/// Of Axorum's default chart, whose ids clients work out for themselves. `role` is "spend", "payable" and so on.
std::string account_id(std::string_view role, std::string_view currency);

/// By its name or its URI; null if there is none.
Value find_agent(const World& world, std::string_view name);
/// By its key or an alias, in any case.
Value find_vendor(const World& world, std::string_view name);
/// A vendor's key, or else the text in lower case.
std::string canonical_payee(const World& world, std::string_view name);

Time time_of(const Value& text);
/// Writes changes to a record that is keyed by its `id`.
Value amend(Transaction& tx, const Collection& collection, const Value& record, const Value& changes,
            Authorship authorship = Authorship::direct);

/// Has the ledger act on a record later. That is nobody's doing, least of all the agent's.
void schedule(Transaction& tx, Time due, std::string_view action, const Value& id);

/// An error of the HTTP kind, as opposed to a verdict. `extra` joins its body.
Refusal failure(int status, std::string code, std::string message, Value extra = {});
/// An intent that cannot be judged at all. `cause` is one of Axorum's.
Refusal unfit(std::string_view cause, std::string message);

}  // namespace sandlot::ledger
