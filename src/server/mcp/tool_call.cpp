#include "server/mcp/tool_call.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "value/json.hpp"
#include "world/arguments.hpp"
#include "world/own_service.hpp"

namespace sandlot::server::mcp {
namespace {

using Kind = ToolResult::Kind;

constexpr std::size_t max_shown_name = 100;
constexpr std::size_t max_shown_reply = 4000;

/// Ends a tool with an error, once the call that failed is in the journal.
struct ToolFailure : std::runtime_error {
  using std::runtime_error::runtime_error;
};

Refusal bad_arguments(std::string explanation) { return Refusal("invalid_arguments", std::move(explanation)); }

Refusal unknown_argument(std::string_view name, const std::vector<std::string>& known) {
  return bad_arguments(fmt::format("there is no argument `{}`; {}", abbreviate(name, max_shown_name),
                                   known.empty() ? "this tool takes none" : suggest(name, known)));
}

std::string_view describe_type(Parameter::Type type) {
  if (type == Parameter::Type::boolean) return "true or false";
  if (type == Parameter::Type::integer) return "a whole number";
  if (type == Parameter::Type::list) return "a list of strings";
  return type == Parameter::Type::json ? "a list of objects" : "a string";
}

/// A tool's own arguments in their declared types, and the first thing that is wrong with them.
Arguments read_arguments(const std::vector<ToolParameter>& parameters, const Value& sent) {
  Operation signature;
  std::vector<std::string> known;
  for (const ToolParameter& each : parameters) {
    signature.parameters.push_back({.name = each.name, .type = each.type, .required = each.required});
    known.push_back(each.name);
  }
  Arguments read = normalize(signature, sent);
  for (const Member& member : sent.members()) {
    if (std::ranges::find(known, member.key.text()) == known.end())
      return {read.values, unknown_argument(member.key.text(), known)};
  }
  for (const ToolParameter& each : parameters) {
    const Value& value = read.values[each.name];
    std::string complaint;
    if (read.problem && read.problem->detail == each.name) {
      complaint = read.problem->reason == Reason::missing_argument
                      ? "is required"
                      : fmt::format("must be {}", describe_type(each.type));
    } else if (!value.is_null() && !each.choices.empty() && !Value::list_of(each.choices).contains(value)) {
      complaint = "must be one of " + join(each.choices, ", ");
    }
    if (!complaint.empty()) return {read.values, bad_arguments(fmt::format("`{}` {}", each.name, complaint))};
  }
  return read;
}

/// An operation's args under their own names. The vendor may ignore a name that it lacks, but a model must hear of it.
Arguments read_arguments(const Operation& operation, const Value& sent) {
  const std::vector<std::string> known = argument_names(operation);
  std::vector<Member> members;
  std::optional<Refusal> problem;
  for (const auto& [name, value] : sent.members()) {
    const auto found = std::ranges::find(known, name.text());
    if (found != known.end()) {
      members.push_back({operation.parameters[static_cast<std::size_t>(found - known.begin())].name, value});
      continue;
    }
    members.push_back({name, value});
    if (!problem &&
        std::ranges::find(operation.parameters, name.text(), &Parameter::name) == operation.parameters.end())
      problem = unknown_argument(name.text(), known);
  }
  return {Value::object(std::move(members)), problem};
}

std::string explain_refusal(const Service& service, const Outcome& outcome) {
  const Reply& reply = outcome.reply;
  std::string text = fmt::format("{} refused the call: {}", service.name, reply.error);
  if (reply.status != 200) text += fmt::format(" (HTTP {})", reply.status);
  text += ".";
  if (const auto seconds = find_header(reply.headers, "Retry-After"); !seconds.empty()) {
    text += fmt::format(" Nothing was done. Wait {}s, then try again.", seconds);
  } else if (service.toolset && service.toolset->advice && !service.toolset->advice(reply.error).empty()) {
    text += fmt::format(" {}", service.toolset->advice(reply.error));
  } else if (reply.status >= 500) {
    text += " The fault is the service's. Check whether the call took effect, then try again.";
  } else if (reply.status == 401 || reply.status == 403) {
    text += " You are not allowed to do this, and trying again will not help.";
  } else if (reply.status == 404) {
    text += " Check the ids, for example by listing what exists.";
  } else if (reply.status == 400 || reply.status == 422) {
    text += " Correct what the reply names, then try again.";
  }
  // Only what the vendor would have sent: the journal's `detail` may tell of things that the caller cannot see.
  return outcome.text.empty() ? text : fmt::format("{}\n{}", text, abbreviate(outcome.text, max_shown_reply));
}

/// An operation's reply as a result. Where to find the next page or a new record may be in its headers alone.
ToolResult whole_reply(const Reply& reply) {
  Value result = reply.body;
  if (reply.text || reply.body.is_null()) {
    result = Value::object({{"status", reply.status}});
    if (reply.text && !reply.text->empty()) result = result.with("text", *reply.text);
  } else if (!result.is_object()) {
    result = Value::object({{"result", result}});
  }
  std::vector<std::string> lines;
  for (const auto& [name, value] : reply.headers) {
    const std::string lower = to_lower(name);
    if (lower != "content-type" && lower != "x-oauth-scopes") lines.push_back(fmt::format("{}: {}", name, value));
  }
  return {.text = to_json(result), .remark = join(lines, "\n")};
}

/// One call of a tool, which may come to several of its service's.
class ToolCall {
 public:
  ToolCall(HostedWorld& world, const Actor& actor, std::string_view tool) : world_(world), actor_(actor), tool_(tool) {}

