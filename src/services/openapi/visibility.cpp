#include "services/openapi/visibility.hpp"

#include "base/text.hpp"
#include "world/visibility.hpp"

namespace sandlot::openapi {
namespace {

void add_addresses(Readership& readers, const Value& value) {
  for (const std::string_view part : split(value.text(), ',')) {
    if (!address_domain(part).empty()) readers.add(Value(trim(part)));
  }
  for (const Value& item : value.items()) add_addresses(readers, item);
  for (const Member& member : value.members()) add_addresses(readers, member.value);
}

void add_addressees(Readership& readers, const Value& value) {
  for (const Value& item : value.items()) add_addressees(readers, item);
  for (const auto& [name, member] : value.members()) {
    if (is_listed(to_lower(name.text()), "to cc bcc recipient recipients")) {
      add_addresses(readers, member);
    } else {
      add_addressees(readers, member);
    }
  }
}

/// Whether a record has `WORD`, `is_WORD` or `isWord` set, or the word as its `visibility`.
bool is_marked(const Value& record, std::string_view words) {
  for (const auto& [key, value] : record.members()) {
    const std::string name = replace_all(to_lower(key.text()), "_", "");
    if (name == "visibility" && is_listed(to_lower(value.text()), words)) return true;
    if (value.is_true() && is_listed(name.starts_with("is") ? name.substr(2) : name, words)) return true;
  }
  return false;
}

/// A description does not say who sees what, so the company sees it all. A record may say more of itself.
Sight sight(const World& world, const Collection& collection, const Value& record) {
  Sight shown = company_sight(world, collection);
  add_addressees(shown.readers, record);
  shown.readers.is_public = is_marked(record, "public");
  if (is_marked(record, "private internal confidential")) shown.restriction = Restriction::company;
  return shown;
}

}  // namespace

std::shared_ptr<const Visibility> visibility() {
  return std::make_shared<const Visibility>(Visibility{.sight = sight});
}

}  // namespace sandlot::openapi
