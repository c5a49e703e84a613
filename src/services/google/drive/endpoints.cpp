#include "services/google/drive/endpoints.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <utility>

#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"

namespace sandlot::google::drive {

std::vector<rest::Input> drive_query(std::initializer_list<rest::Input> own) {
  std::vector<rest::Input> inputs(own);
  inputs.push_back(rest::input::flag("supportsAllDrives"));
  inputs.push_back(rest::input::flag("supportsTeamDrives"));
  return inputs;
}

std::vector<rest::Input> file_query(std::initializer_list<rest::Input> own) {
  std::vector<rest::Input> inputs = drive_query(own);
  inputs.push_back(rest::input::text("includeLabels").unsupported());
  // Nothing is ever published, so there are none to add.
  inputs.push_back(rest::input::text("includePermissionsForView").one_of("published"));
  return inputs;
}

std::size_t strict_page_size(const Context& context, std::string_view name, std::size_t usual, std::size_t most) {
  const std::int64_t asked = context.args[name].integer();
  if (std::cmp_less_equal(asked, most)) return page_size(context, name, usual, most);
  throw at(failure(400, "invalidParameter",
                   fmt::format("Invalid value '{}'. Values must be within the range: [1, {}]", asked, most)),
           name);
}

Value page_by_id(const Context& context, std::string_view kind, std::string_view member, std::vector<Value> items,
                 std::size_t size) {
  const auto rank = [](std::string_view id) { return std::pair(id.size(), id); };
  const auto rank_of = [&](const Value& item) { return rank(item["id"].text()); };
  std::ranges::sort(items, {}, rank_of);
  const std::string position = page_position(context, kind);
  items.erase(items.begin(), std::ranges::lower_bound(items, rank(position), {}, rank_of));
  Value next = items.size() > size ? page_token(kind, items[size]["id"].text()) : Value();
  items.resize(std::min(items.size(), size));
  return Value::object({{"kind", kind}, {"nextPageToken", std::move(next)}, {member, Value::list(std::move(items))}});
}

}  // namespace sandlot::google::drive
