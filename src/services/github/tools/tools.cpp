#include "services/github/tools/tools.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iterator>
#include <utility>

#include "base/text.hpp"
#include "services/common/tool_arguments.hpp"
#include "services/github/core/part.hpp"
#include "services/github/parts.hpp"

namespace sandlot::github {
namespace tools {
namespace {

using Type = Parameter::Type;

std::string snake_case(std::string_view name) {
  std::string result;
  char previous = 'A';
  for (const char letter : name) {
    if (letter >= 'A' && letter <= 'Z' && previous >= 'a') result += '_';
    result += previous = letter;
  }
  return to_lower(result);
}

bool is_plumbing(std::string_view key) {
  return key == "url" || key == "node_id" || key == "_links" || (key.ends_with("_url") && key != "html_url");
}

/// People and repositories within another thing shrink to their names.
Value slim(const Value& value, bool is_nested) {
  if (value.is_list()) {
    std::vector<Value> items;
    for (const Value& item : value.items()) items.push_back(slim(item, is_nested));
    return Value::list(std::move(items));
  }
  if (!value.is_object()) return value;
  for (const char* name : {"login", "full_name"}) {
    if (is_nested && value[name].is_string()) return Value::object({{name, value[name]}});
  }
  std::vector<Member> members;
  for (const auto& [key, member] : value.members()) {
    if (!is_plumbing(key.text())) members.push_back({key, slim(member, key != "items")});
  }
  return Value::object(std::move(members));
}

void require_usable(const Method& method, const Value& arguments) {
  for (const auto& [name, value] : arguments.members()) {
    if (is_listed(name.text(), method.refuses) && is_meant(value))
      throw bad_arguments(fmt::format("the method {} does not take `{}`", method.name, name.text()));
  }
}

}  // namespace

ToolParameter text(std::string name, std::string description, std::vector<std::string> choices) {
  return {std::move(name), Type::string, false, std::move(description), std::move(choices)};
}
ToolParameter integer(std::string name, std::string description) {
  return {std::move(name), Type::integer, false, std::move(description)};
}
ToolParameter flag(std::string name, std::string description) {
  return {std::move(name), Type::boolean, false, std::move(description)};
}
ToolParameter texts(std::string name, std::string description) {
  return {std::move(name), Type::list, false, std::move(description)};
}
ToolParameter objects(std::string name, std::string description) {
  return {std::move(name), Type::json, false, std::move(description)};
}
ToolParameter required(ToolParameter parameter) {
  parameter.required = true;
  return parameter;
}

std::vector<ToolParameter> in_repository(std::vector<ToolParameter> parameters) {
  parameters.insert(parameters.begin(), {required(text("owner", "The organization or user that has the repository.")),
                                         required(text("repo", "The repository's name, without its owner."))});
  return parameters;
}

std::vector<ToolParameter> paged(std::vector<ToolParameter> parameters) {
  parameters.push_back(integer("page", "From 1."));
  parameters.push_back(integer("perPage", "30 by default, and 100 at most."));
  return parameters;
}

Value api_args(const ToolContext& context) {
  std::vector<Member> args;
  for (const auto& [name, value] : context.arguments.members()) {
    if (name != "method" && !value.is_null()) args.push_back({snake_case(name.text()), value});
  }
  return Value::object(std::move(args));
}

Value at_repository(const Value& args, std::initializer_list<Member> more) {
  std::vector<Member> members{{"owner", args["owner"]}, {"repo", args["repo"]}};
  std::ranges::copy_if(more, std::back_inserter(members), [](const Member& each) { return !each.value.is_null(); });
  return Value::object(std::move(members));
}

Value digest(const Reply& reply) {
  if (reply.body.is_null()) return Value::object({{"status", reply.status}});
  const Value body = slim(reply.body, false);
  const bool has_next = find_header(reply.headers, "Link").find(R"(rel="next")") != std::string_view::npos;
  if (body.is_list()) return Value::object({{"items", body}, {"has_next_page", has_next}});
  return has_next || body["items"].is_list() ? body.with("has_next_page", has_next) : body;
}

Tool complete(Tool tool) {
  if (!tool.to_args) tool.to_args = api_args;
  if (!tool.run) {
    tool.run = [operation = tool.operation](ToolContext& context, const Value& args) {
      return digest(context.call(operation, args));
    };
  }
  return tool;
}

Tool by_method(Tool tool, std::string description, const std::vector<Method>& methods) {
  std::vector<std::string> names;
  std::ranges::transform(methods, std::back_inserter(names), &Method::name);
  tool.parameters.insert(tool.parameters.begin(), required(text("method", std::move(description), std::move(names))));
  tool.operation = methods.front().operation;
  tool.to_args = [methods](const ToolContext& context) {
    for (const Method& method : methods) {
      if (context.arguments["method"].text() == method.name) require_usable(method, context.arguments);
    }
    return api_args(context);
  };
  tool.run = [methods](ToolContext& context, const Value& args) {
    const auto method = std::ranges::find(methods, context.arguments["method"].text(), &Method::name);
    return digest(context.call(method->operation, args));
  };
  return tool;
}

}  // namespace tools

Part tool_part() {
  return {.extend = [](Service&, Toolset& toolset) {
    for (const auto family : {tools::repository_tools, tools::issue_tools, tools::pull_tools}) {
      for (Tool& tool : family()) toolset.tools.push_back(tools::complete(std::move(tool)));
    }
  }};
}

}  // namespace sandlot::github
