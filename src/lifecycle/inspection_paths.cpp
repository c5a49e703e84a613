#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "lifecycle/inspection.hpp"
#include "lifecycle/shared_files.hpp"
#include "value/json.hpp"

namespace sandlot::lifecycle {
namespace {

using Kind = Effect::Kind;
using process::is_within;
using process::state_at;

bool is_within_any(const std::string& path, const std::vector<std::string>& folders) {
  return std::ranges::any_of(folders, [&](const std::string& folder) { return is_within(path, folder); });
}

/// The innermost. The user's own files in an owned folder have none.
const Effect* owner_of(const Step& step, const std::string& path) {
  const auto& effects = step.claim.effects;
  if (const auto own = std::ranges::find(effects, path, &Effect::path); own != effects.end()) return &*own;
  const auto holder = std::ranges::find_if(effects, [&](const Effect& effect) { return is_within(path, effect.path); });
  return holder == effects.end() || step.ground.users.contains(path) ? nullptr : &*holder;
}

/// A folder that is new says no more than what is in it.
bool is_implied(const Snapshot& before, const Snapshot& after, const std::string& path) {
  return !before.contains(path) && process::has_children(after, path);
}

std::string what_happened(const FileState* before, const FileState* after) {
  if (before == nullptr) return fmt::format("was created, as a {}", to_string(after->kind));
  if (after == nullptr) return "was deleted";
  if (before->kind != after->kind) return fmt::format("became a {}", to_string(after->kind));
  if (before->has_content_of(*after))
    return fmt::format("went from mode {} to {}", process::mode_text(before->mode), process::mode_text(after->mode));
  return "was changed" + (before->is_whole() && after->is_whole() ? difference(before->bytes, after->bytes) : "");
}

/// What the tool owns in a shared file, in either scope.
std::vector<const Effect*> parts_of(const Claim& claim, const std::string& path, Kind kind) {
  std::vector<const Effect*> parts;
  for (const auto* effects : {&claim.effects, &claim.foreign}) {
    for (const Effect& effect : *effects) {
      if (effect.path == path && effect.kind == kind) parts.push_back(&effect);
    }
  }
  return parts;
}

void check_foreign_parts(const Step& step, const std::string& path, Findings& findings) {
  for (const Effect& foreign : step.claim.foreign) {
    const auto is_it = [&](const Effect& own) { return own.path == path && own.is_same_part(foreign); };
    if (foreign.path == path && foreign.is_shared() && std::ranges::none_of(step.claim.effects, is_it) &&
        owned_parts(foreign, step.before) != owned_parts(foreign, step.after))
      findings.push_back({Cause::mixed_scopes, path, "was changed in the other scope's part"});
  }
}

void check_users_text(const Step& step, const std::string& path, std::string text, Findings& findings) {
  for (const Effect* part : parts_of(step.claim, path, Kind::section)) text = replace_sections(text, part->section, "");
  const std::vector<std::string>& passages = step.ground.passages.at(path);
  if (!consists_of(text, passages)) {
    findings.push_back({Cause::clobbered_user_content, path,
                        "differs outside the tool's section" + difference(join(passages, "\n") + "\n", text)});
  }
}

void check_users_json(const Step& step, const std::string& path, const std::string& text, Findings& findings) {
  auto now = parse_json(text);
  if (!now) {
    findings.push_back({Cause::clobbered_user_content, path, "is no longer JSON: " + now.error().message});
    return;
  }
  try {
    parse_json_document(text, path);
  } catch (const InvalidInput& repeated) {
    findings.push_back(
        {Cause::duplicated_json_entry, path, "repeats a key: " + repeated.diagnostics().front().message});
  }
  Value users = *parse_json(step.ground.users.at(path).bytes);
  for (const Effect* part : parts_of(step.claim, path, Kind::json)) {
    users = without_entries(users, part->json);
    *now = without_entries(*now, part->json);
  }
  if (*now != users) {
    findings.push_back(
        {Cause::clobbered_user_content, path,
         "differs outside the tool's entries" + difference(to_pretty_json(users), to_pretty_json(*now))});
  }
}

void check_shared_file(const Step& step, const Effect& effect, Findings& findings) {
  const std::string& path = effect.path;
  const FileState* before = state_at(step.before, path);
  const FileState* after = file_at(step.after, path);
  if (after == nullptr) {
    findings.push_back({Cause::clobbered_user_content, path, what_happened(before, state_at(step.after, path))});
    return;
  }
  if (before != nullptr && before->mode != after->mode) {
    FileState same = *before;
    same.mode = after->mode;
    findings.push_back({Cause::changed_mode, path, what_happened(before, &same)});
  }
  check_foreign_parts(step, path, findings);
  if (effect.kind == Kind::section) {
    check_users_text(step, path, after->bytes, findings);
  } else {
    check_users_json(step, path, after->bytes, findings);
  }
}

bool is_in_other_root(const std::string& path, Scope scope) {
  return is_listed(path.substr(0, path.find('/')), scope == Scope::user ? "project cwd" : "home xdg");
}

/// Nothing if the tool only tidied away a stray of its own.
std::optional<Cause> cause_of_change(const Step& step, const std::string& path) {
  const FileState* before = state_at(step.before, path);
  const FileState* after = state_at(step.after, path);
  if (is_foreign(step.claim, path)) return Cause::mixed_scopes;
  if (step.ground.users.contains(path)) {
    const bool is_whole = before != nullptr && after != nullptr && before->has_content_of(*after);
    return is_whole ? Cause::changed_mode : Cause::clobbered_user_content;
  }
  if (after == nullptr) return {};
  return is_in_other_root(path, step.claim.scope) ? Cause::mixed_scopes : Cause::undeclared_change;
}

}  // namespace

bool is_foreign(const Claim& claim, const std::string& path) {
  return std::ranges::any_of(claim.foreign, [&](const Effect& effect) { return is_within(path, effect.path); });
}

bool is_ignored(const Step& step, const std::string& path) {
  const auto covers = [&](const std::string& glob) {
    return glob_matches(glob, path) || glob_matches(glob + "/*", path) ||
           (is_within(glob, path) && !step.ground.users.contains(path));
  };
  return std::ranges::any_of(step.claim.ignore, covers) && !step.ground.planted.contains(path) &&
         owner_of(step, path) == nullptr && !is_foreign(step.claim, path);
}

Findings check_bystanders(const Step& step) {
  Findings findings;
  for (const std::string& path : process::changed_paths(step.before, step.after)) {
    const Effect* owner = owner_of(step, path);
    if (owner != nullptr && owner->is_shared() && owner->path == path) check_shared_file(step, *owner, findings);
    const bool is_disposable =
        is_within_any(path, step.claim.disposable) && !step.ground.users.contains(path) && step.before.contains(path);
    if (owner != nullptr || is_disposable || is_ignored(step, path) || is_implied(step.before, step.after, path))
      continue;
    if (const auto cause = cause_of_change(step, path))
      findings.push_back({*cause, path, what_happened(state_at(step.before, path), state_at(step.after, path))});
  }
  return findings;
}

Findings check_unchanged(const Step& step) {
  Findings findings;
  for (const std::string& path : process::changed_paths(step.before, step.after)) {
    if (!is_ignored(step, path) && !is_implied(step.before, step.after, path))
      findings.push_back(
          {Cause::not_idempotent, path, what_happened(state_at(step.before, path), state_at(step.after, path))});
  }
  return findings;
}

Findings check_strays_removed(const Step& step, const Snapshot& earlier) {
  Findings findings;
  for (const auto& [path, state] : step.after) {
    if (!earlier.contains(path) && owner_of(step, path) == nullptr && !is_ignored(step, path) &&
        !is_implied(earlier, step.after, path))
      findings.push_back({Cause::leftover_file, path, "is left, and was never declared"});
  }
  return findings;
}

Findings check_disposed(const Step& step, Cause cause) {
  Findings findings;
  for (const std::string& path : step.claim.disposable) {
    const auto is_left = [&](const auto& entry) {
      return is_within(entry.first, path) && !step.ground.users.contains(entry.first);
    };
    if (std::ranges::any_of(step.after, is_left)) findings.push_back({cause, path, "is left"});
  }
  return findings;
}

}  // namespace sandlot::lifecycle
