#include <algorithm>
#include <array>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "schema/parts.hpp"
#include "value/pointer.hpp"

namespace sandlot::schema {
namespace {

/// With its colon; 0 if there is none.
std::size_t scheme_length(std::string_view uri) {
  const auto end = uri.find_first_of(":/?");
  return end != std::string_view::npos && uri[end] == ':' ? end + 1 : 0;
}

std::string remove_dots(std::string_view path) {
  std::vector<std::string> kept;
  for (const auto segment : split(path, '/')) {
    if (segment != "." && segment != "..") kept.emplace_back(segment);
    if (segment == ".." && !kept.empty() && !kept.back().empty()) kept.pop_back();
  }
  return join(kept, "/");
}

/// As RFC 3986 resolves a reference. Neither has a fragment.
std::string resolve_uri(std::string_view base, std::string_view reference) {
  if (scheme_length(reference) > 0) return std::string(reference);
  const auto scheme = scheme_length(base);
  if (reference.starts_with("//")) return std::string(base.substr(0, scheme)).append(reference);
  base = base.substr(0, base.find('?'));
  const bool has_host = base.substr(scheme).starts_with("//");
  const auto path_start = has_host ? std::min(base.find('/', scheme + 2), base.size()) : scheme;
  std::string path;
  if (!reference.starts_with('/')) {
    path = base.substr(path_start);
    path.erase(path.rfind('/') + 1);
    if (has_host && path.empty()) path = "/";
  }
  return std::string(base.substr(0, path_start)) + remove_dots(path.append(reference));
}

bool holds_data(std::string_view keyword) {
  static constexpr std::array<std::string_view, 5> keywords{"enum", "const", "default", "example", "examples"};
  return std::ranges::find(keywords, keyword) != keywords.end();
}

/// Whether the keys below this one are names, and so never keywords.
bool holds_names(std::string_view keyword) {
  static constexpr std::array<std::string_view, 8> keywords{"properties",  "patternProperties", "$defs",
                                                            "definitions", "dependentSchemas",  "dependencies",
                                                            "schemas",     "responses"};
  return std::ranges::find(keywords, keyword) != keywords.end();
}

}  // namespace

std::string name_in_reference(std::string_view reference) {
  return unescape_pointer_key(percent_decode(reference.substr(reference.find_last_of("/#") + 1)));
}

std::string_view Library::State::identifier(const Value& node) const {
  if (is_modern()) return node["$id"].text();
  return dialect == Dialect::draft4 && !node["$ref"].is_string() ? node["id"].text() : std::string_view();
}

const Resource* Library::State::resource_of(const Value& node, const Resource* outer) const {
  auto id = identifier(node);
  id = id.substr(0, id.find('#'));
  if (id.empty()) return outer;
  if (node.shares(root.root)) return &root;
  const std::scoped_lock lock(mutex_);
  return &resources_.try_emplace(node.members().data(), Resource{resolve_uri(outer->uri, id), node}).first->second;
}

void Library::State::add_to_index(Index& index, const Value& node, const Resource* outer) const {
  for (const Value& item : node.items()) add_to_index(index, item, outer);
  if (!node.is_object()) return;
  const Resource* resource = resource_of(node, outer);
  if (resource != outer) index.resources.emplace(resource->uri, resource);
  const auto add_anchor = [&](std::string_view name) {
    if (!name.empty()) index.anchors.emplace(std::pair(resource, std::string(name)), part(node, outer));
  };
  if (const auto id = identifier(node); id.find('#') != std::string_view::npos) add_anchor(id.substr(id.find('#') + 1));
  add_anchor(node["$anchor"].text());
  if (const auto name = node["$dynamicAnchor"].text(); !name.empty()) {
    add_anchor(name);
    index.dynamic_anchors[resource].emplace(name, part(node, outer));
  }
  for (const auto& [key, value] : node.members()) {
    if (holds_names(key.text())) {
      for (const Member& named : value.members()) add_to_index(index, named.value, resource);
    } else if (!holds_data(key.text())) {
      add_to_index(index, value, resource);
    }
  }
}

const Index& Library::State::index() const {
  return index_.get([this] {
    Index made;
    made.resources.emplace(root.uri, &root);
    add_to_index(made, root.root, &root);
    return made;
  });
}

const Part* Library::State::follow_pointer(std::string_view pointer, const Resource* start) const {
  const Value* node = &start->root;
  while (!pointer.empty()) {
    const auto end = std::min(pointer.find('/', 1), pointer.size());
    start = resource_of(*node, start);
    node = child_at(*node, unescape_pointer_key(pointer.substr(1, end - 1)));
    if (node == nullptr) return nullptr;
    pointer.remove_prefix(end);
  }
  return part(*node, start);
}

const Part* Library::State::resolve(std::string_view reference, const Resource* from) const {
  const auto address = reference.substr(0, reference.find('#'));
  const std::string fragment = percent_decode(reference.substr(std::min(address.size() + 1, reference.size())));
  if (!address.empty()) {
    if (dialect == Dialect::openapi30) return nullptr;
    const auto found = index().resources.find(resolve_uri(from->uri, address));
    if (found == index().resources.end()) return nullptr;
    from = found->second;
  }
  if (!fragment.empty() && !fragment.starts_with('/')) {
    const auto found = index().anchors.find({from, fragment});
    return found != index().anchors.end() ? found->second : nullptr;
  }
  const Part* found = follow_pointer(fragment, from);
  // Descriptions write "#/components/…" below an `$id` too, and mean the document.
  if (found == nullptr && is_openapi() && address.empty()) return follow_pointer(fragment, &root);
  return found;
}

}  // namespace sandlot::schema
