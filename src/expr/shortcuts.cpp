#include "expr/shortcuts.hpp"

#include <algorithm>
#include <functional>

#include "expr/evaluator.hpp"

namespace sandlot::expr {
namespace {

using Kind = Node::Kind;
using Groups = std::unordered_map<std::size_t, std::vector<Datum>>;

constexpr std::size_t shortest_indexed = 16;
constexpr std::size_t searches_before_index = 4;

bool has_part(const Node& node, const std::function<bool(const Node&)>& fits) {
  return fits(node) || std::ranges::any_of(node.operands, [&](const Node& operand) { return has_part(operand, fits); });
}

bool has_kind(const Node& node, Kind kind) {
  return has_part(node, [&](const Node& part) { return part.kind == kind; });
}

/// Whether it reads the variable of a macro whose slot is from `first` to before `end`.
bool reads_slots(const Node& node, std::size_t first, std::size_t end) {
  return has_part(node,
                  [&](const Node& part) { return part.kind == Kind::local && part.slot >= first && part.slot < end; });
}

/// The operands of its predicate's &&, or for all() of its ||; or else the predicate.
std::span<const Node> conditions_of(const Node& macro) {
  const Node& predicate = *predicate_of(macro);
  const bool is_chain = predicate.kind == (macro.macro == Macro::all ? Kind::disjunction : Kind::conjunction);
  return is_chain ? std::span(predicate.operands) : std::span(&predicate, 1);
}

/// The same for values that are equal. An empty sum equals the zero of a duration too.
std::size_t hash_of(const Datum& value) {
  if (value.is(Type::string | Type::bytes)) return std::hash<std::string_view>()(value.text());
  if (value.is(Type::list | Type::map | Type::optional)) return value.size();
  return std::hash<double>()(value.is(Type::number) ? value.as_double() : static_cast<double>(value.as_int()));
}

/// Of what these nodes give for an element. Nothing if one fails.
std::optional<std::size_t> hash_of(const auto& joins, const auto& side, const Datum& element, Evaluator& evaluator,
                                   Frame& frame) {
  constexpr std::size_t factor = 1'000'003;
  std::size_t hash = 0;
  for (const auto& join : joins) {
    const Datum value = evaluator.apply(*std::invoke(side, join), element, frame);
    if (value.failed()) return {};
    evaluator.budget().read(value.text().size());
    hash = hash * factor + hash_of(value);
  }
  return hash;
}

std::unordered_map<std::size_t, Datum> as_lists(Groups groups, Budget& budget) {
  std::unordered_map<std::size_t, Datum> lists;
  for (auto& [hash, elements] : groups) {
    budget.build(Datum::footprint(elements.size()));
    lists.emplace(hash, Datum::list(std::move(elements)));
  }
  return lists;
}

}  // namespace

Datum Shortcuts::Index::under(std::size_t hash) const {
  static const Datum none = Datum::list({});
  const auto found = by_hash->find(hash);
  return found != by_hash->end() ? found->second : none;
}

Shortcuts::Memory& Shortcuts::memory_of(const Node& node, const Frame& frame) {
  const auto [known, is_new] = memories_.try_emplace({&node, frame.visible_definitions});
  if (is_new) known->second.is_lasting = has_kind(node, Kind::global) && !reads_slots(node, 0, frame.locals.size());
  return known->second;
}

std::optional<Datum>* Shortcuts::lasting_value(const Node& node, const Frame& frame) {
  Memory& memory = memory_of(node, frame);
  return memory.is_lasting ? &memory.value : nullptr;
}

bool Shortcuts::is_due(Memory& memory, const Node& range, const Frame& frame) {
  return ++memory.searches == searches_before_index && !reads_slots(range, 0, frame.locals.size());
}

// One false operand settles &&, whatever the others give, and one true operand ||. So an element that fails one
// operand of a predicate's && adds nothing to exists() or filter(), and one that meets an operand of || nothing to
// all().
std::optional<Shortcuts::Index> Shortcuts::index_for(const Node& macro, const Datum& range, Evaluator& evaluator,
                                                     Frame& frame) {
  const std::size_t slot = frame.locals.size();
  const bool is_all = macro.macro == Macro::all;

  // These are evaluated for every element, so none may have a loop of its own.
  const auto is_own = [&](const Node& node) { return !reads_slots(node, 0, slot) && !has_kind(node, Kind::macro); };
  Index index;
  std::vector<const Node*> sieves;
  for (const Node& part : conditions_of(macro)) {
    if (is_own(part)) {
      sieves.push_back(&part);
    } else if (part.kind == Kind::call && part.name == (is_all ? "!=" : "==")) {
      const Node* key = &part.operands.front();
      const Node* sought = &part.operands.back();
      if (!is_own(*key)) std::swap(key, sought);
      if (is_own(*key) && !reads_slots(*sought, slot, slot + 1) && !has_kind(*sought, Kind::macro))
        index.joins.push_back({key, sought});
    }
  }
  if (sieves.empty() && index.joins.empty()) return {};

  std::vector<Datum> kept;
  Groups groups;
  bool has_all_keys = true;
  for (std::size_t at = 0; at < range.size(); ++at) {
    const Datum element = range.element(at);
    if (element.failed()) return {};
    const auto settles = [&](const Node* sieve) { return evaluator.apply(*sieve, element, frame).is_boolean(is_all); };
    if (std::ranges::any_of(sieves, settles)) continue;
    evaluator.budget().build(2 * sizeof(Datum));
    kept.push_back(element);
    const auto hash = has_all_keys ? hash_of(index.joins, &Join::key, element, evaluator, frame) : std::nullopt;
    has_all_keys = hash.has_value();
    if (hash) groups[*hash].push_back(element);
  }
  index.all = Datum::list(std::move(kept));
  if (has_all_keys) index.by_hash = as_lists(std::move(groups), evaluator.budget());
  return index;
}

Datum Shortcuts::narrowed(const Node& macro, Datum range, Evaluator& evaluator, Frame& frame) {
  if (range.size() < shortest_indexed || predicate_of(macro) == nullptr) return range;
  Memory& memory = memory_of(macro, frame);
  if (is_due(memory, macro.operands.front(), frame)) memory.index = index_for(macro, range, evaluator, frame);
  if (!memory.index) return range;
  const Index& index = *memory.index;
  const auto hash = index.by_hash ? hash_of(index.joins, &Join::sought, {}, evaluator, frame) : std::nullopt;
  return hash ? index.under(*hash) : index.all;
}

Datum Shortcuts::narrowed(const Node& in, const Datum& item, Datum list, Evaluator& evaluator, Frame& frame) {
  if (!list.is(Type::list) || list.size() < shortest_indexed) return list;
  Budget& budget = evaluator.budget();
  Memory& memory = memory_of(in, frame);
  if (is_due(memory, in.operands.back(), frame)) {
    Groups groups;
    for (std::size_t at = 0; at < list.size(); ++at) {
      Datum element = list.item(at);
      budget.spend(1);
      budget.read(element.text().size());
      if (!element.failed()) groups[hash_of(element)].push_back(std::move(element));
    }
    memory.index = Index{.by_hash = as_lists(std::move(groups), budget)};
  }
  budget.read(item.text().size());
  return memory.index ? memory.index->under(hash_of(item)) : list;
}

}  // namespace sandlot::expr
