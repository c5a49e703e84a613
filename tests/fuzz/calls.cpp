// An input is a script for the built-in services, with a move (see `play`) on each line. A move with an `id` lends its
// reply to later ones, which write "<<ID.member.0>>", or "<<ID.sent.0>>" for what it sent to the app. Within a longer
// text, an address of ours loses its host.

#include <algorithm>
#include <unordered_map>

#include "base/hash.hpp"
#include "base/text.hpp"
#include "grade/scope.hpp"
#include "support/inventor.hpp"
#include "support/play.hpp"
#include "support/target.hpp"
#include "value/plain_text.hpp"
#include "world/compare.hpp"

namespace sandlot::fuzz {
namespace {

constexpr std::size_t max_moves = 40;
constexpr std::size_t max_kept_turns = 12'000;

/// A move that has been made.
struct Turn {
  Value written;
  Value move;  ///< With what it took from earlier replies
  Played played;
};

using Turns = std::vector<std::shared_ptr<const Turn>>;

Value look_up(std::string_view path, const Turns& turns) {
  const std::vector<std::string_view> steps = split(path, '.');
  const auto lender = std::ranges::find_if(turns, [&](const auto& turn) { return turn->move["id"] == steps.front(); });
  if (lender == turns.end()) return {};
  const Played& played = (*lender)->played;
  Value value = Value::object({{"sent", played.sent}}).with(played.reply);
  for (const std::string_view step : std::span(steps).subspan(1)) {
    const auto position = static_cast<std::size_t>(parse_decimal(step).value_or(0));
    value = position < value.items().size() ? value.items()[position] : value[step];
  }
  return value;
}

Value filled(const Value& value, const Turns& turns) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(filled(item, turns));
    return Value::list(std::move(items));
  }
  if (value.is_object()) {
    std::vector<Member> members;
    for (const auto& [name, member] : value.members()) members.push_back({name, filled(member, turns)});
    return Value::object(std::move(members));
  }
  std::string text = value.string();
  const std::size_t open = text.find("<<");
  const std::size_t close = text.find(">>", open);
  if (close == std::string::npos) return value;
  Value found = look_up(std::string_view(text).substr(open + 2, close - open - 2), turns);
  if (close + 2 - open == text.size()) return found;
  return text.replace(open, close + 2 - open, replace_all(plain_text(found), base_url_placeholder, ""));
}

const World& world_after(const Turns& turns) { return turns.empty() ? company() : turns.back()->played.world; }

std::shared_ptr<const Turn> take_turn(const Turns& turns, const Value& written) {
  const Value move = filled(written, turns);
  return std::make_shared<const Turn>(Turn{written, move, play(world_after(turns), move)});
}

/// Most scripts start as an earlier one did. As worlds are values, they go on from where that one was.
Turns run(std::string_view script) {
  static std::unordered_map<std::uint64_t, std::shared_ptr<const Turn>> by_opening;
  if (by_opening.size() > max_kept_turns) by_opening.clear();
  Turns turns;
  std::uint64_t opening = 0;
  for (const std::string_view line : split(script, '\n')) {
    if (line.empty() || turns.size() == max_moves) continue;
    opening = stable_hash(std::to_string(opening).append(line));
    auto known = by_opening.find(opening);
    if (known == by_opening.end())
      known = by_opening.emplace(opening, take_turn(turns, parse_json(line).value_or({}))).first;
    turns.push_back(known->second);
  }
  return turns;
}

void repeat_and_grade(const Turns& turns) {
  Turns again;
  for (const auto& turn : turns) again.push_back(take_turn(again, turn->written));
  require_same(digest(world_after(turns)), digest(world_after(again)), "the same script gives the same digest");
  static const auto everything = *expr::Expression::parse("[leaks, created, updated, deleted, written, calls]");
  static const ScopeShapes shapes(company().blueprint());
  const Evidence evidence(company(), world_after(turns));
  const auto seen = expr::evaluate(everything, check_scope(evidence, shapes));
  if (!seen) fail("checks can read all that was done", seen.error().message);
}

/// What the world began with and what scripts have met since, by service.
Memory& memory_of(const Service& service, Dice& dice) {
  static std::map<const Service*, Memory> memories;
  const auto [place, is_new] = memories.try_emplace(&service);
  if (is_new) learn_records(place->second, company(), service, dice);
  return place->second;
}

/// Writes the next script.
class Author {
 public:
  Author(const Turns& turns, Dice& dice)
      : dice_(dice), turns_(turns), at_(dice.percent(40) ? turns.size() - 1 : dice.below(turns.size())) {
    const Blueprint& blueprint = company().blueprint();
    service_ = blueprint.find_service(service_name_of(turns[at_]->move));
    if (service_ == nullptr || dice.percent(3)) service_ = dice.pick(blueprint.services).get();
    known_ = &memory_of(*service_, dice);
    learn(*known_, *turns[at_]);
    for (const std::size_t each : {at_, dice.below(at_ + 1)}) learn(recent_, *turns[each]);
  }

