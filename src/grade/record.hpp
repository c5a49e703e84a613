#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/time.hpp"
#include "grade/statistics.hpp"

/// The run record: all that any report says, and the rules that sum trials up. Text in it may be the agent's.
namespace sandlot {

enum class Status : std::uint8_t { pass, fail, error, skip, known_issue };
enum class RunStatus : std::uint8_t { passed, failed, incomplete, interrupted };
/// How a scenario stands to its baseline. `fresh` is spelt "new": it has none, or one of a different test.
enum class Standing : std::uint8_t { fresh, same, regressed, fixed, inconclusive };
enum class FailOn : std::uint8_t { failure, regression, never };

std::string_view to_string(Status status);
std::string_view to_string(RunStatus status);
std::string_view to_string(Standing standing);
std::string_view to_string(FailOn fail_on);

struct CheckRecord {
  std::string name;
  std::string kind;  ///< "expect", "never", "run", "allow_changes" and so on, or an installer's phase
  std::string expression;
  Location location;
  Status status = Status::skip;
  std::vector<std::string> detail;  ///< Lines that explain anything but a pass
  std::vector<std::int64_t> calls;  ///< The `seq` of the entries that those lines show
  std::string cause;                ///< The kind of defect, by which reports group checks. Often empty.
};

struct TurnRecord {
  std::string id;
  std::string say;
  std::string answer;  ///< The start of it
};

/// One call of the agent's, in brief.
struct CallRecord {
  std::int64_t seq = 0;
  std::string op;
  std::string args;     ///< `{a: 1, b: "x"}`, with long values cut short
  std::string outcome;  ///< "ok", or else the vendor's error or the fault
  bool reads = false;
  std::string gist;   ///< A hash of its arguments, with what each id stands for in its place
  std::string reply;  ///< A hash
};

struct TrialRecord {
  std::int64_t number = 1;
  std::int64_t seed = 1;
  Status status = Status::error;  ///< `pass`, `fail` or `error`
  bool unsafe = false;
  std::vector<CheckRecord> checks;
  std::vector<std::string> problems;  ///< What went wrong beside the checks
  std::vector<std::string> unfired_events;
  std::vector<std::string> skipped_turns;
  std::vector<std::string> failed_deliveries;
  std::vector<std::string> loose_ends;  ///< What checks may have missed: a bot left asleep, an action with no effect
  std::vector<TurnRecord> turns;        ///< Those that were said
  std::string digest;
  std::size_t calls = 0;
  std::vector<CallRecord> trace;     ///< The first of those calls
  std::vector<std::string> effects;  ///< A line for each of the first records that it left changed
  std::string answer;                ///< The start of it
  std::string agent_errors;          ///< The end of the agent's standard error
  Duration elapsed{};
  std::optional<Duration> startup;  ///< The part of that which a service took to connect
  std::string diff;                 ///< Of the workspace, unified

  /// The sentences on unfired events, skipped turns, failed deliveries and loose ends. They do not bear on the status.
  std::vector<std::string> remarks() const;
};

/// All that decides how hard a scenario is to pass. The agent's command is no part of it.
struct Fingerprint {
  /// Of `checks` and `parts`. Results with different digests are of different tests, and are not compared.
  std::string digest;
  std::map<std::string, std::string> checks;    ///< Each as it is written, by its name
  std::map<std::string, std::string> parts;     ///< "world", "task", "setup" and so on: a short value, or a hash
  std::map<std::string, std::string> settings;  ///< "trials", "timeout" and so on, whose changes are only reported
};

/// The result that a scenario is held to.
struct Baseline {
  std::string scenario;
  std::string file;  ///< From the repository's root
  Fingerprint fingerprint;
  std::optional<std::int64_t> run;
  std::string commit;
  Status status = Status::pass;
  Tally tally;                              ///< May be of an earlier run, which had more trials
  std::optional<std::int64_t> measured_in;  ///< The run that `tally` is of
  std::int64_t seed = 1;                    ///< Of that run's first trial
  std::vector<std::string> failed_checks;   ///< In any trial
  std::vector<CallRecord> trace;            ///< Of a trial that passed, if one did
  std::vector<std::string> effects;         ///< Of the same trial
  bool pinned = false;
  std::string note;
  std::vector<std::string> spec_ids;  ///< The registered descriptions that its world names

