#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>
#include <vector>

#include "catalog/definition.hpp"

namespace sandlot::server {

/// Where a running server can be reached.
struct Contact {
  std::string url;
  std::string token;  ///< The admin key
};

/// What a named world is made from.
struct Recipe {
  WorldDefinition definition;
  std::int64_t seed = 1;
};

/// Reads a name that is safe as a file's name, in a URL and in a token. Throws InvalidInput.
std::string parse_world_name(const Node& node);

/// A named world's id: its name in the default project, and "PROJECT.NAME" in any other, so that no two share one.
std::string named_world_id(std::string_view project, std::string_view name);
std::string_view project_of_named_world(std::string_view id);
bool is_named_world(std::string_view id);

/// What a server keeps on disk. Several servers may use one folder at once. Failures to write throw SystemFailure, and
/// damaged files InvalidInput.
class DataFolder {
 public:
  explicit DataFolder(std::filesystem::path folder) : folder_(std::move(folder)) {}

  const std::filesystem::path& path() const { return folder_; }

  /// Made on first use. That does not wait for the disk; `flush_token_secret` does.
  std::string token_secret() const;
  void flush_token_secret() const;

  /// The server that started last, if it has not stopped in good order.
  std::optional<Contact> find_server() const;
  void record_server(const Contact& contact) const;
  /// Leaves the record of any other server alone.
  void forget_server(const Contact& contact) const;

  /// A `name` here is a named world's id.
  std::filesystem::path world_file(std::string_view name) const;
  std::vector<std::string> world_names() const;
  Recipe read_world(std::string_view name, const std::function<WorldDefinition(const Node&)>& load) const;
  /// False, and nothing is written, if there is a file of that name.
  [[nodiscard]] bool keep_world(std::string_view name, const Recipe& recipe) const;

  void remove_world(std::string_view name) const;

 private:
  std::filesystem::path folder_;
};

}  // namespace sandlot::server
