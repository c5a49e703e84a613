#include "cli/notify.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <exception>
#include <filesystem>
#include <fstream>
#include <functional>
#include <optional>
#include <string>
#include <system_error>
#include <vector>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/console.hpp"
#include "cli/env_file.hpp"
#include "cli/report_files.hpp"
#include "cli/revision.hpp"
#include "cli/settings.hpp"
#include "cli/vendors.hpp"
#include "cli/warning.hpp"
#include "grade/record_json.hpp"
#include "integrations/github.hpp"
#include "integrations/suggestion.hpp"
#include "integrations/tickets.hpp"
#include "process/command.hpp"
#include "report/actions.hpp"
#include "report/findings.hpp"
#include "report/markdown.hpp"

namespace sandlot::cli {
namespace {

constexpr std::chrono::seconds request_timeout{30};

std::string log_url() {
  const auto server = setting("GITHUB_SERVER_URL");
  const auto repository = setting("GITHUB_REPOSITORY");
  const auto run = setting("GITHUB_RUN_ID");
  if (server && repository && run) return fmt::format("{}/{}/actions/runs/{}", *server, *repository, *run);
  return setting("CI_JOB_URL").value_or("");
}

/// Nothing if Jira is not set up at all. Throws InvalidInput if it is in part.
std::optional<integrations::JiraProject> jira_project() {
  static constexpr std::array names{"JIRA_URL", "JIRA_EMAIL", "JIRA_API_TOKEN", "JIRA_PROJECT_KEY"};
  std::vector<std::string> values;
  std::vector<std::string> missing;
  for (const char* name : names) {
    values.push_back(vendor_setting(name).value_or(""));
    if (values.back().empty()) missing.emplace_back(name);
  }
  if (missing.size() == names.size()) return {};
  if (!missing.empty()) throw InvalidInput("Jira also needs " + join(missing, " and "));
  return integrations::JiraProject{.url = values[0],
                                   .email = values[1],
                                   .token = values[2],
                                   .key = values[3],
                                   .issue_type = vendor_setting("JIRA_ISSUE_TYPE").value_or("")};
}

class Announcer {
 public:
  Announcer(const Arguments& arguments, const process::Interrupt& interrupt)
      : arguments_(arguments), interrupt_(interrupt), mask_(environment_mask()) {}

  void announce(const RunRecord& run) && {
    attempt("nobody was notified",
            [&] { notifies_ = arguments_.has("--notify") || switch_setting("SANDLOT_NOTIFY").value_or(is_in_ci()); });
    const auto asks = {"SANDLOT_FIX_SUGGESTIONS", "GITHUB_ACTIONS", "GITHUB_STEP_SUMMARY"};
    if (!notifies_ && std::ranges::none_of(asks, [](const char* name) { return setting(name).has_value(); })) return;
    attempt("nobody was notified", [&] {
      run_ = read_record(Node(mask_.value(record_value(run)), "the report"));
      // A report may have been made where the number was not known, or by a fork.
      if (const auto number = named_pull_request()) run_.source.pull_request = number;
      tell_everyone();
    });
  }

 private:
  void tell_everyone() {
    if (setting("GITHUB_ACTIONS") && !prints_report(arguments_)) print_workflow_commands(report::annotations(run_));
    // A cancelled run would replace the comment of the run that superseded it, and a shard those of the others.
    const bool is_whole = run_.signal == 0 && !run_.shard;
    if (is_whole) attempt("there is no suggested fix", [&] { suggest(); });
    attempt("there is no step summary", [&] { summarize(); });
    if (run_.shard && arguments_.has("--notify"))
      warn("a shard notifies nobody; merge the shards' reports with `sandlot report FILE... --notify`");
    if (!is_whole || !notifies_) return;
    attempt("the pull request's comment is not up to date", [&] { comment(); });
    attempt("no ticket was filed", [&] { file_tickets(); });
  }

  /// Never into a report that is being printed.
  void say(std::string_view text) const { (prints_report(arguments_) ? print_error : print)(text); }

  static void attempt(std::string_view consequence, const std::function<void()>& action) {
    try {
      action();
    } catch (const std::exception& failure) {
      warn(fmt::format("{}: {}", consequence, failure.what()));
    }
  }

  std::string markdown(std::size_t max_bytes = report::MarkdownExtras().max_bytes) const {
    const std::string log = log_url();
    return report::markdown_with(run_, {.suggestion = suggestion_, .log_url = log, .max_bytes = max_bytes});
  }

  /// The repository is never taken from the record: that may be another forge's, or come from a fork's report.
  Result<integrations::PullRequest> pull_request() const {
    const auto token = vendor_setting("GITHUB_TOKEN");
    const auto repository = vendor_setting("GITHUB_REPOSITORY");
    if (!token) return Error{"GITHUB_TOKEN is not set"};
    if (!repository) return Error{"GITHUB_REPOSITORY is not set"};
    if (!run_.source.pull_request) return Error{"this run is not of a pull request"};
    return integrations::PullRequest{.api_url = vendor_setting("GITHUB_API_URL").value_or("https://api.github.com"),
                                     .token = *token,
                                     .repository = *repository,
                                     .number = *run_.source.pull_request,
                                     .terms = outbound_terms(request_timeout, interrupt_)};
  }

