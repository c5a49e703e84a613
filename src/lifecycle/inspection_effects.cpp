#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "base/utf8.hpp"
#include "lifecycle/inspection.hpp"
#include "lifecycle/shared_files.hpp"
#include "services/common/line_diff.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

using Kind = Effect::Kind;
using process::state_at;

std::string part_name(const Effect& effect) {
  if (effect.kind == Kind::section) return fmt::format("the section \"{}\"", effect.section.start);
  return fmt::format("the entry at /{}", join(effect.json.at, "/"));
}

class EffectCheck {
 public:
  EffectCheck(const Step& step, const Effect& effect, const PreparedTool& tool, Findings& findings)
      : step_(step), effect_(effect), tool_(tool), findings_(findings) {}

  void run() {
    if (effect_.kind == Kind::backup) {
      check_backup();
    } else if (effect_.is_shared()) {
      check_part();
    } else {
      check_whole();
    }
  }

 private:
  void add(Cause cause, std::string text) { findings_.push_back({cause, effect_.path, std::move(text)}); }

  void check_words(std::string_view text) {
    for (const std::string& words : effect_.contains) {
      if (text.find(words) == std::string_view::npos) add(Cause::wrong_content, fmt::format("lacks \"{}\"", words));
    }
    for (const std::string& words : effect_.excludes) {
      if (text.find(words) != std::string_view::npos) add(Cause::wrong_content, fmt::format("holds \"{}\"", words));
    }
  }

  void check_whole() {
    const FileState* state = state_at(step_.after, effect_.path);
    const auto wanted = effect_.kind == Kind::folder ? FileState::Kind::folder
                        : effect_.kind == Kind::link ? FileState::Kind::link
                                                     : FileState::Kind::file;
    const FileState* payload = state_at(tool_.files(), effect_.payload);
    if (!effect_.payload.empty() && (payload == nullptr || payload->kind != wanted))
      throw SystemFailure(fmt::format("the prepared tool has no {} {}", to_string(wanted), effect_.payload));
    if (state == nullptr || state->kind != wanted) {
      add(Cause::missing_effect, state == nullptr ? "is missing" : fmt::format("is a {}", to_string(state->kind)));
      return;
    }
    if (effect_.mode && state->mode != *effect_.mode)
      add(Cause::changed_mode,
          fmt::format("has mode {}, not {}", process::mode_text(state->mode), process::mode_text(*effect_.mode)));
    if (is_as_planted(*state)) add(Cause::missing_effect, "is just as it was before the install");
    if (effect_.kind == Kind::link && state->bytes != effect_.target)
      add(Cause::wrong_content, fmt::format("leads to {}, not {}", printable(state->bytes), effect_.target));
    if (payload != nullptr && effect_.kind == Kind::folder) check_folder();
    if (payload != nullptr && !state->has_content_of(*payload))
      add(Cause::wrong_content, "differs from " + effect_.payload +
                                    (state->is_whole() ? difference(tool_.read(effect_.payload), state->bytes) : ""));
    if (effect_.contains.size() + effect_.excludes.size() > 0) check_words(all_text(*state));
  }

  /// What was the user's all along is nothing that the tool did.
  bool is_as_planted(const FileState& state) const {
    const FileState* users = state_at(step_.ground.users, effect_.path);
    return users != nullptr && *users == state &&
           below(step_.ground.users, effect_.path) == below(step_.after, effect_.path);
  }

  /// Of a file, or of the tool's files in a folder. No words can span two files, as none hold a NUL.
  std::string all_text(const FileState& state) const {
    Snapshot files = below(step_.after, effect_.path, step_.ground.users);
    files.emplace("", state);
    std::string text;
    for (const auto& [inner, file] : files) {
      if (!file.is_whole()) throw SystemFailure(printable(effect_.path + inner) + " is too large to be searched");
      text.append(file.bytes).push_back('\0');
    }
    return text;
  }

