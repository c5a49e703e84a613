#include "schema/rules.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "schema/numbers.hpp"
#include "schema/parts.hpp"
#include "value/json.hpp"

namespace sandlot::schema {
namespace {

/// Lengths and first bytes first, which settle most comparisons.
bool comes_before(std::string_view left, std::string_view right) {
  if (left.size() != right.size()) return left.size() < right.size();
  return !left.empty() && left.front() != right.front() ? left.front() < right.front() : left < right;
}

Type type_named(std::string_view name) {
  static constexpr std::array<std::pair<std::string_view, Type>, 14> names{{{"string", Type::string},
                                                                            {"object", Type::object},
                                                                            {"integer", Type::integer},
                                                                            {"boolean", Type::boolean},
                                                                            {"array", Type::array},
                                                                            {"number", Type::number},
                                                                            {"null", Type::null},
                                                                            {"int", Type::integer},
                                                                            {"long", Type::integer},
                                                                            {"float", Type::number},
                                                                            {"double", Type::number},
                                                                            {"decimal", Type::number},
                                                                            {"bool", Type::boolean},
                                                                            {"list", Type::array}}};
  for (const auto& [spelling, type] : names) {
    if (equals_ignoring_case(spelling, name)) return type;
  }
  return Type::any;
}

bool says_nullable(const Value& node) { return node["nullable"].is_true() || node["x-nullable"].is_true(); }

/// As the second part of `allOf: [{$ref: …}, {nullable: true}]` does.
bool only_adds_null(const Value& node) {
  return says_nullable(node) && node["type"].is_null() && node["$ref"].is_null() && node["properties"].is_null();
}

/// An `enum`'s item as its author meant it, who wrote `1` for a string or `"1"` for a number.
Value retyped(const Value& choice, Types types) {
  if ((types & bit(type_of(choice))) != 0) return choice;
  if ((types & bit(Type::string)) != 0 && (choice.is_number() || choice.is_bool())) return to_json(choice);
  if (!choice.is_string()) return choice;
  const auto parsed = parse_json(choice.text());
  return parsed && (types & bit(type_of(*parsed))) != 0 ? *parsed : choice;
}

class Reader {
 public:
  explicit Reader(const Part& part) : part_(part), library_(*part.library), node_(part.node) {}

  Rules read() && {
    rules_.refuses_all = node_.is_bool() && !node_.is_true();
    rules_.all_of = part_.joined;
    if (library_.is_openapi()) {
      rules_.nullable = says_nullable(node_) || std::ranges::any_of(node_["allOf"].items(), only_adds_null);
      rules_.read_only = node_["readOnly"].is_true();
      rules_.write_only = node_["writeOnly"].is_true();
    }
    if (const Value& reference = node_["$ref"]; reference.is_string()) {
      rules_.reference = library_.resolve(reference.text(), part_.resource);
      rules_.ignores_siblings = !library_.is_modern() || node_.size() == 1;
    }
    if (node_.is_object() && !rules_.ignores_siblings) {
      read_types();
      read_choices();
      read_scalars();
      read_array();
      read_object();
      read_applicators();
    }
    rules_.applies_others = rules_.reference != nullptr || rules_.dynamic_reference != nullptr ||
                            !rules_.all_of.empty() || !rules_.alternatives.empty() || rules_.negated != nullptr ||
                            rules_.condition != nullptr || !rules_.discriminator.empty();
    return std::move(rules_);
  }

 private:
  /// A keyword that came after draft 4. Descriptions use them whatever their version, and mean them.
  const Value& later(std::string_view keyword) const {
    static const Value absent;
    return library_.dialect == Dialect::draft4 ? absent : node_[keyword];
  }

  const Part* child(const Value& node) const { return library_.part(node, part_.resource); }
  const Part* optional_child(const Value& node) const {
    return node.is_object() || node.is_bool() ? child(node) : nullptr;
  }
  std::vector<const Part*> children(const Value& list) const {
    std::vector<const Part*> parts;
    parts.reserve(list.items().size());
    for (const Value& item : list.items()) parts.push_back(child(item));
    return parts;
  }

