#include "scenario/conversation.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "process/scratch.hpp"
#include "scenario/confinement.hpp"
#include "scenario/workspace.hpp"
#include "value/plain_text.hpp"
#include "world/marks.hpp"

namespace sandlot {
namespace {

std::string describe(const Turn& turn) {
  const std::string place = to_string(turn.source.location());
  return turn.id.empty() ? "the turn at " + place : fmt::format("the turn \"{}\" at {}", turn.id, place);
}

/// Without the line break that printing adds.
std::string_view as_answer(std::string_view output) { return output.substr(0, output.find_last_not_of("\r\n") + 1); }

/// The turns as they are, and as the messages that chat models take.
std::string transcript_text(const std::string& task, const std::vector<Value>& turns) {
  std::vector<Value> messages;
  for (const Value& turn : turns) {
    messages.push_back(Value::object({{"role", "user"}, {"content", turn["say"]}}));
    if (!turn["answer"].is_null())
      messages.push_back(Value::object({{"role", "assistant"}, {"content", turn["answer"]}}));
  }
  return to_pretty_json(Value::object(
      {{"version", 1}, {"task", task}, {"turns", Value::list(turns)}, {"messages", Value::list(std::move(messages))}}));
}

class Conversation {
 public:
  explicit Conversation(const Setting& setting) : setting_(setting) {}

  Act hold() && {
    for (const Turn& turn : setting_.scenario.plot.turns) {
      consider(turn);
      if (act_.interrupted || !act_.conduct.obstacle.empty() || !act_.conduct.failure.empty()) return std::move(act_);
    }
    if (said_.empty()) act_.conduct = {.obstacle = "the agent never ran: no turn's `when` held", .ran = false};
    return std::move(act_);
  }

 private:
  void consider(const Turn& turn) {
    const Result<World> world =
        setting_.workspace != nullptr ? setting_.workspace->read_into(setting_.world()) : setting_.world();
    if (!world) {
      act_.conduct.obstacle = world.error().message;
      return;
    }
    const expr::Scope scope = setting_.scope(Evidence(setting_.start, *world, act_.answer, Value::list(act_.answers)));
    const auto give_up = [&](std::string_view why) { act_.conduct.obstacle = describe(turn) + " failed: " += why; };
    if (turn.when) {
      const auto is_due = expr::evaluate_condition(*turn.when, scope);
      if (!is_due) {
        give_up("its `when` cannot be evaluated: " + is_due.error().message);
        return;
      }
      if (!*is_due) {
        act_.skipped_turns.push_back(describe(turn) + " was skipped: its `when` was false");
        return;
      }
    }
    const auto words = turn.blanks.fill(turn.say, scope);
    if (words) {
      say(turn, plain_text(*words));
    } else {
      give_up("its `say` cannot be evaluated: " + words.error().message);
    }
  }

  void say(const Turn& turn, const std::string& words) {
    const Value id = turn.id.empty() ? Value() : Value(turn.id);
    setting_.venue.stage.apply(setting_.seat,
                               [&](const World& world) { return StepOutcome{mark_turn(world, id, words)}; });
    said_.push_back(Value::object({{"id", id}, {"say", words}, {"answer", Value()}}));
    const process::ScratchFolder folder(scratch_parent(setting_.venue.confinement));
    const auto file = folder.path() / "transcript.json";
    write_file(file, transcript_text(setting_.scenario.task, said_));
    const process::Outcome outcome =
        process::run(setting_.command(words, {{transcript_variable, file.string()}}), setting_.venue.interrupt);
    // The agent gets its own words back, not placeholders.
    said_.back() = said_.back().with("answer", utf8::repair(as_answer(outcome.output)));

    Act latest = act_of(setting_, outcome);
    act_.conduct = std::move(latest.conduct);
    // What it answered before is still to be checked.
    act_.conduct.ran |= said_.size() > 1;
    if (!act_.conduct.failure.empty()) act_.conduct.failure += " in " + describe(turn);
    act_.interrupted = latest.interrupted;
    act_.answer = as_answer(latest.answer);
    act_.answers.emplace_back(act_.answer);
    act_.errors += latest.errors;
    act_.elapsed += latest.elapsed;
  }

  const Setting& setting_;
  std::vector<Value> said_;
  Act act_;
};

}  // namespace

Act hold_conversation(const Setting& setting) { return Conversation(setting).hold(); }

}  // namespace sandlot