  void check_folder() {
    const Snapshot wanted = below(tool_.files(), effect_.payload);
    const Snapshot found = below(step_.after, effect_.path, step_.ground.users);
    for (const std::string& inner : process::changed_paths(wanted, found)) {
      const std::string path = effect_.path + inner;
      const FileState* packaged = state_at(wanted, inner);
      const FileState* installed = state_at(step_.after, path);
      if (installed == nullptr) {
        findings_.push_back({Cause::missing_effect, path, "is missing"});
      } else if (packaged == nullptr) {
        if (std::ranges::count(step_.claim.effects, path, &Effect::path) == 0)
          findings_.push_back({Cause::wrong_content, path, "is not in " + effect_.payload});
      } else if (!installed->has_content_of(*packaged)) {
        findings_.push_back({Cause::wrong_content, path, "differs from " + effect_.payload + inner});
      }
    }
  }

  void check_part() {
    const std::vector<std::string> parts = owned_parts(effect_, step_.after);
    const bool is_text = effect_.kind == Kind::section;
    const std::size_t wanted = is_text ? 1 : effect_.json.count;
    const auto is_stale = [&](const std::string& part) {
      return is_text ? part == trim(effect_.section.stale) || part.find(stale_line) != std::string::npos
                     : !effect_.json.stale.is_null() && *parse_json(part) == effect_.json.stale;
    };
    if (std::ranges::any_of(parts, is_stale)) {
      add(Cause::stale_registration, fmt::format("still has {} as an earlier version wrote it", part_name(effect_)));
      return;
    }
    const bool repeats = std::set(parts.begin(), parts.end()).size() < parts.size();
    if (parts.size() != wanted || repeats) {
      const Cause excess = is_text ? Cause::duplicated_section : Cause::duplicated_json_entry;
      add(parts.size() < wanted ? Cause::missing_effect : excess,
          parts.size() == wanted
              ? fmt::format("repeats {}", part_name(effect_))
              : fmt::format("has {} {}, not {}", part_name(effect_), count_of(parts.size(), "time"), wanted));
      return;
    }
    if (const std::string& end = effect_.section.end;
        !end.empty() && !glob_matches(end, trim(split(parts.front(), '\n').back())))
      add(Cause::wrong_content, fmt::format("has {} without its end", part_name(effect_)));
    check_words(join(parts, "\n"));
    if (effect_.payload.empty()) return;
    const std::string payload(trim(tool_.read(effect_.payload)));
    if (parts.front() != payload) {
      add(Cause::wrong_content, fmt::format("has {}, but unlike {}{}", part_name(effect_), effect_.payload,
                                            difference(payload + "\n", parts.front() + "\n")));
    }
  }

  void check_backup() {
    const FileState* old = state_at(step_.before, effect_.original);
    const FileState* now = state_at(step_.after, effect_.original);
    if (old == nullptr || (now != nullptr && now->has_content_of(*old))) return;
    const FileState* backup = state_at(step_.after, effect_.path);
    const FileState* earlier = state_at(step_.before, effect_.path);
    if (backup == nullptr ||
        (!backup->has_content_of(*old) && (earlier == nullptr || !backup->has_content_of(*earlier))))
      add(Cause::missing_backup, fmt::format("does not hold what {} held", effect_.original));
  }

  const Step& step_;
  const Effect& effect_;
  const PreparedTool& tool_;
  Findings& findings_;
};

bool are_alike(const Effect& effect, const Snapshot& one, const Snapshot& other) {
  if (effect.kind == Kind::json) {
    const auto is_equal = [](const std::string& a, const std::string& b) { return *parse_json(a) == *parse_json(b); };
    return std::ranges::is_permutation(owned_parts(effect, one), owned_parts(effect, other), is_equal);
  }
  const std::string left = join(owned_parts(effect, one), "\n");
  const std::string right = join(owned_parts(effect, other), "\n");
  return effect.section.any_order ? std::ranges::is_permutation(split(left, '\n'), split(right, '\n')) : left == right;
}