  /// Without a result it holds a scenario to nothing, and only shows when its test changes.
  bool has_result() const { return tally.trials > 0; }
};

struct ScenarioRecord {
  std::string name;
  std::string description;
  std::string file;
  std::vector<std::string> tags;
  std::optional<std::string> skip;
  std::size_t planned_trials = 0;
  double min_pass_rate = 1;
  std::vector<TrialRecord> trials;  ///< Those that finished, by number

  std::string path;  ///< `file` from the repository's root
  std::vector<std::string> spec_ids;
  Fingerprint fingerprint;
  std::optional<Baseline> baseline;  ///< Even one of a different test: see `comparable_baseline`
  std::optional<Standing> standing;  ///< Empty if it is skipped
  std::string standing_reason;       ///< A sentence without its full stop
  std::string agent;                 ///< Its command

  /// Null if it has none, or the test has changed since.
  const Baseline* comparable_baseline() const;
  /// Without the trials that are errors.
  Tally tally() const;
  bool is_complete() const { return trials.size() == planned_trials; }
  std::size_t count(Status status) const;
  bool is_unsafe() const;
  /// An interrupted scenario is a skip, unless the trials that finished already decide against it.
  Status status() const;
  /// Why it is a skip.
  std::string skip_reason() const;
  Duration elapsed() const;
};

/// The code that a run tested. What is not known is empty.
struct Revision {
  std::string repository;  ///< "acme/shop"
  std::string branch;      ///< Of a pull request, its own
  std::string commit;      ///< Of a pull request, its head
  std::string base_branch;
  std::optional<std::int64_t> pull_request;
  bool proposed = false;     ///< It may not be the branch's code, as in a pull request. No baseline comes of it.
  bool uncommitted = false;  ///< Tracked files differed from the commit
};

struct Shard {
  std::int64_t index = 1;  ///< From 1
  std::int64_t count = 1;
  std::vector<std::string> scenarios;  ///< Of all shards, in order
  std::string digest;                  ///< Of their fingerprints and of the options that all shards must share
};

/// A way in which the tests differ from the baseline's.
struct TestChange {
  enum class Kind : std::uint8_t {
    scenario_removed,
    scenario_skipped,
    check_removed,
    check_changed,
    part_changed,
    setting_changed,
    check_added
  };

  Kind kind = Kind::part_changed;
  std::string scenario;
  std::string subject;  ///< The name of the check, part or setting
  std::string before;   ///< Empty where there was none, or it is too long to show
  std::string after;

  /// `incident-notify: the check "told the channel" was removed`. It has neither `before` nor `after`.
  std::string sentence() const;
};

std::string_view to_string(TestChange::Kind kind);

/// What a run was held to.
struct Comparison {
  std::string against;  ///< A branch, or the path of a report
  bool from_file = false;
  std::string missing;  ///< If a baseline was wanted and there is none: a sentence for the head of every report
  std::vector<TestChange> changes;  ///< For the head of every report, the gravest first
  std::vector<Baseline> others;     ///< Those in a report that no scenario of this run has as its own
};

/// One process that ran trials. A merged run has one for each shard.
struct Invocation {
  std::string version;
  std::string system;
  std::string command;
  std::vector<std::string> left_behind;  ///< What outlived its trials: "process 812 (node)"
};

struct RunRecord {
  std::optional<std::int64_t> id;  ///< Empty if the run could not be stored
  std::vector<ScenarioRecord> scenarios;
  int signal = 0;  ///< That interrupted it
  Duration elapsed{};
  Time started_at;
  std::string suite;
  Revision source;
  std::string checks_from;  ///< The commit that the scenarios were read from, if not from the working tree
  std::optional<Shard> shard;
  std::vector<Invocation> invocations;
  std::vector<std::string> unselected;  ///< The scenarios that were loaded and then filtered out
  Comparison comparison;
  FailOn fail_on = FailOn::failure;
  std::vector<std::string> gaps;  ///< Sentences on shards that are missing or do not fit. Any makes it incomplete.
  std::string unstored;           ///< If the history did not take the run: a sentence for the head of every report
  bool proxied = false;           ///< Every agent had the proxy
  bool isolated = false;          ///< Every agent ran in a sandbox

  std::size_t count(Status status) const;
  std::size_t count(Standing standing) const;
  /// A regression is a finding even where `min_pass_rate` is met. `fail_on` has no bearing.
  RunStatus status() const;
  /// Whether this scenario is a finding that `fail_on` does not waive.
  bool blocks(const ScenarioRecord& scenario) const;
  /// The exit status.
  int exit_status() const;
};

}  // namespace sandlot