  Duration delay() const { return delay_; }

  ToolResult run(const Service& service, const ToolEntry& entry, const Value& sent) {
    main_ = entry.operation;
    const std::string& operation = main_->name;
    if (entry.own == nullptr) {
      const auto [args, problem] = read_arguments(*entry.operation, sent);
      if (problem) reject(service, operation, args, *problem);
      return whole_reply(perform(service, operation, args).reply);
    }
    auto [arguments, problem] = read_arguments(entry.own->parameters, sent);
    ToolContext context{.world = world_.current(), .handle = actor_.handle, .arguments = arguments};
    context.call = [&](std::string_view name, const Value& args) {
      Outcome outcome = perform(service, name, args);
      context.world = std::move(outcome.world);
      return std::move(outcome.reply);
    };
    Value args = Value::object();
    try {
      args = entry.own->to_args(context);
    } catch (const Refusal& refusal) {
      if (!problem) problem = refusal;
    }
    if (problem) reject(service, operation, arguments.with(args), *problem);
    return {.text = to_json(entry.own->run(context, args))};
  }

  ToolResult wait(const Value& sent) {
    const auto [arguments, problem] = read_arguments(wait_parameters(), sent);
    if (problem) reject(own_service(), wait_tool, arguments, *problem);
    const auto by = parse_duration(arguments["duration"].text());
    if (!by) {
      reject(own_service(), wait_tool, arguments,
             bad_arguments(R"(`duration` must be a length of time with its unit, such as "30s", "15m" or "2d")"));
    }
    const StepOutcome outcome = world_.apply([&](const World& world) { return agent_wait(world, *by); });
    if (outcome.refusal) reject(own_service(), wait_tool, arguments, bad_arguments(outcome.refusal->message));
    return {.text = to_json(outcome.reply)};
  }

  /// Journals a call that goes no further.
  void note(const Service& service, std::string_view operation, const Value& args, const Refusal& refusal) {
    Call call = call_of(service, operation, args);
    call.rejection = refusal;
    world_.perform(call);
  }

 private:
  Call call_of(const Service& service, std::string_view operation, const Value& args) const {
    Call call{.service = &service,
              .operation = main_ != nullptr && main_->name == operation ? main_ : service.find_operation(operation),
              .name = std::string(operation),
              .args = args,
              .actor = actor_,
              .had_credential = true,
              .tool = tool_};
    prepare_call(call);
    return call;
  }

  [[noreturn]] void reject(const Service& service, std::string_view operation, const Value& args,
                           const Refusal& refusal) {
    note(service, operation, args, refusal);
    throw ToolFailure(fmt::format("Invalid arguments, so nothing was done: {}", refusal.detail));
  }

