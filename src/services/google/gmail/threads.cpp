#include <algorithm>
#include <utility>

#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mailbox.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

std::vector<Value> asked_messages(const Context& context) { return own_thread(context, context.args["id"].text()); }

Value outline_of(const std::vector<Value>& thread) {
  const Value& latest = std::ranges::max(thread, {}, [](const Value& each) { return each["historyId"].integer(); });
  return Value::object({{"id", latest["threadId"]}, {"historyId", latest["historyId"].number_text()}});
}

Value render(const std::vector<Value>& thread, const std::function<Value(const Value&)>& render_one) {
  std::vector<Value> rendered(thread.size());
  std::ranges::transform(thread, rendered.begin(), render_one);
  return outline_of(thread).with("messages", Value::list(std::move(rendered)));
}

/// A thread stands in the list where its newest match does, so no page repeats one.
Reply list_threads(Context& context) {
  const World& world = context.tx.world();
  const Selection matching = select_messages(context, context.args["labelIds"]);

  Selection newest = matching;
  newest.matches = [&](const Value& message) {
    if (!matching.matches(message)) return false;
    const Shelf thread = thread_shelf(world, matching.mailbox, message["threadId"].text());
    const std::string own = thread.key_of(message);
    bool is_newest = true;
    thread.records.ascend(std::string_view(own), [&](const Value& key, const Value& other) {
      if (!key.text().starts_with(thread.prefix)) return false;
      is_newest = key.text() == own || !matching.matches(other);
      return is_newest;
    });
    return is_newest;
  };
  return list_selected(context, "threads", newest, [&](const Value& message) {
    const auto thread = thread_messages(world, matching.mailbox, message["threadId"].text());
    return outline_of(thread).with("snippet", thread.back()["snippet"]);
  });
}

Reply get(Context& context) {
  return render(asked_messages(context), [&](const Value& message) { return render_message(context, message); });
}

Reply relabel_all(Context& context, const Value& change) {
  std::vector<Value> thread = asked_messages(context);
  for (Value& message : thread) message = relabel(context.tx, message, change);
  return render(thread, stub_of);
}

Reply modify(Context& context) {
  check_modification(context);
  return relabel_all(context, context.args);
}

Reply remove(Context& context) {
  for (const Value& message : asked_messages(context)) erase_message(context.tx, message);
  return rest::no_content();
}

}  // namespace

Endpoints thread_endpoints() {
  return {{.name = "gmail.users.threads.list",
           .route = "GET /gmail/v1/users/{userId}/threads",
           .summary = "Lists the threads that have a matching message, newest first.",
           .query = and_list_inputs({texts("labelIds")}),
           .gaps = "The search operators AROUND and header:",
           .handle = list_threads},
          {.name = "gmail.users.threads.get",
           .route = "GET /gmail/v1/users/{userId}/threads/{id}",
           .summary = "Gets a thread's messages, oldest first.",
           .query = {text("format").one_of("minimal full metadata MINIMAL FULL METADATA"), texts("metadataHeaders")},
           .handle = get},
          {.name = "gmail.users.threads.modify",
           .route = "POST /gmail/v1/users/{userId}/threads/{id}/modify",
           .summary = "Changes the labels of each message in a thread.",
           .body = {add_labels_input, remove_labels_input},
           .handle = modify},
          {.name = "gmail.users.threads.trash",
           .route = "POST /gmail/v1/users/{userId}/threads/{id}/trash",
           .summary = "Moves a thread to the trash.",
           .destroys = true,
           .handle = [](Context& context) { return relabel_all(context, adding("TRASH")); }},
          {.name = "gmail.users.threads.untrash",
           .route = "POST /gmail/v1/users/{userId}/threads/{id}/untrash",
           .summary = "Takes a thread out of the trash.",
           .handle = [](Context& context) { return relabel_all(context, removing("TRASH")); }},
          {.name = "gmail.users.threads.delete",
           .route = "DELETE /gmail/v1/users/{userId}/threads/{id}",
           .summary = "Deletes a thread for good.",
           .handle = remove}};
}

}  // namespace sandlot::google::gmail
