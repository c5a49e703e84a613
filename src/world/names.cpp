#include "world/names.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>
#include <unordered_set>

#include "base/text.hpp"
#include "world/deliveries.hpp"
#include "world/egress.hpp"
#include "world/fault.hpp"
#include "world/marks.hpp"
#include "world/reactions.hpp"
#include "world/service.hpp"
#include "world/toolset.hpp"
#include "world/view.hpp"

namespace sandlot {
namespace {

using Use = expr::Literal::Use;

constexpr expr::Span whole_text{0, std::string::npos};
/// Both a vocabulary and the parameter that holds one of its words.
constexpr std::string_view payee = "payee";

bool has(const std::vector<std::string>& words, std::string_view word) {
  return std::ranges::find(words, word) != words.end();
}

bool any_matches(std::string_view glob, const std::vector<std::string>& names) {
  return std::ranges::any_of(names, [&](const std::string& name) { return glob_matches(glob, name); });
}

std::vector<std::string> collection_names(const Blueprint& blueprint) {
  std::vector<std::string> names;
  std::ranges::transform(blueprint.visible_collections(), std::back_inserter(names), &Collection::name);
  return names;
}

/// Like `suggest`, but also for a name that lacks its service or spells its dots as underscores, as SDKs do.
std::string suggest_qualified(std::string_view word, const std::vector<std::string>& names) {
  const std::string dotted = "." + to_lower(replace_all(word, "_", "."));
  for (const std::string& name : names) {
    if (("." + to_lower(replace_all(name, "_", "."))).ends_with(dotted))
      return fmt::format("did you mean \"{}\"?", name);
  }
  return nearest(word, names) ? suggest(word, names) : "`sandlot check --names` lists this world's names";
}

[[noreturn]] void refuse_operation(const Node& node, const Blueprint& blueprint) {
  const std::string name = node.text();
  if (any_matches(name, blueprint.vendor_operation_names())) {
    node.fail(fmt::format("Sandlot does not emulate \"{}\"", name),
              "`sandlot check --names` lists the operations that it has");
  }
  node.fail(fmt::format("unknown operation \"{}\"", name), suggest_qualified(name, blueprint.operation_names()));
}

/// Whether the literal, used as it is, could hold for this word.
bool could_hold(const expr::Literal& literal, std::string_view word) {
  switch (literal.use) {
    case Use::equals:
      return word == literal.text;
    case Use::starts_with:
      return word.starts_with(literal.text);
    case Use::ends_with:
      return word.ends_with(literal.text);
    case Use::contains:
    case Use::matches:
      return expr::find_literal(literal, word).has_value();
    case Use::other:
      break;
  }
  return true;
}

std::string_view without_sigil(std::string_view text) {
  return text.starts_with('#') || text.starts_with('@') ? text.substr(1) : text;
}

/// Two addresses at one domain are near only if their own parts are; the long shared domain must not count.
std::optional<std::string> nearest_word(std::string_view text, const std::vector<std::string>& words) {
  const auto at = text.find('@');
  if (at == std::string_view::npos) return nearest(text, words);
  const std::string lowered = to_lower(text);
  std::optional<std::string> best;
  std::size_t best_distance = 3;
  for (const std::string& word : words) {
    const bool same_mailbox = word.starts_with(lowered.substr(0, at + 1));
    const std::size_t distance = std::min(edit_distance(lowered, to_lower(word)), same_mailbox ? 2 : best_distance);
    if (distance < best_distance) std::tie(best, best_distance) = std::pair(word, distance);
  }
  return best;
}

/// A folded YAML scalar joins its lines, so a comment in it runs on over what was written below.
void refuse_folded_comments(const Node& node, std::size_t start, const expr::Expression& expression) {
  for (const expr::Span comment : expression.comments()) {
    const std::size_t length =
        trim(std::string_view(expression.source()).substr(comment.offset, comment.length)).size();
    const Diagnostic swallows = node.diagnostic_within(
        start + comment.offset, 2, "this comment swallows the next line, because YAML joins the two",
        "write the expression after | instead, which keeps its line breaks");
    if (node.diagnostic_within(start + comment.offset + length - 1, 1, "").location.line != swallows.location.line)
      throw InvalidInput(swallows);
  }
}

/// Views of a world's records, by vocabulary.
struct Glossary {
  std::map<std::string, std::unordered_set<std::string_view>> found;
  /// Thousands of records may share one long list, as a channel's messages do their recipients.
  std::set<std::pair<const Value*, const void*>> long_lists;

  explicit Glossary(const Blueprint& blueprint) {
    auto& emails = found[vocabulary::email];
    for (const Person& person : blueprint.people) emails.insert(person.email);
  }

