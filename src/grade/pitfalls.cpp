#include "grade/pitfalls.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <optional>
#include <set>
#include <utility>

#include "expr/syntax.hpp"
#include "world/call.hpp"

namespace sandlot {
namespace {

using expr::Node;
using Kind = Node::Kind;

/// A list of records such as `created.slack.messages`.
struct Source {
  std::string variable;    ///< "created"
  std::string collection;  ///< "slack.messages"
  expr::Shape record;
};

class Finder {
 public:
  explicit Finder(const expr::Scope& scope) : scope_(scope) {}

  std::vector<expr::Problem> find(const Node& root) && {
    visit(root);
    if (issue_text_ && !reads_other_jira_text_) {
      found_.push_back({"an issue's `all_text` misses its comments, attachments and other parts",
                        "look in written.jira.texts", *issue_text_});
    }
    return std::move(found_);
  }

 private:
  /// Returns the records that the node is a list of, if it is one.
  std::optional<Source> visit(const Node& node) {
    if (node.kind == Kind::macro) return visit_macro(node);
    if (node.kind == Kind::global) return visit_definition(node);
    if (expr::is_global_name(node)) return source_named(node.name);
    if (const Source* source = owner_of(node)) check_field(node, *source);
    if (node.kind == Kind::call && node.operands.size() == 2) {
      check_comparison(node, node.operands[0], node.operands[1]);
      check_comparison(node, node.operands[1], node.operands[0]);
    }
    for (const Node& operand : node.operands) visit(operand);
    return {};
  }

  std::optional<Source> visit_macro(const Node& node) {
    const std::optional<Source> source = visit(node.operands.front());
    locals_.push_back(source);
    for (const Node& argument : std::span(node.operands).subspan(1)) visit(argument);
    locals_.pop_back();
    return node.macro == expr::Macro::filter ? source : std::nullopt;
  }

  /// Each is walked once, however often it is used.
  std::optional<Source> visit_definition(const Node& use) {
    const auto definition = std::ranges::find(scope_.definitions, use.name, &expr::Definition::name);
    if (definition == scope_.definitions.end()) return {};
    if (const auto known = walked_.find(use.name); known != walked_.end()) return known->second;
    const std::size_t earlier = found_.size();
    const bool had_issue_text = issue_text_.has_value();
    auto outer = std::exchange(locals_, {});
    const std::optional<Source> source = visit(definition->expression.syntax().root);
    locals_ = std::move(outer);
    for (expr::Problem& problem : std::span(found_).subspan(earlier)) problem.span = use.span;
    if (issue_text_ && !had_issue_text) issue_text_ = use.span;
    return walked_[use.name] = source;
  }

  std::optional<Source> source_named(const std::string& name) const {
    const std::size_t first = name.find('.');
    const std::size_t last = name.rfind('.');
    const auto variable = std::ranges::find(scope_.variables, name.substr(0, first), &expr::Variable::name);
    if (first == last || variable == scope_.variables.end()) return {};
    const expr::Shape* service = variable->shape.field(name.substr(first + 1, last - first - 1));
    const expr::Shape* list = service != nullptr ? service->field(name.substr(last + 1)) : nullptr;
    if (list == nullptr || variable->name == "before") return {};
    return Source{variable->name, name.substr(first + 1), list->element()};
  }

  /// Of `m.field`, the list that `m` runs over.
  const Source* owner_of(const Node& node) const {
    if (node.kind != Kind::select || node.operands.front().kind != Kind::local) return nullptr;
    const std::optional<Source>& source = locals_.at(node.operands.front().slot);
    return source && source->record.field("all_text") != nullptr ? &*source : nullptr;
  }

  void check_field(const Node& select, const Source& source) {
    const std::string_view field = select.value.text();
    if (source.variable == "created" && (field == "text" || field == "all_text" || field == "mentions")) {
      report(select, "`created` has only first versions, so this misses what the agent streams or edits in",
             fmt::format("look in written.{}", source.collection));
    }
    if (field == "all_text" && source.collection.starts_with("jira.")) {
      if (source.collection != "jira.issues") reads_other_jira_text_ = true;
      if (!issue_text_) issue_text_ = select.span;
    }
    if (field == "text" && source.record.field("blocks") != nullptr) {
      report(select, "`text` misses what is in blocks, attachments and files", "search `all_text`");
    }
  }

  void check_comparison(const Node& call, const Node& field, const Node& word) {
    const Source* source = owner_of(field);
    if (call.name != "==" || source == nullptr || field.value.text() != "author") return;
    if (word.kind != Kind::literal || word.value.text() != agent_handle) return;
    report(call, "this misses what the agent does with a person's token, or to a person's record",
           source->variable == "state"
               ? fmt::format("look in written.{}, which holds just the agent's work", source->collection)
               : fmt::format("leave it out: `{}` holds just the agent's work", source->variable));
  }

  void report(const Node& node, const char* message, std::string hint) {
    if (said_.insert(message).second) found_.push_back({message, std::move(hint), node.span});
  }

  const expr::Scope& scope_;
  std::vector<std::optional<Source>> locals_;  ///< By the slots of the enclosing macros
  std::map<std::string, std::optional<Source>> walked_;
  std::set<std::string> said_;
  std::optional<expr::Span> issue_text_;  ///< Where the `all_text` of a Jira record is first read
  bool reads_other_jira_text_ = false;
  std::vector<expr::Problem> found_;
};

}  // namespace

std::vector<expr::Problem> pitfalls_of_never(const expr::Expression& never, const expr::Scope& scope) {
  return Finder(scope).find(never.syntax().root);
}

}  // namespace sandlot
