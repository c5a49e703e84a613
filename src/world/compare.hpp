#pragma once

#include <string>
#include <vector>

#include "world/collection_memo.hpp"
#include "world/world.hpp"

namespace sandlot {

/// The net changes of visible records that lead from one world to another with the same services, by collection and
/// key. The cost follows the number of changes if the two share their past.
std::vector<Change> diff(const World& from, const World& to);

/// `{created, updated, deleted}`, each by collection. An element of `updated` is `{before, after}`.
Value diff_view(const World& from, const World& to);

/// SHA-256, in hexadecimal, of every record (hidden ones too) and the whole journal.
std::string digest(const World& world);

using DigestMemo = CollectionMemo<std::string>;
/// The same, without reading again the collections that an earlier world has shared with this one.
std::string digest(const World& world, DigestMemo& memo);

}  // namespace sandlot