  /// Changes one move or adds to it. A few more follow, to read what it may have stored.
  std::string write() {
    std::vector<Value> moves;
    for (std::size_t each = 0; each <= at_; ++each) moves.push_back(turns_[each]->written);
    if (dice_.percent(45)) {
      moves.back() = changed(*turns_[at_]);
      for (std::size_t each = at_ + 1; each < turns_.size() && dice_.percent(60); ++each)
        moves.push_back(turns_[each]->written);
    } else {
      if (!turns_[at_]->played.ok) moves.pop_back();
      moves.push_back(invented());
    }
    while (dice_.percent(35)) moves.push_back(invented());
    std::string script;
    for (const Value& move : moves) script += to_json(move) + "\n";
    return script;
  }

 private:
  void learn(Memory& memory, const Turn& turn) {
    if (!turn.played.ok) return;
    const std::string_view name = turn.move["call"].text();
    memory.learn(turn.move["args"], name, dice_);
    memory.learn(turn.played.sent, name, dice_);
    if (&memory == &recent_ || dice_.percent(20)) memory.learn(turn.played.reply, name, dice_);
  }

  Value with_some_actor(const Value& move) {
    static const std::vector<std::string_view> handles =
        split("agent agent agent marcus dana priya grace omar walt", ' ');
    return move.with("as", dice_.pick(handles)).with("all_scopes", dice_.percent(50));
  }

  Value changed(const Turn& turn) {
    const std::size_t roll = dice_.below(100);
    if (roll < 4) return with_some_actor(turn.written);
    if (roll < 10) return over_http(company(), turn.move);
    if (turn.move["args"].is_null()) return mutate(turn.move, "", *known_, dice_);
    const std::string_view name = turn.move["call"].text();
    const Operation* operation = service_->find_operation(name.substr(name.find('.') + 1));
    if (roll < 30 && operation != nullptr) {
      const Value more = Inventor(*service_, recent_, *known_, dice_).call(*operation)["args"];
      return turn.written.with("args", more.with(turn.written["args"]));
    }
    Value args = turn.move["args"];
    do {
      args = mutate(args, name, *known_, dice_);
    } while (dice_.percent(20));
    return turn.written.with("args", args);
  }

  Value invented() {
    static const std::vector<std::string_view> durations = split("1s 5m 2h 1d 31d 400d 63000d", ' ');
    if (dice_.percent(3)) return Value::object({{"advance", dice_.pick(durations)}});
    Inventor inventor(*service_, recent_, *known_, dice_);
    const bool uses_tool = service_->toolset && !service_->toolset->tools.empty() && dice_.percent(10);
    Value move = uses_tool ? inventor.tool(dice_.pick(service_->toolset->tools)) : inventor.call(some_operation());
    if (dice_.percent(20)) move = move.with("args", mutate(move["args"], "", *known_, dice_));
    const Value& last = turns_[at_]->move;
    if (dice_.percent(30)) return with_some_actor(move);
    return move.with("as", last["as"]).with("all_scopes", last["all_scopes"]);
  }

  /// Neighbours in the table are about the same resource.
  const Operation& some_operation() {
    const auto& all = service_->operations;
    const std::string_view name = turns_[at_]->move["call"].text();
    const Operation* last = service_->find_operation(name.substr(name.find('.') + 1));
    if (last == nullptr || dice_.percent(50)) return dice_.pick(all);
    constexpr std::size_t reach = 6;
    return all[(static_cast<std::size_t>(last - all.data()) + all.size() + dice_.below(2 * reach) - reach) %
               all.size()];
  }

  Dice& dice_;
  const Turns& turns_;
  std::size_t at_;
  const Service* service_ = nullptr;
  Memory* known_ = nullptr;
  Memory recent_;
};

}  // namespace

void try_input(std::string_view input) {
  const Turns turns = run(input);
  // This costs as much as a hundred moves.
  if (stable_hash(input) % 256 == 0) repeat_and_grade(turns);
}

}  // namespace sandlot::fuzz

std::size_t LLVMFuzzerCustomMutator(std::uint8_t* data, std::size_t size, std::size_t capacity, unsigned seed) {
  using namespace sandlot::fuzz;
  Dice dice(seed);
  Turns turns = run(text_of(data, size));
  if (turns.empty()) turns = run(R"({"advance": "1s"})");
  return hand_over(Author(turns, dice).write(), data, size, capacity);
}
