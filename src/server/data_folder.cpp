#include "server/data_folder.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <limits>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "history/database.hpp"
#include "server/site.hpp"
#include "value/json.hpp"

namespace sandlot::server {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view secret_file = "token-secret.json";
constexpr std::string_view server_file = "server.json";
constexpr std::string_view worlds_folder = "worlds";
constexpr std::size_t secret_bytes = 32;
constexpr std::size_t max_name_length = 64;

bool is_world_name(std::string_view name) {
  return !name.empty() && name.size() <= max_name_length && name.front() != '-' && !name.starts_with(world_id_prefix) &&
         name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-_") == std::string_view::npos;
}

bool is_there(const fs::path& path) {
  std::error_code error;
  return fs::exists(fs::symlink_status(path, error));
}

void flush(const fs::path& path) {
  const int descriptor = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  if (descriptor < 0) return;
  ::fsync(descriptor);
  ::close(descriptor);
}

std::string versioned(const Value& content) { return to_pretty_json(Value::object({{"version", 1}}).with(content)); }

Node read_versioned(const fs::path& path) {
  Node document = load_document(path);
  require_version_1(document);
  return document;
}

/// Makes a whole file appear, unless there is one. Of two processes that try at once, one wins.
bool create_once(const fs::path& path, std::string_view contents) {
  const fs::path draft = path.parent_path() / fmt::format(".draft-{}", to_hex(random_bytes(8)));
  write_file(draft, contents, Readers::owner);
  std::error_code error;
  fs::create_hard_link(draft, path, error);
  const bool taken = error && is_there(path);
  if (error && !taken) fs::rename(draft, path, error);  // Some file systems have no links.
  std::error_code ignored;
  fs::remove(draft, ignored);
  if (error && !taken) throw SystemFailure(fmt::format("cannot write {}: {}", path.string(), error.message()));
  return !taken;
}

}  // namespace

std::string parse_world_name(const Node& node) {
  std::string name = node.text();
  if (is_attached(name))
    node.fail(fmt::format("names that start with \"{}\" are kept for mirrors", attached_id_prefix));
  if (!is_world_name(name)) {
    node.fail(fmt::format("\"{}\" cannot be a world's name", abbreviate(name, max_name_length + 1)),
              fmt::format(R"(use up to {} lower-case letters, digits, "-" and "_", not starting with "-" or "{}")",
                          max_name_length, world_id_prefix));
  }
  return name;
}

std::string named_world_id(std::string_view project, std::string_view name) {
  return project == default_project ? std::string(name) : fmt::format("{}.{}", project, name);
}

std::string_view project_of_named_world(std::string_view id) {
  const std::size_t dot = id.find('.');
  return dot == std::string_view::npos ? default_project : id.substr(0, dot);
}

bool is_named_world(std::string_view id) {
  const std::size_t dot = id.find('.');
  return (dot == std::string_view::npos || is_world_name(id.substr(0, dot))) && is_world_name(id.substr(dot + 1));
}

std::string DataFolder::token_secret() const {
  const fs::path path = folder_ / secret_file;
  if (!is_there(path)) create_once(path, versioned(Value::object({{"secret", to_hex(random_bytes(secret_bytes))}})));
  try {
    const Node secret = read_versioned(path).require("secret");
    if (secret.text().empty()) secret.fail("the secret is empty");
    return secret.text();
  } catch (const InvalidInput& damage) {
    // The diagnostic itself would show a line of the file.
    throw InvalidInput(fmt::format("cannot use {}: {}", path.string(), damage.diagnostics().front().message),
                       "set SANDLOT_TOKEN_SECRET, or delete the file, which ends all tokens issued so far");
  }
}

void DataFolder::flush_token_secret() const {
  flush(folder_ / secret_file);
  flush(folder_);
}

std::optional<Contact> DataFolder::find_server() const {
  if (!is_there(folder_ / server_file)) return {};
  const Node record = read_versioned(folder_ / server_file);
  return Contact{record.require("url").text(), record.require("token").text()};
}

void DataFolder::record_server(const Contact& contact) const {
  // Replacing a file waits for the disk, and this one means nothing after a crash.
  std::error_code ignored;
  fs::remove(folder_ / server_file, ignored);
  write_file(folder_ / server_file, versioned(Value::object({{"url", contact.url}, {"token", contact.token}})),
             Readers::owner);
}

void DataFolder::forget_server(const Contact& contact) const {
  const auto text = read_file(folder_ / server_file, max_document_bytes);
  if (!text) return;
  std::error_code ignored;
  if (const auto record = parse_json(*text); record && (*record)["url"] == contact.url) {
    fs::remove(folder_ / server_file, ignored);
  }
}

fs::path DataFolder::world_file(std::string_view name) const {
  return folder_ / worlds_folder / std::string(name).append(".json");
}

std::vector<std::string> DataFolder::world_names() const {
  std::vector<std::string> names;
  std::error_code error;
  for (const fs::directory_entry& file : fs::directory_iterator(folder_ / worlds_folder, error)) {
    std::string name = file.path().stem().string();
    if (file.path().extension() == ".json" && is_named_world(name)) names.push_back(std::move(name));
  }
  if (error && is_there(folder_ / worlds_folder)) {
    throw SystemFailure(fmt::format("cannot read {}: {}", (folder_ / worlds_folder).string(), error.message()));
  }
  std::ranges::sort(names);
  return names;
}

Recipe DataFolder::read_world(std::string_view name, const std::function<WorldDefinition(const Node&)>& load) const {
  const Node file = read_versioned(world_file(name));
  file.allow_keys({"version", "seed", "world"});
  return {load(file.require("world")), file.require("seed").integer(0, std::numeric_limits<std::int64_t>::max())};
}

bool DataFolder::keep_world(std::string_view name, const Recipe& recipe) const {
  const fs::path path = world_file(name);
  // Compact, so that whatever fits in a request also fits in what `load_document` reads.
  const Value file = Value::object({{"version", 1}, {"seed", recipe.seed}, {"world", flatten(recipe.definition)}});
  if (!create_once(path, to_json(file) + "\n")) return false;
  flush(path);
  flush(path.parent_path());
  return true;
}

void DataFolder::remove_world(std::string_view name) const {
  if (!is_named_world(name)) return;
  std::error_code error;
  fs::remove(world_file(name), error);
  if (error) throw SystemFailure(fmt::format("cannot remove {}: {}", world_file(name).string(), error.message()));
}

}  // namespace sandlot::server
