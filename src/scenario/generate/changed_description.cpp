#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "scenario/generate/touched.hpp"
#include "value/pointer.hpp"

namespace sandlot::generate {
namespace {

using openapi::Description;
using openapi::Endpoint;

constexpr int max_hops = 16;

bool is_reference(const Value& value) { return value.text().starts_with("#/"); }

/// Null if it leads nowhere.
Value follow(const Value& document, std::string_view reference) {
  Value at = document;
  for (const std::string_view step : split(reference.substr(2), '/')) {
    const std::string key = unescape_pointer_key(step);
    const auto position = static_cast<std::size_t>(parse_decimal(key).value_or(-1));
    at = position < at.items().size() ? at.items()[position]
         : at.find(key) != nullptr    ? at[key]
                                      : at[percent_decode(key)];
  }
  return at;
}

/// All that the document says of one operation.
Value source_of(const Description& description, const Endpoint& endpoint) {
  const Value& document = description.bundle;
  Value item = document["paths"][endpoint.path + endpoint.variant];
  for (int hop = 0; hop < max_hops && is_reference(item["$ref"]); ++hop)
    item = follow(document, item["$ref"].text()).with(item.without("$ref"));
  std::vector<Value> parts{item[to_lower(endpoint.method)], item["additionalOperations"][endpoint.method],
                           item["parameters"]};
  for (const openapi::Content& content : endpoint.body) parts.emplace_back(content.media_type);
  for (const auto& schemes : endpoint.security) {
    for (const openapi::SecurityScheme& scheme : schemes)
      parts.push_back(Value::list({static_cast<int>(scheme.kind), static_cast<int>(scheme.place), scheme.parameter}));
  }
  return Value::list(std::move(parts));
}

/// Compares parts of two documents through their references, whatever those are called.
class Comparison {
 public:
  Comparison(Value left, Value right) : left_(std::move(left)), right_(std::move(right)) {}

  bool are_equal(const Value& left, const Value& right) {
    met_.clear();
    pending_.clear();
    bool same = are_alike(left, right);
    while (same && !pending_.empty()) {
      const Pair pair = std::move(pending_.back());
      pending_.pop_back();
      same = are_alike(follow(left_, pair.first), follow(right_, pair.second));
    }
    if (same) equal_.merge(met_);
    return same;
  }

 private:
  using Pair = std::pair<std::string, std::string>;

  /// Leaves what references lead to for later.
  bool are_alike(const Value& left, const Value& right) {
    if (is_reference(left) && is_reference(right)) {
      Pair pair(left.string(), right.string());
      if (!equal_.contains(pair) && met_.insert(pair).second) pending_.push_back(std::move(pair));
      return true;
    }
    if (left.kind() != right.kind() || left.size() != right.size()) return false;
    if (left.is_list())
      return std::ranges::equal(left.items(), right.items(),
                                [&](const Value& a, const Value& b) { return are_alike(a, b); });
    if (!left.is_object()) return left == right;
    return std::ranges::all_of(left.members(), [&](const Member& member) {
      const Value* other = right.find(member.key.text());
      return other != nullptr && are_alike(member.value, *other);
    });
  }

  Value left_;
  Value right_;
  std::set<Pair> equal_;
  std::set<Pair> met_;
  std::vector<Pair> pending_;
};

std::string route_of(const Endpoint& endpoint) { return endpoint.method + " " + endpoint.path + endpoint.variant; }

/// The one whose path is the longest start of this one.
const openapi::Resource* resource_at(const openapi::Model& model, const std::string& path) {
  const openapi::Resource* found = nullptr;
  for (const openapi::Resource& resource : model.resources) {
    const bool is_above = path == resource.path || path.starts_with(resource.path + "/");
    if (is_above && (found == nullptr || resource.path.size() > found->path.size())) found = &resource;
  }
  return found;
}

}  // namespace

Touched changed_operations(const Description& now, const openapi::Model& model, const Description* before,
                           const Description& after) {
  std::map<std::string, const Endpoint*> unmatched;
  if (before != nullptr) {
    for (const Endpoint& endpoint : before->endpoints) unmatched[route_of(endpoint)] = &endpoint;
  }
  Comparison comparison(before != nullptr ? before->bundle : Value(), after.bundle);
  std::set<std::string> routes;
  for (const Endpoint& endpoint : after.endpoints) {
    const auto old = unmatched.extract(route_of(endpoint));
    if (old.empty() || !comparison.are_equal(source_of(*before, *old.mapped()), source_of(after, endpoint)))
      routes.insert(route_of(endpoint));
  }
  std::set<const openapi::Resource*> bereft;
  for (const auto& [route, endpoint] : unmatched) bereft.insert(resource_at(model, endpoint->path));
  bereft.erase(nullptr);

  Touched touched;
  for (std::size_t at = 0; at < now.endpoints.size(); ++at) {
    if (routes.contains(route_of(now.endpoints[at])) || bereft.contains(model.roles[at].resource)) touched.insert(at);
  }
  return touched;
}

}  // namespace sandlot::generate
