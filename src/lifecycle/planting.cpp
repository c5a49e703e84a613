#include "lifecycle/planting.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "lifecycle/shared_files.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

using Kind = Effect::Kind;
using Damage = Effect::Damage;

/// Neither what a new file gets nor what a temporary one does, so a rewrite that loses the mode shows.
constexpr unsigned users_mode = 0640;
constexpr const char* neighbour_name = "users-own.txt";

class Planter {
 public:
  explicit Planter(Snapshot existing) : existing_(std::move(existing)) {}

  void add_user_files(const Installation& installation) {
    for (const auto& [path, text] : installation.user_files)
      files_[path] = FileState::file(text, text.starts_with("#!") ? 0750 : users_mode);
  }

  void add_effect(const Effect& effect) {
    if (effect.kind == Kind::section) add_section(effect);
    if (effect.kind == Kind::json) add_entries(effect);
    if (effect.kind == Kind::folder) owned_folders_.push_back(effect.path);
    add_way_to(effect.path);
  }

  void add_way_to(const std::string& path) {
    for (auto slash = path.find('/'); slash != std::string::npos; slash = path.find('/', slash + 1))
      folders_.insert(path.substr(0, slash));
  }

  Ground plant(const Machine& machine) && {
    for (const std::string& folder : folders_) {
      if (std::ranges::none_of(owned_folders_,
                               [&](const std::string& owned) { return process::is_within(folder, owned); }))
        files_.emplace(folder + "/" + neighbour_name,
                       FileState::file("The user's file in " + folder + "\n", users_mode));
    }
    for (const auto& [path, state] : files_) {
      machine.write(path, state);
      ground_.planted.insert(path);
    }
    return std::move(ground_);
  }

 private:
  /// It starts as the set-up or `user_files` left it.
  FileState& shared_file(const std::string& path) {
    const FileState* found = file_at(existing_, path);
    return files_.emplace(path, found != nullptr ? *found : FileState::file("", users_mode)).first->second;
  }

  void add_section(const Effect& effect) {
    const Section& section = effect.section;
    if (!sections_.emplace(effect.path, section.start).second) return;
    FileState& file = shared_file(effect.path);
    std::vector<std::string>& passages = ground_.passages[effect.path];
    std::string text(without_outer_newlines(file.bytes));
    if (passages.empty() && !text.empty()) passages.push_back(text);
    passages.insert(passages.end(), {section.above, section.below});
    text += fmt::format("{}{}\n{}\n{}\n", text.empty() ? "" : "\n", section.above, section.stale, section.below);
    file = FileState::file(std::move(text), file.mode);
  }

  void add_entries(const Effect& effect) {
    FileState& file = shared_file(effect.path);
    const auto parsed =
        parse_json(file.bytes.empty() ? R"({"usersOwn": {"keep": [1, 2.5, "caf\u00e9", null]}})" : file.bytes);
    if (!parsed)
      throw SystemFailure(fmt::format("{} is not JSON to begin with: {}", effect.path, parsed.error().message));
    Value document = with_neighbour(*parsed, effect.json);
    if (!effect.json.stale.is_null()) document = with_entry(document, effect.json, effect.json.stale);
    file = FileState::file(to_pretty_json(document), file.mode);
  }

  Snapshot existing_;
  Snapshot files_;
  std::set<std::string> folders_{"home", "xdg/config", "project", "cwd", "tmp"};
  std::vector<std::string> owned_folders_;
  std::set<std::pair<std::string, std::string>> sections_;
  Ground ground_;
};

FileState edited(const FileState& file) { return FileState::file(file.bytes + "\n# Damaged\n", file.mode); }

/// The first of its files goes, and the last is edited.
bool damage_folder(const Machine& machine, const Effect& effect, const Ground& ground, const Snapshot& now) {
  std::vector<std::string> files;
  for (const auto& [path, state] : now) {
    if (process::is_within(path, effect.path) && state.kind == FileState::Kind::file && !ground.users.contains(path))
      files.push_back(path);
  }
  for (const std::string& path : files) {
    if (effect.damage == Damage::remove || (path == files.front() && files.size() > 1)) {
      machine.remove(path);
    } else if (path == files.back()) {
      machine.write(path, edited(now.at(path)));
    }
  }
  return !files.empty();
}

FileState damaged_part(const FileState& file, const Effect& effect) {
  const bool edits = effect.damage == Damage::edit;
  if (effect.kind == Kind::section)
    return FileState::file(replace_sections(file.bytes, effect.section, edits ? effect.section.stale + "\n" : ""),
                           file.mode);
  const auto parsed = parse_json(file.bytes);
  if (!parsed) return file;
  Value document = without_entries(*parsed, effect.json);
  if (edits && !effect.json.stale.is_null()) document = with_entry(document, effect.json, effect.json.stale);
  return FileState::file(to_pretty_json(document), file.mode);
}

}  // namespace

const FileState* file_at(const Snapshot& snapshot, const std::string& path) {
  const FileState* state = process::state_at(snapshot, path);
  return state != nullptr && state->kind == FileState::Kind::file && state->is_whole() ? state : nullptr;
}

Ground plant(Machine& machine, const std::vector<const Installation*>& installations) {
  Planter planter(machine.snapshot("setup"));
  std::vector<std::string> legacy;
  for (const Installation* each : installations) planter.add_user_files(*each);
  for (const Installation* each : installations) {
    for (const Effect& effect : each->effects) planter.add_effect(effect);
    for (const std::string& path : each->generated) planter.add_way_to(path);
    for (const std::string& path : each->legacy) planter.add_way_to(path);
    legacy.insert(legacy.end(), each->legacy.begin(), each->legacy.end());
  }
  Ground ground = std::move(planter).plant(machine);
  ground.users = machine.snapshot("planting");
  ground.start = ground.users;
  if (legacy.empty()) return ground;
  for (const std::string& path : legacy) {
    if (!ground.users.contains(path)) machine.write(path, FileState::file("Left by an earlier version.\n"));
  }
  const auto is_legacy = [&](const std::string& path) {
    return std::ranges::any_of(legacy, [&](const std::string& old) { return process::is_within(path, old); });
  };
  std::erase_if(ground.users, [&](const auto& entry) { return is_legacy(entry.first); });
  std::erase_if(ground.planted, is_legacy);
  ground.start = machine.snapshot("planting legacy paths");
  return ground;
}

bool damage(const Machine& machine, const std::vector<Effect>& effects, const Ground& ground, Snapshot now) {
  bool spoilt = false;
  for (const Effect& effect : effects) {
    if (effect.damage == Damage::none || effect.kind == Kind::backup) continue;
    if (effect.kind == Kind::folder) {
      spoilt |= damage_folder(machine, effect, ground, now);
      continue;
    }
    const auto found = now.find(effect.path);
    if (found == now.end() || (effect.is_shared() && file_at(now, effect.path) == nullptr)) continue;
    spoilt = true;
    if (!effect.is_shared() && (effect.damage == Damage::remove || found->second.kind != FileState::Kind::file)) {
      machine.remove(effect.path);
    } else {
      found->second = effect.is_shared() ? damaged_part(found->second, effect) : edited(found->second);
      machine.write(effect.path, found->second);
    }
  }
  return spoilt;
}

}  // namespace sandlot::lifecycle