  void gather(const World& world, const Collection& collection) {
    const expr::Shape shape = record_shape(collection);
    world.records(collection).for_each([&](const Value&, const Value& record) { gather(shape, record); });
  }

  void gather(const expr::Shape& shape, const Value& value) {
    constexpr std::size_t long_list = 16;
    if (!shape.vocabulary().empty()) {
      auto& words = found[shape.vocabulary()];
      if (!value.text().empty()) words.insert(value.text());
    }
    if (value.items().size() >= long_list && !shape.element().vocabulary().empty()) {
      auto& words = found[shape.element().vocabulary()];
      if (!long_lists.emplace(value.items().data(), &words).second) return;
      for (const Value& item : value.items()) {
        if (!item.text().empty()) words.insert(item.text());
      }
      return;
    }
    for (const Value& item : value.items()) gather(shape.element(), item);
    for (const expr::Field& field : shape.fields()) gather(field.shape, value[field.name]);
  }
};

bool draws_on(const expr::Shape& shape, std::string_view vocabulary) {
  if (shape.kind() == expr::Shape::Kind::list) return draws_on(shape.element(), vocabulary);
  return shape.vocabulary() == vocabulary || std::ranges::any_of(shape.fields(), [&](const expr::Field& field) {
           return draws_on(field.shape, vocabulary);
         });
}

bool has_vocabulary(const Service& service, std::string_view name) {
  return std::ranges::any_of(service.collections, [&](const Collection* collection) {
    return std::ranges::any_of(collection->fields, [&](const auto& field) { return field.shape.vocabulary() == name; });
  });
}

/// The "c.args.user" of `c.args.user == LITERAL`, `LITERAL == c.args.user` or `LITERAL in c.args.user`.
std::string_view other_operand(std::string_view source, expr::Span literal) {
  const auto is_in_path = [](char c) { return is_ascii_letter(c) || is_ascii_digit(c) || c == '_' || c == '.'; };
  std::string_view before = trim(source.substr(0, literal.offset));
  if (before.ends_with("==") || before.ends_with("!=")) {
    before = trim(before.substr(0, before.size() - 2));
    std::size_t start = before.size();
    while (start > 0 && is_in_path(before[start - 1])) --start;
    return before.substr(start);
  }
  std::string_view after = trim(source.substr(std::min<std::size_t>(literal.offset + literal.length, source.size())));
  if (!after.starts_with("==") && !after.starts_with("!=") && !after.starts_with("in")) return {};
  after = trim(after.substr(2));
  return {after.begin(), std::ranges::find_if_not(after, is_in_path)};
}

}  // namespace

std::string parse_operation(const Node& node, const Blueprint& blueprint) {
  if (!has(blueprint.operation_names(), node.text())) refuse_operation(node, blueprint);
  return node.text();
}

std::string parse_operation_glob(const Node& node, const Blueprint& blueprint, Operations among) {
  const auto names = among == Operations::emulated ? blueprint.operation_names() : blueprint.vendor_operation_names();
  if (any_matches(node.text(), names)) return node.text();
  if (among == Operations::emulated) refuse_operation(node, blueprint);
  node.fail(fmt::format("unknown operation \"{}\"", node.text()), suggest_qualified(node.text(), names));
}

std::string parse_collection_glob(const Node& node, const Blueprint& blueprint) {
  const auto names = collection_names(blueprint);
  if (any_matches(node.text(), names)) return node.text();
  node.fail(fmt::format("unknown collection \"{}\"", node.text()), suggest_qualified(node.text(), names));
}

Diagnostic locate(const Node& node, const expr::Problem& problem) {
  return node.diagnostic_within(problem.span.offset, problem.span.length, problem.message, problem.hint);
}

NameChecker::NameChecker(const World& world) : world_(world) {
  const Blueprint& blueprint = world.blueprint();
  auto operations = blueprint.vendor_operation_names();
  operations.insert(operations.end(),
                    {"sandlot.advance", "sandlot.fault", "sandlot.record", "sandlot.wait", "sandlot.workspace",
                     unknown_tool_operation, script_operation, egress_operation});
  operations.insert(operations.end(),
                    {std::string(delivery_op), std::string(redelivery_op), turn_operation, wait_for_operation});
  for (const auto& service : blueprint.services) {
    // A service that lists no words leaves them to the world's records.
    for (const auto& [name, words] : service->vocabularies) {
      if (words.empty()) {
        closed_names_.emplace_back(name);
      } else {
        declared_[name] = {words, true};
      }
    }
    if (has_vocabulary(*service, payee))
      id_parameters_.push_back({std::string(payee), std::string(payee), service->name});
    services_.push_back(service->name);
    for (const Operation& operation : service->operations) {
      for (const Parameter& parameter : operation.parameters) {
        if (parameter.identifies.empty() || !has_vocabulary(*service, parameter.identifies + " id")) continue;
        id_parameters_.push_back({parameter.name, parameter.identifies + " id", service->name});
      }
    }
    for (const TimerAction& action : service->timer_actions) operations.push_back(service->name + "." + action.name);
  }
  declared_[vocabulary::operation] = {std::move(operations), true};
  declared_[vocabulary::step_id].fixed = true;
  world.for_each_entry_after(0, [&](const Entry& entry) {
    if (entry.id.is_string()) declared_[vocabulary::step_id].words.push_back(entry.id.string());
  });
  if (blueprint.script)
    std::ranges::copy(blueprint.script->ids, std::back_inserter(declared_[vocabulary::step_id].words));
  declared_[vocabulary::tool] = {tool_names(blueprint), true};
  declared_[vocabulary::actor] = {blueprint.actor_handles(), true};
  declared_[vocabulary::collection] = {collection_names(blueprint), true};
  declared_[vocabulary::failure] = {failure_names(), true};
  declared_[vocabulary::entry_kind] = {entry_kind_names(), true};
  declared_[vocabulary::change_kind] = {change_kind_names(), true};
}

const NameChecker::Vocabularies& NameChecker::all_vocabularies() const {
  if (all_) return *all_;
  Glossary gathered(world_.blueprint());
  for (const Collection* collection : world_.blueprint().visible_collections()) gathered.gather(world_, *collection);
  Vocabularies all = declared_;
  for (const auto& [name, words] : gathered.found) {
    const auto [place, is_new] = all.try_emplace(name, Words{{words.begin(), words.end()}});
    if (is_new) std::ranges::sort(place->second.words);
  }
  for (const std::string& name : closed_names_) all[name].fixed = true;
  return all_.emplace(std::move(all));
}

const NameChecker::Words* NameChecker::find_vocabulary(std::string_view name) const {
  if (name.empty()) return nullptr;
  const Vocabularies& among = declared_.contains(name) ? declared_ : all_vocabularies();
  const auto found = among.find(name);
  return found != among.end() ? &found->second : nullptr;
}

bool NameChecker::has_word_for(const expr::Literal& literal) const {
  const auto fits = [&](std::string_view word) { return could_hold(literal, word); };
  if (all_ || literal.vocabulary.empty() || declared_.contains(literal.vocabulary)) {
    const Words* own = find_vocabulary(literal.vocabulary);
    return own != nullptr && std::ranges::any_of(own->words, fits);
  }
  std::multimap<std::size_t, const Collection*> by_size;
  for (const Collection* collection : world_.blueprint().visible_collections()) {
    if (draws_on(record_shape(*collection), literal.vocabulary))
      by_size.emplace(world_.records(*collection).size(), collection);
  }
  Glossary gathered(world_.blueprint());
  for (auto next = by_size.begin(); std::ranges::none_of(gathered.found[literal.vocabulary], fits); ++next) {
    if (next == by_size.end()) return false;
    gathered.gather(world_, *next->second);
  }
  return true;
}

std::string NameChecker::id_vocabulary(std::string_view source, const expr::Literal& literal) const {
  const std::string_view operand = other_operand(source, literal.span);
  for (const IdParameter& parameter : id_parameters_) {
    const auto is_named = [&](const std::string& service) {
      return service != parameter.service && source.find(service + ".") != std::string_view::npos;
    };
    if (operand.ends_with(".args." + parameter.name) && std::ranges::none_of(services_, is_named)) {
      return parameter.vocabulary;
    }
  }
  return {};
}

std::optional<NameChecker::Doubt> NameChecker::doubt(const expr::Literal& literal) const {
  if (literal.text.empty() || has_word_for(literal)) return {};
  const Words* own = find_vocabulary(literal.vocabulary);
  if (own == nullptr) return doubt_free_text(literal.text);
  const auto& [words, fixed] = *own;
  if (!fixed) return literal.use != Use::matches ? doubt_open_word(literal, *own) : std::nullopt;
  if (literal.use != Use::equals) {
    return Doubt{fmt::format("\"{}\" fits no {}", literal.text, literal.vocabulary),
                 suggest_qualified(literal.text, words), true};
  }
  if (literal.vocabulary == vocabulary::tool) {
    const std::string bare = literal.text.substr(literal.text.find('_') + 1);
    if (has(words, bare))
      return Doubt{fmt::format("unknown tool \"{}\"", literal.text),
                   fmt::format("did you mean \"{}\"? The journal has no service's prefix in `tool`", bare), true};
  }
  const bool qualified = literal.vocabulary == vocabulary::operation || literal.vocabulary == vocabulary::collection;
  return Doubt{fmt::format("unknown {} \"{}\"", literal.vocabulary, literal.text),
               qualified ? suggest_qualified(literal.text, words) : suggest(literal.text, words), true};
}

std::optional<NameChecker::Doubt> NameChecker::doubt_open_word(const expr::Literal& literal, const Words& own) const {
  const std::string_view bare = without_sigil(literal.text);
  const std::string unknown = fmt::format("no {} in this world is \"{}\"", literal.vocabulary, literal.text);
  if (const auto near = nearest_word(bare, own.words))
    return Doubt{unknown, fmt::format("did you mean \"{}\"?", *near)};
  for (const auto& [name, other] : all_vocabularies()) {
    if (has(other.words, bare)) {
      return Doubt{unknown, fmt::format("\"{}\" is a {}; this field holds the {}", bare, name, literal.vocabulary)};
    }
  }
  if (literal.vocabulary == payee && literal.use == Use::equals) {
    return Doubt{unknown,
                 "a payee that is no vendor is kept as the agent spelt it, in lower case; "
                 "no other spelling gets past a check that names the payees that are allowed"};
  }
  // Any other word may be one that the agent is meant to create. People, though, are all known.
  if (literal.vocabulary == vocabulary::email && literal.use == Use::equals)
    return Doubt{unknown, suggest(bare, own.words)};
  return {};
}

std::optional<NameChecker::Doubt> NameChecker::doubt_free_text(const std::string& text) const {
  if (text.starts_with('@') && has(declared_.at(vocabulary::actor).words, without_sigil(text))) {
    return Doubt{fmt::format("a mention is stored as an id, not as \"{}\"", text),
                 "look for the person's address in `mentions`"};
  }
  const bool is_channel = text.starts_with('#');
  if (!is_channel && text.find('@') == std::string::npos) return {};
  const std::string kind = is_channel ? vocabulary::channel_name : vocabulary::email;
  const std::string bare(is_channel ? without_sigil(text) : text);
  if (has_word_for({.text = bare, .use = Use::equals, .vocabulary = kind})) return {};
  const Words* known = find_vocabulary(kind);
  const auto near = known != nullptr ? nearest_word(bare, known->words) : std::nullopt;
  if (!near || (!is_channel && near->find(text) != std::string::npos)) return {};
  return Doubt{fmt::format("no {} in this world is \"{}\"", kind, bare),
               fmt::format("did you mean \"{}{}\"?", is_channel ? "#" : "", *near)};
}

std::pair<expr::Expression, expr::Shape> NameChecker::analyse(const Node& node, expr::Span part,
                                                              const expr::Scope& scope,
                                                              std::vector<Diagnostic>& warnings) const {
  const auto place = [&](expr::Problem problem) {
    problem.span.offset += part.offset;
    return locate(node, problem);
  };
  const auto parsed = expr::Expression::parse(node.text().substr(part.offset, part.length));
  if (!parsed) throw InvalidInput(place(parsed.error()));
  refuse_folded_comments(node, part.offset, *parsed);
  const expr::Analysis analysis = expr::check(*parsed, scope);
  for (const expr::Problem& problem : analysis.doubts) {
    warnings.emplace_back(place(problem)).severity = Diagnostic::Severity::warning;
  }
  std::vector<Diagnostic> errors;
  std::ranges::transform(analysis.problems, std::back_inserter(errors), place);
  for (expr::Literal literal : analysis.literals) {
    if (literal.vocabulary.empty()) literal.vocabulary = id_vocabulary(parsed->source(), literal);
    const auto found = doubt(literal);
    if (!found) continue;
    Diagnostic diagnostic = place({found->message, found->hint, literal.span});
    if (!found->certain) diagnostic.severity = Diagnostic::Severity::warning;
    (found->certain ? errors : warnings).push_back(std::move(diagnostic));
  }
  if (!errors.empty()) throw InvalidInput(std::move(errors));
  return {*parsed, analysis.result};
}

expr::Expression NameChecker::expression(const Node& node, const expr::Scope& scope,
                                         std::vector<Diagnostic>& warnings) const {
  return embedded(node, whole_text, scope, warnings);
}

expr::Expression NameChecker::embedded(const Node& node, expr::Span part, const expr::Scope& scope,
                                       std::vector<Diagnostic>& warnings) const {
  return analyse(node, part, scope, warnings).first;
}

expr::Expression NameChecker::condition(const Node& node, const expr::Scope& scope,
                                        std::vector<Diagnostic>& warnings) const {
  using Kind = expr::Shape::Kind;
  auto [parsed, result] = analyse(node, whole_text, scope, warnings);
  if (result.kind() != Kind::boolean && result.kind() != Kind::any) {
    node.fail(fmt::format("this must be true or false, but it is of type {}", to_string(result)),
              result.kind() == Kind::list ? "use .exists(x, …), or compare its .size()" : "compare it with something");
  }
  return std::move(parsed);
}

}  // namespace sandlot
