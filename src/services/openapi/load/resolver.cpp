#include "services/openapi/load/resolver.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "services/openapi/load/pointer.hpp"
#include "value/pointer.hpp"

namespace sandlot::openapi::load {
namespace {

/// How often one pointer may pass through references that do so themselves.
constexpr int max_detours = 3;

bool is_absolute(std::string_view address) {
  const auto mark = address.find_first_of(":/");
  return address.starts_with("//") || (mark != std::string_view::npos && address[mark] == ':');
}

std::string_view folder_of(std::string_view address) { return address.substr(0, address.rfind('/') + 1); }

std::string stem_of(std::string_view address) { return std::filesystem::path(address).stem().string(); }

/// The address as the `$id` around it, if any, makes it.
std::string identifier_of(std::string_view address, const Scope& scope) {
  if (scope.resource == nullptr || is_absolute(address)) return std::string(address);
  const std::string_view base = (*scope.resource)["$id"].text();
  if (!address.starts_with('/'))
    return std::string(folder_of(base)).append(address.substr(address.starts_with("./") ? 2 : 0));
  const auto host = base.find("//");
  return std::string(base.substr(0, host == std::string_view::npos ? 0 : base.find('/', host + 2))).append(address);
}

}  // namespace

Scope Resolver::enter(const Value& schema, Scope scope) {
  if (const auto id = schema["$id"].text(); !id.empty() && !id.starts_with('#') && scope.resource != &schema) {
    const std::string identifier = identifier_of(id.substr(0, id.find('#')), scope);
    scope.resource = &schema;
    identified_.try_emplace(identifier, scope);
  }
  for (const std::string_view keyword : {"$anchor", "$dynamicAnchor"}) {
    if (const Value* anchor = schema.find(keyword)) {
      anchors_.try_emplace({scope.resource != nullptr ? scope.resource : &scope.file->value(), anchor->string()},
                           &schema);
    }
  }
  return scope;
}

Result<Target> Resolver::resolve(std::string_view reference, const Scope& from, int depth) {
  const auto mark = std::min(reference.find('#'), reference.size());
  const std::string_view fragment = reference.substr(std::min(mark + 1, reference.size()));
  if (mark > 0) {
    auto document = find_document(reference.substr(0, mark), from);
    return document ? find_fragment(std::move(*document), fragment, depth) : document;
  }
  if (from.resource != nullptr) {
    auto found = find_fragment({from.resource, from, {}, Target::Route::identifier}, fragment, depth);
    if (found) return found;
  }
  const File& root = sources_.root();
  const auto route = from.resource == nullptr ? Target::Route::plain : Target::Route::other;
  auto found = find_fragment({&from.file->value(), {from.file}, stem_of(from.file->path.value_or("").native()), route},
                             fragment, depth);
  if (found || from.file == &root) return found;
  // Files that were cut out of one description often still point into it.
  auto in_root = find_fragment({&root.value(), {&root}, {}, Target::Route::other}, fragment, depth);
  return in_root ? in_root : found;
}

Result<Target> Resolver::follow(Target start, int depth) {
  for (int hops = 0; reference_in(*start.value) != nullptr; ++hops) {
    if (hops == max_hops) return Error{std::string(endless_references)};
    auto next = resolve(reference_in(*start.value)->text(), start.scope, depth);
    if (!next) return next;
    start = std::move(*next);
  }
  return start;
}

Result<Target> Resolver::find_document(std::string_view address, const Scope& from) {
  if (const auto known = identified_.find(identifier_of(address, from)); known != identified_.end()) {
    return Target{known->second.resource, known->second, stem_of(address), Target::Route::identifier};
  }
  const File& root = sources_.root();
  const File* base = from.file;
  if (const auto self = root.value()["$self"].text(); !self.empty()) {
    const std::string_view folder = folder_of(self);
    if (!folder.empty() && address.starts_with(folder)) {
      address.remove_prefix(folder.size());
      base = &root;
    }
    if (base == &root && address == self.substr(folder.size())) {
      return Target{&root.value(), {&root}, {}, Target::Route::other};
    }
  }
  if (is_absolute(address))
    return Error{"Sandlot fetches nothing; save it beside the description and refer to that file"};
  const std::string path = percent_decode(address);
  const auto file = sources_.open(*base, path);
  if (!file) return file.error();
  return Target{&(*file)->value(), {*file}, stem_of(path), Target::Route::other};
}

Result<Target> Resolver::find_fragment(Target document, std::string_view fragment, int depth) {
  Target at = std::move(document);
  if (!fragment.empty() && !fragment.starts_with('/')) {
    if (at.value->find("$anchor") != nullptr || at.scope.resource == nullptr) enter(*at.value, at.scope);
    if (const auto anchor = anchors_.find({at.value, std::string(fragment)}); anchor != anchors_.end()) {
      const bool is_direct = at.route != Target::Route::other;
      return Target{anchor->second, at.scope, std::string(fragment), is_direct ? Target::Route::identifier : at.route};
    }
    at.route = Target::Route::other;  // "#components/schemas/Pet" lacks its first slash.
  }
  for (const std::string& key : pointer_keys(fragment)) {
    const Value* child = child_at(*at.value, key);
    if (child == nullptr && depth < max_detours && reference_in(*at.value) != nullptr) {
      auto detour = follow(at, depth + 1);
      if (!detour) return detour;
      at = std::move(*detour);
      at.route = Target::Route::other;
      child = child_at(*at.value, key);
    }
    if (child == nullptr) return Error{fmt::format("there is no {} there", in_quotes(key))};
    if (at.scope.resource == nullptr && (*at.value)["$id"].is_string()) at.scope.resource = at.value;
    at.name = at.value->is_list() ? fmt::format("{}_{}", at.name, key) : key;
    at.value = child;
  }
  if (at.value->is_null()) return Error{"it is empty"};
  return at;
}

}  // namespace sandlot::openapi::load
