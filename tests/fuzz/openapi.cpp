// An input is an API description, which is loaded, served and called. Its `x-section` is the service's section of a
// world, and `x-files` has the text of any files of records. No file is read.

#include <algorithm>

#include "base/hash.hpp"
#include "base/utf8.hpp"
#include "services/openapi/exercises.hpp"
#include "services/openapi/openapi.hpp"
#include "support/inventor.hpp"
#include "support/play.hpp"
#include "support/target.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

constexpr int calls = 6;
/// Aliases and `generate` let a small input ask for more than the sanitizers can make in the time that it has.
constexpr std::size_t max_description_bytes = 200'000;
constexpr std::int64_t max_generated = 20;

void require_readable(const Diagnostic& diagnostic) {
  const std::string text = render(diagnostic);
  require(!diagnostic.message.empty() && utf8::is_valid(text), "a diagnostic is text", text);
}

bool generates_many(const Value& value) {
  return value["generate"].number() > max_generated || value["generate"].is_string() ||
         std::ranges::any_of(value.items(), generates_many) ||
         std::ranges::any_of(value.members(), generates_many, &Member::value);
}

Value endpoint_names(const openapi::Description& description) {
  std::vector<Value> names;
  names.reserve(description.endpoints.size());
  for (const openapi::Endpoint& endpoint : description.endpoints) names.emplace_back(endpoint.name);
  return Value::list(std::move(names));
}

/// What `spec inspect` and `library` make of it.
void inspect(const openapi::Description& description) {
  openapi::Model model;
  openapi::infer(model, description, "api", {});
  openapi::inspection_text(openapi::inspect(description, model));
  openapi::find_exercises(description, model, {});
}

World seeded_world(const std::shared_ptr<const openapi::Description>& description) {
  const Value& document = description->bundle;
  const auto read = [&](const Node& path) {
    return openapi::RecordFile{path.text(), document["x-files"][path.text()].string()};
  };
  const Node section = openapi::inline_records(Node(Value::object().with(document["x-section"]), input_name), read);
  const auto service = openapi::service("api", description, section);
  auto tx = Transaction::seeding(World(std::make_shared<const Blueprint>(Blueprint{.services = {service}})));
  service->seed(tx, section);
  return tx.world();
}

void make_calls(World world, Dice& dice) {
  const Service& service = *world.blueprint().services.front();
  if (service.operations.empty()) return;
  Memory memory;
  learn_records(memory, world, service, dice);
  for (int count = 0; count < calls; ++count) {
    Value move = Inventor(service, memory, memory, dice).call(dice.pick(service.operations));
    if (dice.percent(40)) move = over_http(world, move);
    Played played = play(world, move);
    if (played.ok) memory.learn(played.reply, move["call"].text(), dice);
    world = std::move(played.world);
  }
}

void serve(std::string_view input) {
  const auto description =
      std::make_shared<const openapi::Description>(openapi::parse_description(std::string(input), input_name));
  std::ranges::for_each(description->warnings, require_readable);
  const Value& document = description->bundle;
  if (document.footprint() > max_description_bytes || generates_many(document["x-section"])) return;
  Dice dice(stable_hash(input));
  if (dice.percent(10)) {
    require_same(endpoint_names(*description),
                 endpoint_names(openapi::parse_description(to_json(document), input_name)),
                 "a stored description has the same operations");
  }
  if (dice.percent(20)) inspect(*description);
  make_calls(seeded_world(description), dice);
}

}  // namespace

void try_input(std::string_view input) {
  try {
    serve(input);
  } catch (const InvalidInput& invalid) {
    std::ranges::for_each(invalid.diagnostics(), require_readable);
  }
}

}  // namespace sandlot::fuzz

/// Mostly changes the document's tree, since few changes of its bytes leave it readable.
std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  using namespace sandlot;
  using namespace sandlot::fuzz;
  static Memory memory;
  Dice dice(seed);
  const std::string text(text_of(data, size));
  Value document = parse_json(text).value_or({});
  try {
    if (document.is_null()) document = parse_yaml_document(text, input_name).value();
  } catch (const InvalidInput&) {
    return LLVMFuzzerMutate(data, size, capacity);
  }
  if (dice.percent(5) || document.footprint() > max_description_bytes) return LLVMFuzzerMutate(data, size, capacity);
  if (dice.percent(10)) memory.learn(document, "", dice);
  return hand_over(to_json(mutate(document, "", memory, dice)), data, size, capacity);
}
