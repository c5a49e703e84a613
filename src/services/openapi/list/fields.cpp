#include "services/openapi/list/fields.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/openapi/list/words.hpp"

namespace sandlot::openapi::list {
namespace {

constexpr std::string_view id_words = "id sid gid uid uuid guid key";

void collect(const Value& value, std::span<const std::string> path, std::vector<const Value*>& found) {
  if (value.is_list()) {
    for (const Value& item : value.items()) collect(item, path, found);
  } else if (path.empty()) {
    if (!value.is_null()) found.push_back(&value);
  } else if (const Value* member = value.find(path.front())) {
    collect(*member, path.subspan(1), found);
  }
}

void merge(Field& into, const std::optional<Field>& other) {
  if (!other) return;
  if (into.paths.empty()) into.schema = other->schema;
  for (const Path& path : other->paths) {
    if (std::ranges::find(into.paths, path) == into.paths.end()) into.paths.push_back(path);
  }
}

/// The property of the field's objects that the words name, however deep.
std::optional<Field> inside(const Field& outer, std::span<const std::string> words) {
  const schema::Outline& outline = outer.schema.outline();
  for (const auto* property : properties_of(outline.type == schema::Type::array ? outline.items : outer.schema)) {
    const std::string name = squash(property->name);
    for (std::size_t count = 1; count <= words.size(); ++count) {
      const std::string head = squash(words.first(count));
      if (head != name && head != name + "s") continue;
      Field inner{outer.paths, property->schema};
      for (Path& path : inner.paths) path.push_back(property->name);
      if (count == words.size()) return inner;
      if (auto deeper = inside(inner, words.subspan(count))) return deeper;
    }
  }
  return std::nullopt;
}

std::string subject_of(std::string_view name) {
  Words words = words_of(name);
  std::erase_if(words, [](const std::string& word) {
    return is_listed(word,
                     "details detail bean compact response dto simple summary model resource object item full base");
  });
  return words.empty() ? "" : words.back();
}

}  // namespace

std::vector<const Value*> values_of(const Value& record, const Field& field) {
  std::vector<const Value*> found;
  for (const Path& path : field.paths) {
    collect(record, path, found);
    if (!found.empty()) break;
  }
  return found;
}

const schema::Outline& element_of(const schema::Schema& schema) {
  const schema::Outline& outline = schema.outline();
  return outline.type == schema::Type::array ? outline.items.outline() : outline;
}

std::vector<const schema::Property*> properties_of(const schema::Schema& schema) {
  std::vector<const schema::Property*> all;
  for (const auto& property : schema.outline().properties) all.push_back(&property);
  for (const schema::Schema& variant : schema.outline().variants) {
    for (const auto& property : variant.outline().properties) {
      if (std::ranges::find(all, property.name, &schema::Property::name) == all.end()) all.push_back(&property);
    }
  }
  return all;
}

Fields::Fields(const std::vector<expr::Field>& stored, const schema::Schema& item, std::string_view id_field)
    : subject_(subject_of(item.outline().name)) {
  const auto properties = properties_of(item);
  for (const auto* property : properties) add({property->name}, property->schema);
  for (const auto* container : properties) {
    if (!is_listed(container->name, "attributes relationships properties fields")) continue;
    for (const auto* property : properties_of(container->schema)) {
      add({property->name}, property->schema);
      add({container->name, property->name}, property->schema);
    }
  }
  for (const expr::Field& field : stored) {
    if (field.name != "all_text") add({field.name}, {});
  }
  if (id_field.empty()) return;
  add({std::string(id_field)}, {});
  by_name_.try_emplace("id", by_name_.at(squash(id_field)));
}

void Fields::add(const Path& path, const schema::Schema& schema) {
  merge(by_name_[squash(path.back())], Field{{path}, schema});
}

std::optional<Field> Fields::exactly(std::string_view squashed) const {
  const auto found = by_name_.find(squashed);
  return found != by_name_.end() && !squashed.empty() ? std::optional(found->second) : std::nullopt;
}

std::optional<Field> Fields::any_number(const std::string& squashed) const {
  if (auto field = exactly(squashed)) return field;
  for (const std::string& singular : singulars_of(squashed)) {
    if (auto field = exactly(singular)) return field;
  }
  auto plural = exactly(squashed + "s");
  if (!plural && squashed.ends_with('y')) plural = exactly(squashed.substr(0, squashed.size() - 1) + "ies");
  // `comments: 3` is a count, not the comments.
  return plural && plural->schema.outline().type != schema::Type::integer ? plural : std::nullopt;
}

void Fields::add_nested(std::span<const std::string> words, Field& found) const {
  for (std::size_t count = 1; count < words.size(); ++count) {
    const auto outer = any_number(squash(words.first(count)));
    if (!outer) continue;
    merge(found, inside(*outer, words.subspan(count)));
    const std::string rest = squash(words.subspan(count));
    if (is_listed(rest, id_words) || has_any(singulars_of(rest), id_words)) merge(found, outer);
  }
}

std::optional<Field> Fields::find(std::span<const std::string> words) const {
  if (words.empty()) return std::nullopt;
  const std::string name = squash(words);
  Field found;
  merge(found, any_number(name));
  add_nested(words, found);
  for (const char* suffix : {"id", "sid", "gid"}) merge(found, any_number(name + suffix));
  if (found.paths.empty()) merge(found, exactly("is" + name));
  if (!found.paths.empty()) return found;
  return words.front() == subject_ || is_listed(words.front(), "is by") ? find(words.subspan(1)) : std::nullopt;
}

std::optional<Field> Fields::find_time(std::span<const std::string> words) const {
  Words stem(words.begin(), words.end());
  std::erase_if(stem,
                [](const std::string& word) { return is_listed(word, "at on date time timestamp datetime last"); });
  const std::string name = squash(stem);
  if (name.empty()) return std::nullopt;
  std::vector<std::string_view> names{name};
  for (const std::string_view synonyms :
       {"created creation create inserted", "updated modified update edited changed"}) {
    if (is_listed(name, synonyms)) names = split(synonyms, ' ');
  }
  for (const std::string_view each : names) {
    for (const std::string_view form : {"*at", "*on", "*date", "*time", "date*", "time*", "*timestamp", "*datetime",
                                        "*ts", "last*", "last*at", "last*date", "last*time", "*"}) {
      if (auto field = exactly(replace_all(form, "*", each))) return field;
    }
  }
  return std::nullopt;
}

std::optional<Field> Fields::find_ordered(std::span<const std::string> words) const {
  auto field = find(words);
  const schema::Type type = field ? field->schema.outline().type : schema::Type::any;
  if (type != schema::Type::any && type != schema::Type::boolean && type != schema::Type::object) return field;
  auto time = find_time(words);
  return time ? time : field;
}

std::vector<std::string> Fields::names() const {
  std::vector<std::string> all;
  all.reserve(by_name_.size());
  for (const auto& [name, field] : by_name_) all.push_back(field.paths.front().front());
  return all;
}

}  // namespace sandlot::openapi::list
