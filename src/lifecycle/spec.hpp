#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "lifecycle/causes.hpp"
#include "value/document.hpp"

/// A folder of specs, read whole before anything runs. Paths start with a root: "home/.config/tool".
namespace sandlot::lifecycle {

inline constexpr const char* shared_file_name = "_shared.yaml";

enum class Scope : std::uint8_t { user, project };
const std::vector<std::string>& scope_names();
const std::string& name_of(Scope scope);

/// The body of a stale section, unless a spec gives one.
inline constexpr const char* stale_line = "Stale text of an earlier version.";

/// A part of a text file. Its markers are globs of whole lines, without the white space around them.
struct Section {
  std::string start;
  std::string end;                 ///< Its last line; or else
  std::vector<std::string> until;  ///< it stops before one of these, or with the file
  std::string stale;               ///< An earlier version's, markers included
  std::string above;               ///< The user's text
  std::string below;
  bool any_order = false;  ///< Its lines may come back from a repair in another order
};

/// A part of a JSON file.
struct JsonEntries {
  std::vector<std::string> at;  ///< Keys, from the top
  std::string match;            ///< If set, a list is there, and the items whose JSON holds this are owned
  std::size_t count = 1;
  Value stale;      ///< An earlier version's entry, or null
  Value neighbour;  ///< The user's, beside them
};

/// Something that the tool owns.
struct Effect {
  enum class Kind : std::uint8_t { file, folder, section, json, backup, link };
  enum class Damage : std::uint8_t { edit, remove, none };

  Kind kind = Kind::file;
  std::string path;
  Node source;
  std::string payload;  ///< A path in the prepared tool
  std::vector<std::string> contains;
  std::vector<std::string> excludes;
  std::optional<unsigned> mode;
  bool kept = false;  ///< Uninstalling may leave it
  Damage damage = Damage::edit;
  Section section;
  JsonEntries json;
  std::string original;  ///< Of a backup
  std::string target;    ///< Of a link

  bool is_shared() const { return kind == Kind::section || kind == Kind::json; }
  /// Whether the two, which have one path, name the same part of it.
  bool is_same_part(const Effect& other) const {
    return section.start == other.section.start && json.at == other.json.at && json.match == other.json.match;
  }
};

const std::vector<std::string>& effect_kind_names();

struct KnownIssue {
  Node source;
  std::vector<Phase> phases;
  Cause cause = Cause::undeclared_change;
  std::string path;  ///< A glob
  std::string reason;
};

/// With their templates filled in. One that is empty does not exist.
struct Commands {
  std::string install;
  std::string uninstall;
  std::string generate;
  std::string purge;
};

/// One target in one scope, with one variant's options.
struct Installation {
  std::string target;
  Scope scope = Scope::user;
  std::string variant;
  std::string description;
  Node source;
  std::optional<std::string> unsupported;  ///< The reason
  std::vector<std::string> limitations;
  Commands commands;
  std::vector<Effect> effects;
  std::vector<std::string> legacy;
  std::vector<std::string> generated;
  std::map<std::string, std::string> user_files;
  std::vector<KnownIssue> known_issues;

  /// "claude/project", "claude/project/strict".
  std::string name() const;
};

/// What the shared file says.
struct Tool {
  enum class Network : std::uint8_t { never, prepare, always };

  Node source;
  std::vector<std::string> prepare;
  std::vector<std::string> setup;
  std::vector<std::string> path;
  std::map<std::string, std::string> env;
  std::vector<std::string> pass_env;
  Network network = Network::never;
  std::string image;
  Duration timeout = std::chrono::minutes(1);
  Duration prepare_timeout = std::chrono::minutes(15);
  std::vector<std::string> ignore;  ///< Globs of paths
  std::map<Scope, std::string> uninstall_all;
  std::string catalog;                          ///< Prints the tool's own targets
  std::map<std::string, std::string> untested;  ///< Those that have no spec, each with the reason
};

struct Specs {
  Tool tool;
  std::vector<std::string> targets;
  std::vector<Installation> installations;  ///< Each target's in both scopes, supported or not
};

/// Everything throws InvalidInput.
Specs load_specs(const std::filesystem::path& folder);
/// The shared file alone, which need not exist.
Tool load_tool(const std::filesystem::path& folder);
/// What the shared file gives a target that has no spec yet.
Commands commands_for(const Tool& tool, const Node& target, Scope scope);

}  // namespace sandlot::lifecycle
