#pragma once

#include <cstdint>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/lookup.hpp"
#include "services/common/paging.hpp"
#include "world/transaction.hpp"

/// Ids, keys, counts, times and addresses, for records of every kind.
namespace sandlot::github {

/// The next id of a kind of record, such as "issue". They rise, and are too large to be taken for an issue's number.
std::int64_t next_id(Transaction& tx, std::string_view kind);
/// `prefix` is GitHub's for the type: "I", "PR", "IC".
std::string node_id(std::string_view prefix, std::int64_t id);
std::string node_id(std::string_view prefix, std::string_view name);

/// An id as a key that sorts as the number does.
std::string id_key(std::int64_t id);
/// The key of something that a repository or the like holds. Without `rest`, what all of those start with.
std::string key_in(std::int64_t owner_id, std::string_view rest = {});
std::string key_in(std::int64_t owner_id, std::int64_t id);

void erase_under(Transaction& tx, const Collection& collection, std::string_view prefix,
                 Authorship authorship = Authorship::direct);

/// Hidden: counts, and the few records that belong to no collection.
const Collection& bookkeeping();
/// A number that is kept so that nothing need be counted. A repository shows "open_issues" (pull requests included).
std::int64_t kept_count(const World& world, std::int64_t owner_id, std::string_view name);
/// Returns the new number.
std::int64_t add_to_count(Transaction& tx, std::int64_t owner_id, std::string_view name, std::int64_t amount);

/// In whole seconds: "2026-01-05T09:00:00Z".
std::string timestamp(Time time);

/// `path` starts with "/".
std::string api_url(std::string_view path);
/// A page's address, on a host that does not exist: no client should be led to the real one.
std::string html_url(std::string_view path);

void declare(std::vector<expr::Field>& fields, const expr::Shape& shape, std::initializer_list<const char*> names);
/// Checks are warned of a literal that is nearly one of these.
expr::Shape login_shape();
expr::Shape repo_name_shape();
/// The strings among these, lists' items too, a line each. For `all_text`.
std::string all_text_of(std::initializer_list<Value> texts);

}  // namespace sandlot::github
