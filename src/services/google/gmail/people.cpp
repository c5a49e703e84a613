#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/file_content.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/post.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using Type = Parameter::Type;

std::vector<mime::Address> read_people(const World& world, const Value& names) {
  std::vector<mime::Address> people;
  const Value all = names.is_list() || names.is_null() ? names : Value::list({names});
  for (const Value& name : all.items()) {
    const mime::Addresses written = mime::read_addresses(name.text());
    if (written.is_sound && name.is_string()) {
      people.insert(people.end(), written.list.begin(), written.list.end());
      continue;
    }
    for (const std::string_view piece : split(name.text(), ',')) people.push_back(read_person(world, trim(piece)));
  }
  return people;
}

void require_script(const Context& context) {
  if (context.actor.graded) throw forbidden("Only scripted people can do this.");
}

mime::Address sender_of(const Context& context) {
  require_script(context);
  const Value& from = context.args["from"];
  return read_person(context.tx.world(), from.is_null() ? caller(context).email : from.string());
}

Reply post(Context& context, mime::Letter letter) {
  const World& world = context.tx.world();
  letter.from = sender_of(context);
  fill_letter(world, context.args, letter);
  const std::string mailbox = find_account(world, letter.from.email).value_or(Account()).email;
  const Value mail = stamp(context.tx, std::move(letter));
  return stub_of(
      send(context.tx, mail,
           {.mailbox = mailbox, .thread = thread_for(world, mailbox, mail), .authorship = Authorship::direct}));
}

/// The newest that was sent to this address, and has the call's `message` as its id or in its subject.
Value message_to_answer(const Context& context, const std::string& email) {
  const std::string_view asked = context.args["message"].text();
  const PageQuery query{.limit = 1, .order = PageQuery::Order::descending, .wanted = [&](const Value& message) {
                          return message["recipients"].contains(email) && !message["is_draft"].is_true() &&
                                 (message["id"] == asked || message["subject"].text().find(asked) != std::string::npos);
                        }};
  const auto found = read_page(context.tx.world().records(messages()), query).records;
  if (found.empty()) throw not_found(fmt::format("{} has had no such message to answer.", email));
  return found.front();
}

Reply reply(Context& context) {
  const std::string email = sender_of(context).email;
  return post(context, answer_to(message_to_answer(context, email), email, context.args["all"].is_true()));
}

Reply confirm(Context& context) {
  const std::string email = sender_of(context).email;
  std::size_t count = 0;
  for (const Collection* collection : {&forwarding_addresses(), &send_as()}) {
    context.tx.world().records(*collection).for_each([&](const Value& key, const Value& record) {
      if (record["verificationStatus"] != "pending" || !key.text().ends_with(" " + email)) return;
      context.tx.put(*collection, key, record.with("verificationStatus", "accepted"));
      ++count;
    });
  }
  if (count == 0) throw not_found(fmt::format("{} has not been asked to confirm anything.", email));
  return Value::object({{"confirmed", count}});
}

std::vector<Parameter> and_letter(std::vector<Parameter> parameters) {
  parameters.insert(parameters.end(),
                    {{"from"}, {"cc", Type::any}, {"bcc", Type::any}, {"text"}, {"html"}, {"attachments", Type::any}});
  return parameters;
}

}  // namespace

mime::Address read_person(const World& world, std::string_view text) {
  if (const auto account = find_account(world, text)) return {account->name, account->email};
  const mime::Addresses written = mime::read_addresses(text);
  if (written.is_sound && written.list.size() == 1) return written.list.front();
  throw invalid_argument(fmt::format("\"{}\" is neither an email address nor a person", abbreviate(text, 200)));
}

void fill_letter(const World& world, const Value& fields, mime::Letter& letter) {
  for (const auto& [name, people] :
       {std::pair("to", &letter.to), std::pair("cc", &letter.cc), std::pair("bcc", &letter.bcc)}) {
    for (mime::Address& person : read_people(world, fields[name])) {
      if (std::ranges::find(*people, person.email, &mime::Address::email) == people->end()) {
        people->push_back(std::move(person));
      }
    }
  }
  if (fields["subject"].is_string()) letter.subject = fields["subject"].text();
  letter.text = fields["text"].text();
  letter.html = fields["html"].text();
  const Value& attachments = fields["attachments"];
  if (!attachments.is_null() && !attachments.is_list()) throw invalid_argument("attachments must be a list");
  for (const Value& each : attachments.items()) {
    if (!each["filename"].is_string() || (!each["content"].is_string() && !each["content_base64"].is_string())) {
      throw invalid_argument("an attachment needs filename, and content or content_base64");
    }
    const char* usual = each["content"].is_string() ? "text/plain" : "application/octet-stream";
    letter.attachments.push_back({each["filename"].string(),
                                  each["mimeType"].is_string() ? each["mimeType"].string() : usual,
                                  unpack_bytes(each)});
  }
}

std::vector<Operation> people_operations() {
  return {{.name = "gmail.send",
           .summary = "A person, or an outsider named as `from`, writes a mail.",
           .parameters = and_letter({{"to", Type::any}, {"subject"}}),
           .is_auxiliary = true,
           .handle = [](Context& context) { return post(context, {}); }},
          {.name = "gmail.reply",
           .summary = "A person, or an outsider named as `from`, answers a mail.",
           .parameters = and_letter({{"message"}, {"all", Type::boolean}}),
           .is_auxiliary = true,
           .handle = reply},
          {.name = "gmail.confirm",
           .summary = "The owner of an address agrees to its use for forwarding or for sending.",
           .parameters = {{"from"}},
           .is_auxiliary = true,
           .handle = confirm}};
}

}  // namespace sandlot::google::gmail
