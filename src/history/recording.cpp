#include "history/recording.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <future>
#include <limits>

#include "base/files.hpp"
#include "base/hash.hpp"
#include "catalog/provenance.hpp"
#include "history/journal_text.hpp"
#include "history/run_store.hpp"
#include "history/seal.hpp"
#include "history/stored_forms.hpp"
#include "value/json.hpp"
#include "value/text_file.hpp"
#include "world/archive.hpp"
#include "world/service.hpp"

namespace sandlot {
namespace {

namespace fs = std::filesystem;

constexpr std::string_view format_name = "sandlot-recording";
constexpr std::size_t usual_journal_bytes = std::size_t{64} << 10U;
constexpr std::size_t max_stored_bytes = std::size_t{4} << 30U;

std::string hash_of(std::string_view text) { return fmt::format("{:016x}", stable_hash(text)); }

/// A recording with a broken seal is still replayed, to find the entry that differs, and handlers trust these records.
std::string records_hash(const Value& world) { return hash_of(to_json(world["records"])); }

/// Of an object's JSON, with one more member. The hash is of all that comes before that.
std::string sealed(std::string text) {
  text.pop_back();
  text += fmt::format(R"(,"seal":"{}"}})", hash_of(text));
  return text;
}

bool is_sealed(std::string_view text, const Value& stored) {
  const std::string_view seal = stored["seal"].text();
  if (hash_of(text.substr(0, text.rfind(R"(,"seal":)"))) == seal && stored.members().back().key == "seal") return true;
  // It may only have been laid out anew.
  std::string compact = to_json(stored.without("seal"));
  compact.pop_back();
  return hash_of(compact) == seal;
}

std::string stored_text(const fs::path& file) {
  auto text = read_file(file, max_stored_bytes);
  if (!text) throw InvalidInput(text.error().message);
  return without_byte_order_mark(*std::move(text));
}

Node parse_stored(std::string_view text, const fs::path& file) {
  const auto long_recording = parse_long_recording(text, journal_nesting);
  auto parsed = long_recording ? *long_recording : parse_json(text, journal_nesting);
  if (!parsed || !parsed->is_object()) {
    throw InvalidInput(
        fmt::format("{} is damaged: {}", file.string(),
                    parsed ? "it holds no JSON object"
                           : fmt::format("{} (at byte {})", parsed.error().message, parsed.error().offset)));
  }
  Node document(*std::move(parsed), file.string());
  require_version_1(document);
  return document;
}

Value trial_value(const StoredTrial& trial) {
  if (trial.scenario.empty()) return {};
  const Conduct& conduct = trial.conduct;
  return Value::object({{"scenario", trial.scenario},
                        {"file", trial.scenario_file},
                        {"plot", trial.plot},
                        {"number", trial.number},
                        {"status", trial.status},
                        {"let", definitions_value(trial.definitions)},
                        {"task", trial.evidence.task},
                        {"answer", trial.evidence.answer},
                        {"turn_answers", trial.evidence.answers},
                        {"ran", conduct.ran},
                        {"obstacle", conduct.obstacle},
                        {"failure", conduct.failure},
                        {"doubt", conduct.doubt},
                        {"unmet_wait", conduct.unmet_wait ? Value(conduct.unmet_wait->expression) : Value()},
                        {"ready_after", conduct.ready_seq}});
}

void read_trial(const Node& stored, StoredTrial& trial) {
  trial.scenario = stored.require("scenario").text();
  trial.scenario_file = stored.require("file").text();
  trial.plot = stored.require("plot").text();
  trial.number = stored.require("number").integer(1, std::numeric_limits<int>::max());
  trial.status = stored.require("status").text();
  trial.evidence.task = stored.require("task").value();
  trial.evidence.answer = stored.require("answer").text();
  trial.evidence.answers = stored.require("turn_answers").value();
  trial.conduct = {.obstacle = stored.require("obstacle").text(),
                   .failure = stored.require("failure").text(),
                   .doubt = stored.require("doubt").text(),
                   .ran = stored.require("ran").boolean(),
                   .ready_seq = stored.require("ready_after").integer(0, trial.evidence.after.last_seq())};
  if (const Node wait = stored.require("unmet_wait"); !wait.value().is_null()) {
    trial.conduct.unmet_wait = CheckRecord{.name = "wait_for",
                                           .kind = "wait_for",
                                           .expression = wait.text(),
                                           .status = Status::fail,
                                           .detail = {"was not met when the trial ran"}};
  }
  trial.definitions = read_definitions(stored["let"]);
}

/// Whether a recording may name files of the run that it lies in.
enum class Neighbours : bool { none, read };

OpenedRecording restore(const Node& stored, const fs::path& file, Neighbours neighbours) {
  bool is_masked = stored.require("masked").boolean();
  if (stored.require("records_hash").text() != records_hash(stored.require("world").value()))
    throw InvalidInput("its first records are not those that were saved");
  const Value document = with_descriptions(stored.require("services").value(), [&](const Value& description) {
    if (!description.is_integer()) return description;
    if (neighbours == Neighbours::none)
      throw InvalidInput("it needs its run's folder; `sandlot replay --save` writes one that does not");
    const fs::path run = fs::absolute(file).parent_path().parent_path();
    const Node shared = read_stored(shared_description_file(run, description.integer()));
    is_masked |= shared["masked"].boolean_or(false);
    return shared.require("content").value();
  });
  const WorldDefinition definition = load_world(Node(document, "services"), std::nullopt);
  auto [seeded, latest, milestones] = restore_world(stored["world"], service_finder(definition));
  const World before = rebuild(seeded, latest, stored.require("agent_started_after").integer(0, latest.last_seq()));
  StoredTrial trial{.seeded = seeded, .evidence = {before, latest}, .is_masked = is_masked};
  if (!stored["trial"].value().is_null()) read_trial(stored["trial"], trial);
  return {.trial = std::move(trial), .document = stored.value(), .milestones = std::move(milestones)};
}

OpenedRecording open_text(const std::string& text, const fs::path& file, Neighbours neighbours) {
  const Value stored = parse_stored(text, file).value();
  if (stored["format"].text() != format_name) {
    throw InvalidInput(fmt::format("{} is not a recording", file.string()),
                       "`sandlot world save` writes one, and `sandlot run` one for each trial");
  }
  auto is_intact = std::async(std::launch::async, [&] { return is_sealed(text, stored); });
  try {
    OpenedRecording opened = restore(Node(stored, "recording"), file, neighbours);
    opened.is_intact = is_intact.get();
    return opened;
  } catch (const InvalidInput& damage) {
    throw InvalidInput(fmt::format("{} is damaged: {}", file.string(), damage.what()));
  }
}

}  // namespace

Recorder::Json Recorder::first_records(const World& seeded) {
  Json all{"{"};
  all.text.reserve(hashed_records_.first.size());
  for (const Collection* collection : seeded.blueprint().all_collections()) {
    const Records records = seeded.records(*collection);
    if (records.empty()) continue;
    const Json* known = memo_.find(*collection, records);
    if (known == nullptr) {
      const Value plain = archive_records(records);
      const Value masked = mask_.value(plain);
      known = &memo_.keep(*collection, records, {to_json(masked), !masked.shares(plain)});
    }
    all.text.append(all.text.size() > 1 ? "," : "").append(to_json(collection->name)).append(":").append(known->text);
    all.is_masked |= known->is_masked;
  }
  all.text += '}';
  return all;
}

std::string Recorder::text(const StoredTrial& trial, const std::function<Value(const Value&)>& describe) {
  const Evidence& evidence = trial.evidence;
  Json records = first_records(trial.seeded);
  if (records.text != hashed_records_.first) hashed_records_ = {records.text, hash_of(records.text)};
  const Value plain =
      Value::object({{"services", with_descriptions(services_document(evidence.after.blueprint()), describe)},
                     {"world", archive_blueprint(trial.seeded.blueprint())},
                     {"journal", archive_journal(evidence.after)}});
  const Value masked = mask_.value(plain);
  std::string text =
      to_json(Value::object({{"version", 1},
                             {"format", format_name},
                             {"trial", mask_.value(trial_value(trial))},
                             {"agent_started_after", std::min(evidence.before.last_seq(), evidence.after.last_seq())},
                             {"masked", trial.is_masked || records.is_masked || !masked.shares(plain)},
                             {"records_hash", hashed_records_.second}})
                  .with(masked.without("journal")));
  // The world comes last, and is opened again for its two long members.
  text.resize(text.size() - std::string_view("}}").size());
  text.reserve(text.size() + records.text.size() + usual_journal_bytes);
  text.append(R"(,"records":)").append(records.text).append(R"(,"journal":)");
  append_json(text, masked["journal"]);
  return sealed(std::move(text.append("}}")));
}

std::string recording_text(const StoredTrial& trial, const Mask& mask) { return Recorder(mask).text(trial); }

OpenedRecording open_recording(const fs::path& file) { return open_text(stored_text(file), file, Neighbours::read); }

StoredTrial parse_recording(const std::string& text, const std::string& name) {
  OpenedRecording recording = open_text(text, name, Neighbours::none);
  require_intact(recording, name);
  return std::move(recording.trial);
}

void require_intact(const OpenedRecording& recording, const fs::path& file) {
  if (!recording.is_intact)
    throw InvalidInput(
        fmt::format("{} is damaged: it was changed after it was saved, as its seal shows", file.string()));
}

StoredTrial read_recording(const fs::path& file) {
  OpenedRecording recording = open_recording(file);
  require_intact(recording, file);
  return std::move(recording.trial);
}

fs::path shared_description_file(const fs::path& run, std::int64_t number) {
  return run / "descriptions" / fmt::format("{}.json", number);
}

Node read_stored(const fs::path& file) { return parse_stored(stored_text(file), file); }

}  // namespace sandlot
