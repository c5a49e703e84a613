#include "lifecycle/machine.hpp"

#include <fmt/core.h>

#include <utility>

#include "base/encoding.hpp"
#include "base/files.hpp"
#include "base/text.hpp"

namespace sandlot::lifecycle {
namespace {

namespace fs = std::filesystem;
using End = process::Outcome::End;

constexpr const char* tool_folder = "/sandlot/tool";
constexpr const char* source_folder = "/sandlot/source";
constexpr process::SnapshotTerms terms{.file_bytes = 16UL << 20U, .total_bytes = 256UL << 20U, .may_unlock = true};

std::string on_disk(const std::string& path) {
  return process::is_within(path, "tmp") ? path : fmt::format("{}/{}", process::roots_folder, path);
}

std::string as_in_specs(const std::string& path) {
  if (process::is_within(path, "tmp")) return path;
  const auto parts = split(path, '/');
  const bool is_in_root =
      parts.size() > 1 && parts[0] == process::roots_folder && is_listed(parts[1], "home xdg project cwd");
  return is_in_root ? path.substr(parts[0].size() + 1) : "/" + path;
}

bool succeeded(const process::Outcome& outcome) { return outcome.end == End::exited && outcome.code == 0; }

std::string account_of(const process::Outcome& outcome, Duration limit, std::string_view separator) {
  std::vector<std::string> lines = process::last_lines(outcome);
  lines.insert(lines.begin(), process::describe_end(outcome, limit));
  return join(lines, separator);
}

process::Outcome run_logged(const process::Enclosure& enclosure, const process::Script& script, std::string_view step,
                            const process::Interrupt& interrupt, Transcript& transcript) {
  constexpr int not_found = 127;
  process::Outcome outcome = enclosure.run(script, interrupt);
  const std::string end = process::describe_end(outcome, script.time_limit);
  transcript.log += fmt::format("== {}, in {}\n$ {}\n", step, script.directory, script.text);
  for (const auto& [name, text] : {std::pair("stdout", &outcome.output), std::pair("stderr", &outcome.errors)}) {
    if (!text->empty()) transcript.log += fmt::format("-- {}\n{}{}", name, *text, text->ends_with('\n') ? "" : "\n");
  }
  transcript.log += fmt::format("-- {}\n\n", end);
  transcript.commands.push_back(
      {std::ssize(transcript.commands) + 1, std::string(step), script.text, succeeded(outcome) ? "ok" : end});
  if (outcome.end == End::interrupted || interrupt.signal() != 0) throw Interrupted();
  if (outcome.end == End::not_started || (outcome.end == End::exited && outcome.code == not_found))
    throw SystemFailure(fmt::format("the {} command {}", step, account_of(outcome, script.time_limit, " ")));
  if (!outcome.failure.empty()) throw SystemFailure(fmt::format("after the {} command, {}", step, outcome.failure));
  return outcome;
}

void require_success(const process::Outcome& outcome, std::string_view step, Duration limit) {
  if (!succeeded(outcome)) throw SystemFailure(fmt::format("the {} command {}", step, account_of(outcome, limit, " ")));
}

Snapshot look_at(const fs::path& folder, const process::SnapshotTerms& how) {
  auto snapshot = process::take_snapshot(folder, how);
  if (!snapshot) throw SystemFailure("no snapshot could be taken: " + snapshot.error().message);
  return *std::move(snapshot);
}

Value entries_of(const Snapshot& snapshot) {
  std::vector<Value> entries;
  entries.reserve(snapshot.size());
  for (const auto& [path, state] : snapshot) {
    Value entry =
        Value::object({{"path", path}, {"kind", to_string(state.kind)}, {"mode", process::mode_text(state.mode)}});
    if (state.kind == FileState::Kind::file) entry = entry.with("sha256", to_hex(state.digest));
    if (state.kind == FileState::Kind::link) entry = entry.with("target", state.bytes);
    entries.push_back(std::move(entry));
  }
  return Value::list(std::move(entries));
}

}  // namespace

PreparedTool::PreparedTool(const Tool& tool, const process::Backend& backend, const process::Interrupt& interrupt,
                           const std::optional<fs::path>& repo, Transcript& transcript)
    : tool_(tool), backend_(backend), interrupt_(interrupt), folder_(scratch_.path() / "tool") {
  process::write_entry(scratch_.path(), "tool", FileState::folder());
  const process::Enclosure workshop(backend, {tool_folder, source_folder});
  const auto perform = [&](std::string_view step, const std::string& command, std::vector<process::Bind> read_only) {
    process::Script build = script(command);
    build.directory = tool_folder;
    build.writable = std::exchange(build.read_only, std::move(read_only));
    build.has_network = tool.network != Tool::Network::never;
    build.time_limit = tool.prepare_timeout;
    require_success(run_logged(workshop, build, step, interrupt, transcript), step, build.time_limit);
  };
  if (repo) perform("copy", fmt::format("cp -RP {}/. . && chmod -R u+w .", source_folder), {{*repo, source_folder}});
  for (const std::string& command : tool.prepare) perform("prepare", command, {});
  files_ = look_at(folder_, {.may_unlock = true});
}

std::string PreparedTool::read(const std::string& path) const {
  const FileState* state = process::state_at(files_, path);
  if (state == nullptr || state->kind != FileState::Kind::file)
    throw SystemFailure(fmt::format("the prepared tool has no file {}", path));
  auto bytes = read_file(folder_ / path, terms.file_bytes);
  if (!bytes) throw SystemFailure(bytes.error().message);
  return *std::move(bytes);
}

process::Script PreparedTool::script(const std::string& command) const {
  process::Environment environment(tool_.env.begin(), tool_.env.end());
  const process::Environment caller = tool_.pass_env.empty() ? process::Environment() : process::current_environment();
  for (const std::string& name : tool_.pass_env) {
    if (const auto found = caller.find(name); found != caller.end()) environment[name] = found->second;
  }
  std::string path;
  for (const std::string& folder : tool_.path) path += fmt::format("{}/{}:", tool_folder, folder);
  environment.emplace("PATH", path + backend_.search_path);
  return {.text = command,
          .environment = std::move(environment),
          .read_only = {{folder_, tool_folder}},
          .has_network = tool_.network == Tool::Network::always,
          .time_limit = tool_.timeout};
}

Machine::Machine(const PreparedTool& tool, Transcript& transcript)
    : tool_(tool), transcript_(transcript), enclosure_(tool.backend_, {tool_folder}) {
  for (const std::string& command : tool.tool_.setup)
    require_success(run("setup", command, Scope::project), "setup", tool.tool_.timeout);
}

process::Outcome Machine::run(std::string_view step, const std::string& command, Scope scope) {
  process::Script script = tool_.script(command);
  script.directory = "/" + on_disk(scope == Scope::project ? "project" : "cwd");
  return run_logged(enclosure_, script, step, tool_.interrupt_, transcript_);
}

std::optional<Finding> Machine::failure_of(const process::Outcome& outcome) const {
  if (succeeded(outcome)) return {};
  return Finding{outcome.end == End::timed_out ? Cause::command_hung : Cause::command_failed, "",
                 "the command " + account_of(outcome, tool_.tool_.timeout, "\n")};
}

Snapshot Machine::snapshot(std::string_view after) {
  Snapshot snapshot;
  for (auto& [path, state] : look_at(enclosure_.root(), terms)) snapshot.emplace(as_in_specs(path), std::move(state));
  transcript_.snapshots.push_back(Value::object({{"after", after}, {"entries", entries_of(snapshot)}}));
  return snapshot;
}

void Machine::write(const std::string& path, const FileState& state) const {
  process::write_entry(enclosure_.root(), on_disk(path), state);
}

void Machine::remove(const std::string& path) const { process::remove_entry(enclosure_.root(), on_disk(path)); }

}  // namespace sandlot::lifecycle
