#include "services/common/objects.hpp"
#include "services/slack/channels.hpp"
#include "services/slack/content.hpp"
#include "services/slack/ids.hpp"
#include "services/slack/messages.hpp"
#include "services/slack/operations.hpp"
#include "services/slack/records.hpp"
#include "services/slack/ui/interactions.hpp"
#include "services/slack/ui/ui.hpp"
#include "value/json.hpp"

namespace sandlot::slack {
namespace {

bool has_content(const Value& args) {
  return !args["text"].text().empty() || !args["markdown_text"].text().empty() || args["blocks"].size() > 0 ||
         args["attachments"].size() > 0;
}

bool is_for_channel(const Value& args) { return args["response_type"] == "in_channel"; }

Value read_response(const World& world, const Value& args) {
  limit_text(args["text"], max_text_length);
  const Value content = read_content(world, args);
  return args["mrkdwn"] == false ? content.with("mrkdwn", false) : content;
}

/// It needs neither a scope nor membership, for the person asked for it.
void post(Transaction& tx, const Scene& scene, const Value& args) {
  const World& world = tx.world();
  const Draft draft{.channel = scene.channel,
                    .author = bot_user(world),
                    .content = read_response(world, args),
                    .parent = thread_head(world, scene.channel, args["thread_ts"]),
                    .broadcast = is_for_channel(args) && args["reply_broadcast"].is_true(),
                    .viewer = only_if(!is_for_channel(args), scene.user)};
  add_message(tx, draft, tx.now());
}

void respond_in(Transaction& tx, const Scene& scene, const Value& args) {
  require_unarchived(scene.channel);
  if (args["delete_original"].is_true()) {
    if (!scene.message.is_null()) remove_message(tx, scene.message);
    if (has_content(args)) post(tx, scene, args);
  } else if (!scene.message.is_null() && args["replace_original"] != false) {
    // It keeps its audience, whatever the `response_type`.
    edit_message(tx, scene.channel, scene.message, read_response(tx.world(), args));
  } else {
    post(tx, scene, args);
  }
}

Reply respond(Context& context) {
  respond_in(context.tx, use_hook(context.tx, context.args["hook"]), context.args);
  return ok();
}

/// An answer for the whole channel shows the command too, as the person's message.
Reply acknowledge_command(Context& context) {
  Transaction& tx = context.tx;
  const Scene scene = hook_scene(tx.world(), context.args["hook"]);
  if (is_for_channel(context.args)) {
    std::vector<Member> typed = setting_of(scene.channel, scene.user);
    const Value ts = next_ts(tx.world(), tx.now());
    typed.insert(typed.end(), {{"ts", ts}, {"is_ephemeral", false}});
    add_content(typed, tx.world(), Value::object({{"text", context.args["command"]}}));
    tx.put(messages(), ts, Value::object(std::move(typed)), Authorship::derived);
  }
  if (has_content(context.args)) post(tx, scene, context.args);
  return ok();
}

Reply acknowledge_action(Context& context) {
  respond_in(context.tx, hook_scene(context.tx.world(), context.args["hook"]), context.args);
  return ok();
}

/// JSON, whatever the Content-Type says, or a form with JSON in `payload`.
Result<Value, JsonError> read_body(const WireRequest& request) {
  const bool is_json = request.kind == WireRequest::Body::json;
  if (is_json && request.body_error.empty()) return request.body;
  const Value& field = request.body["payload"];
  return parse_json(field.is_string() ? field.string() : request.scrub(std::string(request.bytes)));
}

}  // namespace

void decode_response(const WireRequest& request, Call& call) {
  call.name = response_url_operation;
  call.operation = call.service->find_operation(call.name);
  call.actor = Actor{.handle = std::string(agent_handle), .graded = true};
  const auto parsed = read_body(request);
  const Value body = parsed ? *parsed : Value();
  call.args = Value::object().with(body).with("hook", request.segments.back());
  if (request.kind == WireRequest::Body::too_large) {
    call.rejection = Refusal(Reason::body_too_large, request.body_error);
  } else if (request.method != "POST" || !body.is_object()) {
    call.rejection = Refusal("invalid_payload", "a `response_url` takes a POST of a JSON object" +
                                                    (parsed ? "" : ": " + parsed.error().message));
  }
}

int response_url_status(std::string_view error) {
  if (error.ends_with("_url")) return 404;
  if (error == "is_archived") return 410;
  return error == "access_denied" || error == "token_expired" ? 403 : 400;
}

std::vector<Operation> response_operations() {
  using namespace parameter;
  const auto parameters = with_content_parameters(
      {required(text("hook")), text("response_type"), flag("replace_original"), flag("delete_original"),
       text("thread_ts"), flag("reply_broadcast"), flag("mrkdwn"), flag("unfurl_links"), flag("unfurl_media")});
  auto command_parameters = parameters;
  command_parameters.push_back(required(text("command")));
  return {
      {.name = std::string(response_url_operation),
       .route = std::string(response_url_path) + "{hook}",
       .summary = "Answers an interaction with a message, or replaces or deletes the message that it came from.",
       .parameters = parameters,
       .handle = respond},
      {.name = "ack.command",
       .summary = "The message in the app's acknowledgement of a command.",
       .parameters = command_parameters,
       .handle = acknowledge_command},
      {.name = "ack.action",
       .summary = "The message in the app's acknowledgement of a click in a legacy attachment.",
       .parameters = parameters,
       .handle = acknowledge_action},
  };
}

}  // namespace sandlot::slack