void add_leftovers(const Step& step, const Effect& effect, Findings& findings) {
  const FileState* users = state_at(step.ground.users, effect.path);
  const FileState* state = state_at(step.after, effect.path);
  if (effect.is_shared()) {
    if (owned_parts(effect, step.after).empty()) return;
    findings.push_back({effect.kind == Kind::section ? Cause::leftover_section : Cause::leftover_json_entry,
                        effect.path, "still has " + part_name(effect)});
  } else if (users == nullptr) {
    if (state != nullptr) findings.push_back({Cause::leftover_file, effect.path, "is left"});
  } else if (effect.kind == Kind::folder) {
    for (const auto& [inner, left] : below(step.after, effect.path, step.ground.users))
      findings.push_back({Cause::leftover_file, effect.path + inner, "is left"});
  } else if (state == nullptr || *state != *users) {
    const bool is_back = state != nullptr && state->has_content_of(*users);
    findings.push_back(
        {is_back ? Cause::changed_mode : Cause::clobbered_user_content, effect.path, "is not the user's as it was"});
  }
}

}  // namespace

Snapshot below(const Snapshot& snapshot, const std::string& folder, const Snapshot& users) {
  Snapshot found;
  for (auto at = snapshot.lower_bound(folder + "/"); at != snapshot.end() && process::is_within(at->first, folder);
       ++at) {
    if (!users.contains(at->first)) found.emplace(at->first.substr(folder.size()), at->second);
  }
  return found;
}

std::string difference(std::string_view before, std::string_view after) {
  constexpr std::size_t shown_lines = 16;
  if (!utf8::is_valid(before) || !utf8::is_valid(after)) return {};
  const std::string hunks = unified_diff(before, after).hunks;
  const Lines lines = lines_of(hunks);
  std::string text;
  for (std::size_t at = 0; at < std::min(lines.size(), shown_lines); ++at)
    text += "\n" + abbreviate(without_outer_newlines(lines[at]), 200);
  return lines.size() > shown_lines ? text + "\n…" : text;
}

std::vector<std::string> owned_parts(const Effect& effect, const Snapshot& snapshot) {
  const FileState* file = file_at(snapshot, effect.path);
  std::vector<std::string> parts;
  if (file == nullptr) return parts;
  if (effect.kind == Kind::section) {
    for (const std::string_view part : find_sections(file->bytes, effect.section)) parts.emplace_back(trim(part));
  } else if (const auto document = parse_json(file->bytes)) {
    for (const Value& entry : find_entries(*document, effect.json)) parts.push_back(to_json(entry));
  }
  return parts;
}

Findings check_installed(const Step& step, const PreparedTool& tool) {
  Findings findings;
  for (const Effect& effect : step.claim.effects) EffectCheck(step, effect, tool, findings).run();
  return findings;
}

Findings check_displaced_files(const Step& step) {
  Findings findings;
  for (const Effect& effect : step.claim.effects) {
    const FileState* users = state_at(step.ground.users, effect.path);
    if (users == nullptr || effect.is_shared() || effect.kind == Kind::folder) continue;
    const auto keeps_it = [&](const Effect& other) {
      const FileState* copy = state_at(step.after, other.path);
      return (other.path == effect.path || other.original == effect.path) && copy != nullptr &&
             copy->has_content_of(*users);
    };
    if (std::ranges::none_of(step.claim.effects, keeps_it))
      findings.push_back({Cause::clobbered_user_content, effect.path, "was the user's, and no declared backup has it"});
  }
  return findings;
}

Findings check_restored(const Step& step, const Snapshot& first) {
  Findings findings;
  const auto add = [&](const std::string& path) {
    findings.push_back({Cause::not_repaired, path, "is not as the first install left it"});
  };
  const std::vector<std::string> changed = process::changed_paths(first, step.after);
  for (const Effect& effect : step.claim.effects) {
    if (effect.is_shared() && !are_alike(effect, first, step.after)) add(effect.path);
    if (effect.is_shared() || effect.kind == Kind::backup) continue;
    for (const std::string& path : changed) {
      const auto is_its_own = [&](const Effect& other) { return &other != &effect && other.path == path; };
      if (process::is_within(path, effect.path) && std::ranges::none_of(step.claim.effects, is_its_own)) add(path);
    }
  }
  return findings;
}

Findings check_effects_removed(const Step& step) {
  Findings findings;
  for (const Effect& effect : step.claim.effects) {
    if (!effect.kept) add_leftovers(step, effect, findings);
  }
  return findings;
}

}  // namespace sandlot::lifecycle