  static Extent extent(const Value& least, const Value& most, Extent read = {}) {
    const auto take = [](const Value& count, std::size_t& into) {
      if (count.is_number() && count.number() >= 0) into = static_cast<std::size_t>(std::min(count.number(), 1e18));
    };
    take(least, read.least);
    take(most, read.most);
    return read;
  }

  void read_types() {
    const Value& declared = node_["type"];
    rules_.is_file = declared.text() == "file";
    Types types = 0;
    for (const Value& name : declared.is_string() ? std::span(&declared, 1) : declared.items()) {
      const Type type = name.is_null() ? Type::null : type_named(name.text());  // YAML reads a bare `null` so.
      if (type == Type::any) return;
      types |= bit(type) | (type == Type::number ? bit(Type::integer) : 0);
      rules_.declared_types.push_back(type);
    }
    if (types != 0) rules_.types = types;
  }

  void read_choices() {
    const Value& listed = node_["enum"];
    if (listed.is_list()) rules_.choices = library_.is_openapi() ? repaired(listed) : listed;
    const Value* constant = library_.dialect == Dialect::draft4 ? nullptr : node_.find("const");
    if (constant == nullptr) return;
    rules_.is_const = true;
    const bool possible = !rules_.choices.is_list() || rules_.choices.contains(*constant);
    rules_.choices = possible ? Value::list({*constant}) : Value::list();
  }

  /// Nothing, if no value could both have the type and be listed: as when an array lists its items' values.
  Value repaired(const Value& listed) const {
    const auto has_type = [&](const Value& choice) { return (rules_.types & bit(type_of(choice))) != 0; };
    if (listed.size() > 0 && std::ranges::all_of(listed.items(), has_type)) return listed;
    std::vector<Value> choices;
    for (const Value& choice : listed.items()) choices.push_back(retyped(choice, rules_.types));
    const bool possible = std::ranges::any_of(choices, has_type) || listed.contains(nullptr);
    return possible ? Value::list(std::move(choices)) : Value();
  }

  static Bound bound(const Value& limit, const Value& exclusive, int side) {
    Bound read;
    if (limit.is_number()) read = {limit, exclusive.is_true()};
    if (exclusive.is_number()) read.tighten({exclusive, true}, side);
    return read;
  }

  void read_scalars() {
    rules_.minimum = bound(node_["minimum"], node_["exclusiveMinimum"], 1);
    rules_.maximum = bound(node_["maximum"], node_["exclusiveMaximum"], -1);
    if (const Value& step = node_["multipleOf"]; step.is_number() && compare_numbers(step, 0) > 0) {
      rules_.multiple_of = step;
    }
    rules_.length = extent(node_["minLength"], node_["maxLength"]);
    if (const Value& pattern = node_["pattern"]; pattern.is_string()) {
      rules_.pattern = std::make_unique<Pattern>(pattern.text());
    }
    if (library_.is_openapi()) rules_.format = find_format(node_["format"].text());
  }

  static bool limits(const Extent& size) { return size.least > 0 || size.most != Extent().most; }

  void read_array() {
    if ((rules_.types & bit(Type::array)) == 0) return;
    const Value& items = node_["items"];
    ArrayRules array{.prefix = children(items.is_list() ? items : later("prefixItems")),
                     .rest = optional_child(items.is_list() ? node_["additionalItems"] : items),
                     .contains = optional_child(later("contains")),
                     .unevaluated = optional_child(later("unevaluatedItems")),
                     .size = extent(node_["minItems"], node_["maxItems"]),
                     .contained = extent(later("minContains"), later("maxContains"), {.least = 1}),
                     .unique = node_["uniqueItems"].is_true()};
    if (!array.prefix.empty() || array.rest != nullptr || array.contains != nullptr || array.unevaluated != nullptr ||
        limits(array.size) || array.unique) {
      rules_.array = std::make_unique<ArrayRules>(std::move(array));
    }
  }

