#include <algorithm>

#include "base/text.hpp"
#include "schema/parts.hpp"
#include "value/pointer.hpp"

namespace sandlot::schema {
namespace {

const Value& named_schemas(const Library::State& library) {
  const Value& components = library.root.root["components"]["schemas"];
  return components.is_object() ? components : library.root.root["definitions"];
}

/// A reference to one of the named schemas, by which its outline knows its name. Null if there is no such schema.
const Part* named_part(const Library::State& library, std::string_view name) {
  if (named_schemas(library).find(name) == nullptr) return nullptr;
  std::string reference =
      library.root.root["components"]["schemas"].is_object() ? "#/components/schemas/" : "#/definitions/";
  reference += replace_all(escape_pointer_key(name), "%", "%25");
  return library.part(Value::object({{"$ref", reference}}), &library.root);
}

/// A mapping's value is a schema's name, or a reference.
const Part* mapped_part(const Part& parent, std::string_view to) {
  const Library::State& library = *parent.library;
  if (to.empty()) return nullptr;
  if (const Part* named = named_part(library, to)) return named;
  if (library.resolve(to, parent.resource) != nullptr)
    return library.part(Value::object({{"$ref", to}}), parent.resource);
  // A reference to another file, which has since been moved into this one.
  std::string name = name_in_reference(to);
  if (to.find('#') == std::string_view::npos) name = name.substr(0, name.rfind('.'));
  return named_part(library, name);
}

Family::Member& member_for(Family& family, const Part* part) {
  for (Family::Member& member : family.members) {
    if (member.part->target() == part->target()) return member;
  }
  return family.members.emplace_back(Family::Member{.part = part});
}

void add_by_name(Family& family, const Part* part, std::string_view name) {
  Family::Member& member = member_for(family, part);
  const Value& node = part->target()->node;
  for (const Value& tag : {node["x-discriminator-value"], node["x-ms-discriminator-value"], Value(name)}) {
    if (member.tags.empty() && !tag.text().empty()) member.tags.push_back(tag);
  }
}

void add_children(Family& family, const Part& parent) {
  const Library::State& library = *parent.library;
  for (const auto& [name, node] : named_schemas(library).members()) {
    const bool extends = node["allOf"].is_list() || (library.is_modern() && node["$ref"].is_string());
    if (!extends && !node.shares(parent.node)) continue;
    const auto ancestors = gather(library.part(node, &library.root));
    if (std::ranges::find(ancestors, &parent) == ancestors.end()) continue;
    add_by_name(family, named_part(library, name.text()), name.text());
  }
}

/// Takes away the tags that the member's own schema refuses, so that a guess from its name cannot overrule an `enum`.
void pin(Family::Member& member, const Part& parent) {
  const auto property = parent.rules().discriminator;
  std::vector<Value> allowed = member.tags;
  auto parts = gather(member.part);
  gather(&parent, parts);
  for (const Part* part : parts) {
    const Part* described = part->rules().object ? part->rules().object->property(property) : nullptr;
    std::erase_if(allowed, [&](const Value& tag) { return !fits(Schema(described), tag); });
  }
  if (!member.mapped) member.tags = allowed;
  if (allowed.empty()) return;
  const Value tag = Value::object({{"enum", Value::list(std::move(allowed))}});
  const Value node =
      Value::object({{"properties", Value::object({{property, tag}})}, {"required", Value::list({property})}});
  member.pin = parent.library->part(node, parent.resource);
}

Family read_family(const Part& parent) {
  Family family;
  const Rules& rules = parent.rules();
  const Value& discriminator = parent.node["discriminator"];
  const auto branches = rules.alternatives.empty() ? std::vector<const Part*>() : rules.alternatives.front().branches;
  for (const Part* branch : branches) member_for(family, branch);
  for (const auto& [tag, to] : discriminator["mapping"].members()) {
    const Part* part = mapped_part(parent, to.text());
    if (part == nullptr) continue;
    Family::Member& member = member_for(family, part);
    member.tags.push_back(tag);
    member.mapped = true;
  }
  for (const Part* branch : branches) add_by_name(family, branch, name_in_reference(branch->node["$ref"].text()));
  if (branches.empty()) add_children(family, parent);
  for (Family::Member& member : family.members) pin(member, parent);
  family.fallback = mapped_part(parent, discriminator["defaultMapping"].text());
  return family;
}

}  // namespace

const Family& Schema::Parts::family() const {
  return lazy_family.get([this] { return read_family(*this); });
}

}  // namespace sandlot::schema
