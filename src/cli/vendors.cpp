#include "cli/vendors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>

#include "base/spellings.hpp"
#include "base/text.hpp"
#include "cli/settings.hpp"
#include "integrations/judge.hpp"
#include "process/command.hpp"

namespace sandlot::cli {

std::optional<std::string> vendor_setting(const std::string& common_name) {
  for (const std::string& name : {"SANDLOT_" + common_name, common_name}) {
    if (const auto value = setting(name.c_str()); value && !trim(*value).empty()) return std::string(trim(*value));
  }
  return {};
}

std::optional<bool> switch_setting(const char* name) {
  const auto value = setting(name);
  if (!value) return {};
  if (const auto is_on = spellings::read_boolean(*value)) return is_on;
  throw InvalidInput(fmt::format("{} must be true or false, not \"{}\"", name, *value));
}

net::OutboundTerms outbound_terms(Duration timeout, const process::Interrupt& interrupt) {
  if (const auto text = setting("SANDLOT_HTTP_TIMEOUT")) {
    timeout = spellings::read_duration(*text).value_or(Duration::zero());
    if (timeout == Duration::zero())
      throw InvalidInput(fmt::format("SANDLOT_HTTP_TIMEOUT must be a duration such as 30s, not \"{}\"", *text));
  }
  return {
      .environment = process::current_environment(), .timeout = timeout, .cancel_descriptor = interrupt.descriptor()};
}

std::optional<integrations::Model> configured_model(const process::Interrupt& interrupt) {
  const auto key = vendor_setting("ANTHROPIC_API_KEY");
  if (!key) return {};
  return integrations::Model{.url = vendor_setting("ANTHROPIC_BASE_URL").value_or("https://api.anthropic.com"),
                             .key = *key,
                             .name = setting("SANDLOT_MODEL").value_or("claude-sonnet-4-6"),
                             .terms = outbound_terms(std::chrono::minutes(2), interrupt)};
}

void appoint_judges(std::vector<Scenario>& scenarios, const Mask& mask, const process::Interrupt& interrupt) {
  for (Scenario& scenario : scenarios) {
    if (std::ranges::count(scenario.criteria.checks, Check::Kind::judge, &Check::kind) == 0) continue;
    const auto model = configured_model(interrupt);
    if (!model) return;
    scenario.criteria.judge = [model = *model, mask, task = scenario.task](const std::string& question,
                                                                           const Evidence& evidence) {
      return integrations::ask_judge(model, mask, task, question, evidence);
    };
  }
}

}  // namespace sandlot::cli