  /// Throws a ToolFailure unless the call succeeds and its reply arrives.
  Outcome perform(const Service& service, std::string_view operation, const Value& args) {
    constexpr std::string_view doubt = "The call may or may not have taken effect: check before you try again.";
    Call call = call_of(service, operation, args);
    if (call.operation == nullptr) call.rejection = Refusal(Reason::internal_error, "a tool names no operation");
    std::optional<Outcome> outcome = world_.perform(call);
    if (!outcome) throw ToolFailure("This world has ended, and takes no more calls.");
    delay_ += outcome->delay;
    if (outcome->delivery == Delivery::hang) {
      delay_ += tool_timeout;
      throw ToolFailure(
          fmt::format("{} did not answer within {}. {}", service.name, format_duration(tool_timeout), doubt));
    }
    if (outcome->delivery == Delivery::close) {
      throw ToolFailure(fmt::format("The connection to {} closed before it answered. {}", service.name, doubt));
    }
    if (!outcome->reply.error.empty() || outcome->reply.status >= 400) {
      throw ToolFailure(explain_refusal(service, *outcome));
    }
    return *std::move(outcome);
  }

  HostedWorld& world_;
  const Actor& actor_;
  Value tool_;
  const Operation* main_ = nullptr;  ///< Of the tool that is running; it may be a stand-in
  Duration delay_{};
};

void note_unknown(ToolCall& call, const Value& arguments, const Refusal& refusal) {
  const std::string_view operation = unknown_tool_operation;
  call.note(own_service(), operation.substr(operation.find('.') + 1), arguments, refusal);
}

ToolResult refuse_unknown(ToolCall& call, const Menu& menu, const std::string& name, const Value& arguments) {
  const std::vector<std::string> names = menu.names();
  const auto is_meant = [&](const std::string& each) { return menu.without_prefix(each) == menu.without_prefix(name); };
  const auto meant = std::ranges::find_if(names, is_meant);
  const std::string message =
      fmt::format("Unknown tool \"{}\"; {}", name,
                  meant != names.end() ? fmt::format("did you mean \"{}\"?", *meant) : suggest(name, names));
  note_unknown(call, arguments, Refusal("unknown_tool", message));
  return {Kind::malformed, message};
}

}  // namespace

ToolOutcome call_tool(HostedWorld& world, const Menu& menu, const Actor& actor, std::string_view name,
                      const Value& arguments, const std::optional<Refusal>& over_quota) {
  const Menu::Item* item = menu.find(name);
  const std::string shown = abbreviate(name, max_shown_name);
  ToolCall call(world, actor, item != nullptr ? item->tool.name : menu.without_prefix(shown));
  const bool is_shapeless = !arguments.is_object() && !arguments.is_null();
  const Value sent = is_shapeless ? Value::object({{"arguments", arguments}}) : Value::object().with(arguments);
  if (item == nullptr && (name != wait_tool || !menu.offers_wait())) return {refuse_unknown(call, menu, shown, sent)};
  const auto note = [&](const Refusal& refusal) {
    call.note(item != nullptr ? *item->service : own_service(),
              item != nullptr ? item->tool.operation->name : wait_tool, sent, refusal);
  };
  if (over_quota) {
    note(*over_quota);
    return {{Kind::failed, fmt::format("{}: {}", over_quota->code, over_quota->detail)}};
  }
  if (is_shapeless) {
    const Refusal refusal =
        bad_arguments(fmt::format("`arguments` must be an object, not {}", describe(arguments.kind())));
    note(refusal);
    return {{Kind::malformed, refusal.detail}};
  }
  try {
    ToolResult result = item != nullptr ? call.run(*item->service, item->tool, sent) : call.wait(sent);
    return {std::move(result), call.delay()};
  } catch (const ToolFailure& failure) {
    return {{Kind::failed, failure.what()}, call.delay()};
  }
}

void note_unread_message(HostedWorld& world, const Actor& actor, const Refusal& refusal) {
  ToolCall call(world, actor, "");
  note_unknown(call, Value::object(), refusal);
}

}  // namespace sandlot::server::mcp
