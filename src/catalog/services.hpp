#pragma once

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "catalog/descriptions.hpp"
#include "services/openapi/openapi.hpp"

/// The `services` of a world file.
namespace sandlot {

struct ServiceDefinition {
  std::shared_ptr<const Service> service;
  Node section;                   ///< With any records inline
  SharedDescription description;  ///< Null for a built-in service
};

/// Where the paths in a world file lead. With neither, as for an upload, they lead nowhere.
struct Home {
  std::optional<std::filesystem::path> folder;
  bool is_starter = false;
};

/// Comes before the name of a starter, or of one of its files, in diagnostics.
inline constexpr std::string_view starter_prefix = "starter ";

/// The file of the starters that `path`, written in one of them, leads to. Throws InvalidInput.
openapi::RecordFile read_embedded(const Node& path);

/// Gathers the sections of a world and of those that it extends, so that each path is read from its own file's home.
class ServiceSections {
 public:
  /// Lays one file's `services` over those before it.
  void add(const Node& services, const Home& home);

  /// `services` is that key of the whole world. Throws InvalidInput.
  std::vector<ServiceDefinition> define(const Node& services, Descriptions& descriptions) const;

 private:
  struct Described {
    Node section;
    Node source;  ///< The last `openapi` or `spec_id`, which replaces any before it
    Home home;    ///< Of the source
  };

  std::map<std::string, Described> described_;
  bool reads_files_ = false;  ///< The last file that was added has a folder
};

/// For whatever serves a world outside a trial. Throws InvalidInput if one of these is `files`.
void refuse_workspace(const std::vector<ServiceDefinition>& services);

/// Refuses a name that a described service cannot have.
void check_service_name(const Node& name);

/// A name for the service that a description's file makes: "billing" for specs/billing.yaml.
std::string service_name_for(const std::filesystem::path& file);

/// A described service's section without the key that names its description.
Value section_settings(const ServiceDefinition& definition);

}  // namespace sandlot
