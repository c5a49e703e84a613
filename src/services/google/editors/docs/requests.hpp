#pragma once

#include <optional>
#include <string_view>

#include "services/google/editors/docs/document.hpp"

namespace sandlot::google::docs {

/// Every document has this one.
inline constexpr std::string_view tab_id = "t.0";

/// Carries out one request of a batchUpdate; see `editors::apply_requests`.
std::optional<Value> change(Transaction& tx, Document& document, std::string_view kind, const Value& request);

}  // namespace sandlot::google::docs
