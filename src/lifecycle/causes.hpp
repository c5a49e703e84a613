#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace sandlot::lifecycle {

enum class Phase : std::uint8_t { install, reinstall, repair, uninstall, universal_uninstall, purge, catalog };

/// The kinds of defect. docs/lifecycle.md says what each means.
enum class Cause : std::uint8_t {
  command_failed,
  command_hung,
  missing_effect,
  wrong_content,
  stale_registration,
  duplicated_section,
  duplicated_json_entry,
  missing_backup,
  legacy_path_left,
  not_idempotent,
  not_repaired,
  leftover_file,
  leftover_section,
  leftover_json_entry,
  incomplete_universal_uninstall,
  generated_data_left,
  clobbered_user_content,
  changed_mode,
  mixed_scopes,
  undeclared_change,
  catalog_mismatch,
};

/// As specs and reports spell them, in the order above.
const std::vector<std::string>& phase_names();
const std::vector<std::string>& cause_names();

const std::string& name_of(Phase phase);
const std::string& name_of(Cause cause);

struct Finding {
  Cause cause = Cause::undeclared_change;
  std::string path;  ///< Or a target's name; empty for a command
  std::string text;  ///< Follows the path in a sentence, and may have further lines
};

using Findings = std::vector<Finding>;

}  // namespace sandlot::lifecycle
