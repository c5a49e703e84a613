#include "catalog/services.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "catalog/registry.hpp"
#include "catalog/starters.hpp"
#include "services/files/files.hpp"
#include "services/openapi/openapi.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view name_characters = "abcdefghijklmnopqrstuvwxyz0123456789_";
constexpr std::size_t max_name_length = 64;

bool is_identifier(std::string_view name) {
  return !name.empty() && name.size() <= max_name_length && name.front() >= 'a' && name.front() <= 'z' &&
         name.find_first_not_of(name_characters) == std::string_view::npos;
}

/// CEL cannot select a field with one of these names, SANDLOT_ variables are settings, and /mcp is taken.
bool is_reserved(std::string_view name) {
  static constexpr auto words = std::to_array<std::string_view>({"true", "false", "null", "in", "sandlot", "mcp"});
  return std::ranges::find(words, name) != words.end() || name.starts_with("sandlot_");
}

/// The section's `openapi` or `spec_id`; absent if it has neither.
Node source_in(const Node& section) {
  if (!section.value().is_object()) return {};
  const bool has_document = !section.value()["openapi"].is_null();
  const bool has_id = !section.value()["spec_id"].is_null();
  if (has_document && has_id) section["spec_id"].key().fail("give `openapi` or `spec_id`, not both");
  if (!has_document && !has_id) return {};
  return section[has_document ? "openapi" : "spec_id"];
}

[[noreturn]] void refuse_unknown(const Node& section) {
  const Node name = section.key();
  const std::vector<std::string> builtins = builtin_service_names();
  const std::string message = fmt::format("unknown service \"{}\"", abbreviate(name.text(), 60));
  if (nearest(name.text(), builtins)) name.fail(message, suggest(name.text(), builtins));

  const std::vector<std::string> sources{"openapi", "spec_id"};
  for (const Member& member : section.value().members()) {
    const std::string_view key = member.key.text();
    const auto meant = nearest(key, sources);
    if (meant && *meant != key) section[key].key().fail(fmt::format("unknown key \"{}\"", key), suggest(key, sources));
  }
  name.fail(message, fmt::format("a service of your own needs `openapi: FILE` or `spec_id: ID`; built in: {}",
                                 join(builtins, ", ")));
}

SharedDescription load_path(const Node& source, const Home& home, Descriptions& descriptions) {
  const std::string path = source.text();
  if (path.starts_with("http://") || path.starts_with("https://"))
    source.fail("Sandlot fetches no description", "download it, and give the file's path");
  if (home.is_starter) {
    auto [name, bytes] = read_embedded(source);
    return descriptions.from_text(std::move(bytes), name);
  }
  if (!home.folder) {
    source.fail("a world that is sent to a server cannot name a file",
                "put the description itself here, use `spec_id`, or send the world with `sandlot world new FILE`");
  }
  const fs::path file = (*home.folder / path).lexically_normal();
  if (std::error_code error; !fs::exists(file, error) || fs::is_directory(file, error))
    source.fail(fmt::format("there is no file {}", file.string()), "a path is relative to the file that names it");
  return descriptions.from_file(file);
}

SharedDescription load_source(const Node& source, const Home& home, Descriptions& descriptions) {
  if (source.key().text() == "spec_id") return descriptions.registered(source);
  if (source.value().is_string()) return load_path(source, home, descriptions);
  if (!source.value().is_object()) source.fail("`openapi` takes the path of a description, or the description itself");
  const fs::path file = fs::path(source.location().file).filename();
  return descriptions.from_document(source, home.folder ? std::optional(*home.folder / file) : std::nullopt);
}

/// Both keys may have survived, one from each file.
Node without_other_source(const Node& section, const Node& source) {
  const std::string_view other = source.key().text() == "openapi" ? "spec_id" : "openapi";
  if (!section[other]) return section;
  return overlay(section, Node(Value::object({{other, nullptr}}), section.location().file));
}

}  // namespace

openapi::RecordFile read_embedded(const Node& path) {
  const fs::path folder = fs::path(path.location().file.substr(starter_prefix.size())).parent_path();
  const std::string name = (folder / path.text()).lexically_normal().string();
  const auto found = std::ranges::find(starter_files(), name, &EmbeddedFile::path);
  if (found == starter_files().end()) path.fail(fmt::format("the starters have no file {}", name));
  return {std::string(starter_prefix) + name, std::string(found->contents)};
}

void ServiceSections::add(const Node& services, const Home& home) {
  reads_files_ = home.folder.has_value();
  for (const Node& section : services.members()) {
    const std::string name = section.key().text();
    const Node source = source_in(section);
    if (source) check_service_name(section.key());
    if (section.value().is_null()) described_.erase(name);
    if (!source && !described_.contains(name)) continue;

    Described& described = described_[name];
    const Node inlined = home.is_starter ? openapi::inline_records(section, std::function(read_embedded))
                                         : openapi::inline_records(section, home.folder.has_value());
    described.section = described.section ? overlay(described.section, inlined) : inlined;
    if (source) described = {without_other_source(described.section, source), source, home};
  }
}

std::vector<ServiceDefinition> ServiceSections::define(const Node& services, Descriptions& descriptions) const {
  std::vector<ServiceDefinition> definitions;
  for (const Node& section : services.members()) {
    const std::string name = section.key().text();
    if (auto builtin = find_builtin_service(name)) {
      definitions.push_back({std::move(builtin),
                             name == files::service_name ? files::inline_folder(section, reads_files_) : section,
                             nullptr});
      continue;
    }
    const auto found = described_.find(name);
    if (found == described_.end() || !source_in(found->second.section)) refuse_unknown(section);
    const Described& described = found->second;
    const SharedDescription description = load_source(described.source, described.home, descriptions);
    definitions.push_back({descriptions.service(name, description, described.section), described.section, description});
  }
  if (definitions.empty())
    services.fail("a world needs at least one service", "add `extends: acme`, or `services: {slack: {}}`");
  return definitions;
}

void refuse_workspace(const std::vector<ServiceDefinition>& services) {
  for (const ServiceDefinition& each : services) {
    if (each.service->name == files::service_name) {
      each.section.fail("`files` works only under `sandlot run`, which gives each trial its own workspace",
                        "to serve the rest, extend this world with `services: {files: null}`");
    }
  }
}

void check_service_name(const Node& name) {
  const std::string text = name.text();
  const std::string message = fmt::format("\"{}\" cannot be the name of a described service", abbreviate(text, 70));
  if (find_builtin_service(text)) name.fail(message, "a built-in service has that name; choose another");
  if (is_reserved(text)) name.fail(message, "that name is reserved; choose another");
  if (!is_identifier(text)) {
    name.fail(message, fmt::format("checks and variables use it, so start with a lower-case letter and go on with "
                                   "those, digits and \"_\", up to {} in all",
                                   max_name_length));
  }
}

std::string service_name_for(const fs::path& file) {
  static constexpr auto generic = std::to_array<std::string_view>({"openapi", "swagger", "spec"});
  const std::string stem = to_lower(file.filename().string());
  std::string name = stem.substr(0, stem.find('.'));
  std::ranges::replace_if(
      name, [](char character) { return name_characters.find(character) == std::string_view::npos; }, '_');
  if (find_builtin_service(name)) return name + "_api";
  return is_identifier(name) && !is_reserved(name) && std::ranges::find(generic, name) == generic.end() ? name : "api";
}

Value section_settings(const ServiceDefinition& definition) {
  return definition.section.value().without("openapi").without("spec_id");
}

}  // namespace sandlot