  /// Nothing if git does not know `base`.
  std::optional<std::string> git_diff(const std::string& base) const {
    const process::Outcome git = process::run({.argv = {"git", "diff", "--no-color", "--no-ext-diff", "--no-textconv",
                                                        "--merge-base", "--end-of-options", base, "--"},
                                               .environment = process::current_environment(),
                                               .directory = ".",
                                               .time_limit = request_timeout},
                                              interrupt_);
    if (git.end != process::Outcome::End::exited || git.code != 0) return {};
    return git.output;
  }

  /// From git, or from GitHub if the clone is too shallow. Outside a pull request it is what changed since the
  /// baseline.
  std::string diff(const ScenarioRecord& gravest) const {
    const Revision& source = run_.source;
    std::vector<std::string> bases;
    if (!source.base_branch.empty() && source.base_branch != source.branch)
      bases = {"origin/" + source.base_branch, source.base_branch};
    if (gravest.baseline && !gravest.baseline->commit.empty()) bases.push_back(gravest.baseline->commit);
    for (const std::string& base : bases) {
      if (const auto found = git_diff(base); found && !found->empty()) return *found;
    }
    std::string fetched = "not available";
    attempt("the fix is suggested without the diff", [&] {
      if (const auto pull = pull_request(); pull && notifies_) fetched = integrations::fetch_diff(*pull);
    });
    return fetched;
  }

  void suggest() {
    const auto notable = report::gravest_first(run_);
    if (!switch_setting("SANDLOT_FIX_SUGGESTIONS").value_or(false) || notable.empty() ||
        !report::is_finding(*notable[0]))
      return;
    const auto model = configured_model(interrupt_);
    if (!model) throw InvalidInput("ANTHROPIC_API_KEY is not set");
    suggestion_ = integrations::suggest_fix(*model, mask_, run_, diff(*notable[0]));
    std::string text = "\nSuggested fix, written by a model:\n";
    for (const std::string_view line : split(suggestion_, '\n')) text += fmt::format("  | {}\n", printable(line));
    say(text);
    // The report was written before the model was asked, so that nothing could lose it.
    const auto file = arguments_.text("--markdown");
    if (std::error_code error; file && std::filesystem::is_regular_file(*file, error)) write_file(*file, markdown());
  }

  void summarize() {
    const auto file = setting("GITHUB_STEP_SUMMARY");
    if (!file) return;
    std::ofstream summary(*file, std::ios::app);
    if (!(summary << markdown() << '\n' << std::flush)) throw SystemFailure("cannot write " + *file);
    summarized_ = true;
  }

  /// Jobs that select different scenarios of a suite have a comment each, or one's pass would hide another's failure.
  std::string topic() const {
    std::vector<std::string> parts = arguments_.all("--filter");
    std::ranges::sort(parts);
    if (const auto id = arguments_.text("--spec-id")) parts.push_back("spec " + *id);
    parts.insert(parts.begin(), run_.suite);
    return join(parts, "\n");
  }

  void comment() const {
    const auto pull = pull_request();
    if (!pull) {
      const bool was_meant = arguments_.has("--notify") && (run_.source.pull_request || !vendor_setting("JIRA_URL"));
      if (was_meant) warn("there is no comment on GitHub: " + pull.error().message);
    } else if (const auto url = integrations::put_comment(*pull, topic(), markdown(integrations::max_comment_bytes))) {
      say(fmt::format("Commented on the pull request: {}\n", printable(*url)));
    } else {
      warn(
          fmt::format("the GitHub token may not comment: the pull request is a fork's, or the job lacks "
                      "`pull-requests: write`{}",
                      summarized_ ? "; the report is in the step summary" : ""));
    }
  }

  void file_tickets() const {
    if (run_.count(Standing::regressed) == 0) return;
    auto project = jira_project();
    if (!project) return;
    project->terms = outbound_terms(request_timeout, interrupt_);
    const integrations::TicketLedger ledger(data_folder(arguments_), *project);
    integrations::TicketDesk desk(*project);
    std::size_t failures_in_a_row = 0;
    for (const ScenarioRecord& scenario : run_.scenarios) {
      if (scenario.standing != Standing::regressed) continue;
      if (++failures_in_a_row > 2) throw SystemFailure("Jira keeps failing, so the other regressions were not tried");
      attempt("no ticket was filed for " + scenario.name, [&] {
        const auto ticket = integrations::regression_ticket(run_, scenario, log_url());
        const auto filed = desk.file(ticket, ledger.find(ticket));
        ledger.keep(ticket, filed.id);
        say(printable(fmt::format("{} {} for {}", filed.is_new ? "Opened" : "Commented on", filed.key, scenario.name)) +
            "\n");
        failures_in_a_row = 0;
      });
    }
  }

  const Arguments& arguments_;
  const process::Interrupt& interrupt_;
  const Mask& mask_;
  RunRecord run_;  ///< Masked
  bool notifies_ = false;
  bool summarized_ = false;
  std::string suggestion_;
};

}  // namespace

Option notify_option() {
  return {"--notify", "", "Comment on the GitHub pull request and file Jira tickets, as in CI"};
}

void announce(const RunRecord& run, const Arguments& arguments, const process::Interrupt& interrupt) {
  Announcer(arguments, interrupt).announce(run);
}

}  // namespace sandlot::cli