  void read_dependencies(const Value& dependencies, ObjectRules& object) const {
    for (const auto& [name, needed] : dependencies.members()) {
      if (!needed.is_list()) object.dependent_parts.push_back({name.text(), child(needed)});
      for (const Value& other : needed.items()) object.dependent_names.emplace_back(name.text(), other.text());
    }
  }

  void read_object() {
    if ((rules_.types & bit(Type::object)) == 0) return;
    ObjectRules object{.additional = optional_child(node_["additionalProperties"]),
                       .names = optional_child(later("propertyNames")),
                       .unevaluated = optional_child(later("unevaluatedProperties")),
                       .size = extent(node_["minProperties"], node_["maxProperties"])};
    const auto properties = node_["properties"].members();
    object.properties.reserve(properties.size());
    for (const auto& [name, node] : properties) object.properties.push_back({name.text(), child(node)});
    object.by_name = object.properties;
    std::ranges::sort(object.by_name, comes_before, &NamedPart::name);
    for (const auto& [pattern, node] : node_["patternProperties"].members()) {
      object.patterns.emplace_back(std::make_unique<Pattern>(pattern.text()), child(node));
    }
    for (const Value& name : node_["required"].items()) {
      if (name.is_string()) object.required.push_back(name.text());
    }
    read_dependencies(node_["dependencies"], object);
    read_dependencies(later("dependentRequired"), object);
    read_dependencies(later("dependentSchemas"), object);
    if (!object.properties.empty() || !object.patterns.empty() || object.additional != nullptr ||
        object.names != nullptr || object.unevaluated != nullptr || !object.required.empty() ||
        !object.dependent_names.empty() || !object.dependent_parts.empty() || limits(object.size)) {
      rules_.object = std::make_unique<ObjectRules>(std::move(object));
    }
  }

  void read_dynamic_reference(std::string_view reference) {
    rules_.dynamic_reference = library_.resolve(reference, part_.resource);
    if (rules_.dynamic_reference == nullptr) return;
    const auto anchor = rules_.dynamic_reference->node["$dynamicAnchor"].text();
    if (reference.ends_with(std::string("#").append(anchor))) rules_.dynamic_anchor = anchor;
  }

  void read_applicators() {
    if (const Value& reference = later("$dynamicRef"); reference.is_string()) read_dynamic_reference(reference.text());
    rules_.all_of = children(node_["allOf"]);
    for (const bool exclusive : {true, false}) {
      auto branches = children(node_[exclusive ? "oneOf" : "anyOf"]);
      if (!branches.empty()) rules_.alternatives.push_back({std::move(branches), exclusive});
    }
    rules_.negated = optional_child(node_["not"]);
    rules_.condition = optional_child(later("if"));
    rules_.then = optional_child(later("then"));
    rules_.otherwise = optional_child(later("else"));
    if (library_.is_openapi()) {
      const Value& discriminator = node_["discriminator"];
      rules_.discriminator = (discriminator.is_string() ? discriminator : discriminator["propertyName"]).text();
    }
  }

  const Part& part_;
  const Library::State& library_;
  const Value& node_;
  Rules rules_;
};

}  // namespace

Type type_of(const Value& value) {
  switch (value.kind()) {
    case Value::Kind::null:
      break;
    case Value::Kind::boolean:
      return Type::boolean;
    case Value::Kind::number:
      return is_whole(value) ? Type::integer : Type::number;
    case Value::Kind::string:
      return Type::string;
    case Value::Kind::list:
      return Type::array;
    case Value::Kind::object:
      return Type::object;
  }
  return Type::null;
}

void Bound::tighten(const Bound& other, int side) {
  if (other.limit.is_null()) return;
  const int order = limit.is_null() ? 1 : compare_numbers(other.limit, limit) * side;
  if (order > 0 || (order == 0 && other.exclusive)) *this = other;
}

const Part* ObjectRules::property(std::string_view name) const {
  const auto found = std::ranges::lower_bound(by_name, name, comes_before, &NamedPart::name);
  return found != by_name.end() && found->name == name ? found->part : nullptr;
}

Rules read_rules(const Part& part) { return Reader(part).read(); }

}  // namespace sandlot::schema
