#include "services/openapi/load/reader.hpp"

#include "services/openapi/load/pointer.hpp"
#include "value/pointer.hpp"

namespace sandlot::openapi::load {
namespace {

const Value nothing;

}  // namespace

const Value& Reader::target_of(const Value& reference) {
  const auto [known, is_new] = targets.try_emplace(reference.text(), &nothing);
  if (!is_new || !reference.text().starts_with("#/")) return *known->second;
  const Value* at = &root;
  for (const std::string& key : pointer_keys(reference.text().substr(1))) {
    at = child_at(*at, key);
    if (at == nullptr) return nothing;
  }
  return *(known->second = at);
}

const Value& Reader::follow(const Value& value) {
  const Value* at = &value;
  for (int hops = 0; reference_in(*at) != nullptr; ++hops) {
    if (hops == max_hops) return nothing;
    at = &target_of(*reference_in(*at));
  }
  return *at;
}

schema::Schema Reader::schema_of(const Value& value) const {
  return value.is_object() || value.is_bool() ? library.schema(value) : schema::Schema();
}

bool Reader::flag(const Value& owner, std::string_view key, bool fallback) {
  const Value& value = owner[key];
  if (value == "true" || value == "false") return value == "true";
  return sources.expect(value, Value::Kind::boolean, key) ? value.is_true() : fallback;
}

std::string scalar_text(const Value& value) { return value.is_number() ? value.number_text() : value.string(); }

}  // namespace sandlot::openapi::load
