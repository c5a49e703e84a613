#include "lifecycle/causes.hpp"

namespace sandlot::lifecycle {

const std::vector<std::string>& phase_names() {
  static const std::vector<std::string> names{"install", "reinstall", "repair", "uninstall", "universal_uninstall",
                                              "purge",   "catalog"};
  return names;
}

const std::vector<std::string>& cause_names() {
  static const std::vector<std::string> names{
      "command_failed",        "command_hung",           "missing_effect",
      "wrong_content",         "stale_registration",     "duplicated_section",
      "duplicated_json_entry", "missing_backup",         "legacy_path_left",
      "not_idempotent",        "not_repaired",           "leftover_file",
      "leftover_section",      "leftover_json_entry",    "incomplete_universal_uninstall",
      "generated_data_left",   "clobbered_user_content", "changed_mode",
      "mixed_scopes",          "undeclared_change",      "catalog_mismatch"};
  return names;
}

const std::string& name_of(Phase phase) { return phase_names().at(static_cast<std::size_t>(phase)); }
const std::string& name_of(Cause cause) { return cause_names().at(static_cast<std::size_t>(cause)); }

}  // namespace sandlot::lifecycle
