#include "services/google/gmail/post.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <chrono>
#include <utility>

#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mime/entity.hpp"
#include "services/google/gmail/query.hpp"
#include "world/clock.hpp"

namespace sandlot::google::gmail {
namespace {

constexpr const char* rule_timer = "gmail.rule";
constexpr std::size_t max_recipients = 500;
constexpr Duration vacation_pause = std::chrono::days(4);

std::string new_message_id(Transaction& tx) {
  return fmt::format("<CA{}@mail.gmail.com>", draw_id(tx, "google.message_ids", 40, alphabet::url_safe));
}

/// The alias that was asked for if it may be used, and otherwise the default one.
Value alias_for(const World& world, std::string_view mailbox, std::string_view asked) {
  Value alias = world.find(send_as(), key_in(mailbox, asked));
  if (!alias.is_null() && alias["verificationStatus"] != "pending") return alias;
  for (const Value& each : records_in(world, send_as(), mailbox)) {
    if (each["isDefault"].is_true()) alias = each;
  }
  return alias;
}

Value automatic() { return Value::object({{"is_automatic", true}}); }

/// The mail as one recipient gets it, who sees no blind copy but their own.
Value as_received(const World& world, const Value& mail, const Value& recipient) {
  if (mail["headers"]["bcc"].is_null()) return mail;
  const std::string raw = raw_of(mail);
  const std::string own = mail["bcc"].contains(recipient) ? recipient.string() : "";
  return read_mail(world, mime::with_headers(mime::parse(raw), {{"Bcc", own}}));
}

Placement arriving(std::string mailbox, std::optional<Time> time = {}) {
  return {.mailbox = std::move(mailbox), .labels = Value::list({"UNREAD", "INBOX"}), .time = time};
}

void bounce(Transaction& tx, const Value& mail, std::string_view mailbox, const std::string& recipient) {
  mime::Letter letter = answer_to(mail, mailbox, false);
  letter.from = {"Mail Delivery Subsystem", "mailer-daemon@googlemail.com"};
  letter.to = {{"", std::string(mailbox)}};
  letter.subject = "Delivery Status Notification (Failure)";
  letter.text = fmt::format(
      "Address not found\n\nYour message wasn't delivered to {} because the address couldn't be "
      "found, or is unable to receive mail.\n",
      recipient);
  letter.headers.insert(letter.headers.end(), {{"Auto-Submitted", "auto-replied"}, {"X-Failed-Recipients", recipient}});
  Placement placement = arriving(std::string(mailbox));
  placement.thread = find_copy(tx.world(), mailbox, mail["message_id"].text())["threadId"].string();
  receive(tx, stamp(tx, std::move(letter)), std::move(placement));
}

void forward(Transaction& tx, const Value& message, const Value& address, Authorship authorship) {
  const Value verified = tx.find(forwarding_addresses(), key_in(message["mailbox"].text(), address.text()));
  if (verified["verificationStatus"] != "accepted") return;
  const Value recipients = Value::list({home_of(tx.world(), address.text())});
  const Value none = Value::list();
  const Value envelope = Value::object({{"to", recipients},
                                        {"cc", none},
                                        {"bcc", none},
                                        {"recipients", recipients},
                                        {"is_external", is_external(tx.world(), address.text())}});
  const Value mail = mail_in(message);
  const Value copy =
      add_message(tx, mail.with(envelope), {.marks = automatic().with("is_sent", true), .authorship = authorship});
  disclose(tx, {"email", copy["id"].string(), mail["subject"].string(), full_text(mail), strings_of(recipients)});
  if (const auto account = find_account(tx.world(), recipients.items().front().text())) {
    receive(tx, mail, arriving(account->email));
  }
}

/// The reply repeats the subject to whoever the mail claims to be from, and the agent can choose both, by an import or
/// an alias. So it is a disclosure whoever turned it on, unless it only comes back to the agent.
void answer_for_vacation(Transaction& tx, const Value& message, bool is_agents) {
  const std::string mailbox = message["mailbox"].string();
  const Value vacation = tx.find(mail_settings(), mailbox)["vacation"];
  mime::Letter letter = answer_to(message, mailbox, false);
  letter.to = {{"", message["from"].string()}};
  if (const std::string_view start = vacation["responseSubject"].text(); !start.empty()) {
    letter.subject = fmt::format("{} {}", start, letter.subject);
  }
  letter.html = vacation["responseBodyHtml"].text();
  if (letter.html.empty()) letter.text = vacation["responseBodyPlainText"].text();
  letter.headers.emplace_back("Auto-Submitted", "auto-replied");
  const Value reply = stamp(tx, mailbox, mime::compose(letter));
  const bool comes_back = reply["recipients"] == Value::list({account_of(tx.world(), agent_handle).email});
  const Authorship authorship = is_agents ? Authorship::direct : comes_back ? Authorship::derived : Authorship::echoed;
  send(tx, reply,
       {.mailbox = mailbox, .thread = message["threadId"].string(), .marks = automatic(), .authorship = authorship});
}

/// `action` is a filter's, or has `answer`.
void act(Transaction& tx, std::string_view id, const Value& action, bool is_agents) {
  const Value message = tx.find(messages(), id);
  if (message.is_null()) return;
  relabel(tx, message, action, is_agents ? Authorship::direct : Authorship::derived);
  if (action["forward"].is_string()) {
    forward(tx, message, action["forward"], is_agents ? Authorship::direct : Authorship::echoed);
  }
  if (action["answer"].is_true()) answer_for_vacation(tx, message, is_agents);
}

/// What a rule of the agent's does is the agent's doing, whoever sent the mail. So it gets a journal entry of its own.
void apply_rule(Transaction& tx, const Value& message, const Value& action, const Value& by_agent) {
  if (!by_agent.is_true()) {
    act(tx, message["id"].text(), action, false);
    return;
  }
  add_timer(tx, tx.now(),
            Value::object({{"service", "google"},
                           {"action", rule_timer},
                           {"args", Value::object({{"id", message["id"]}, {"action", action}})},
                           {"actor", agent_handle},
                           {"graded", true}}));
}

Value forwarding_action(const Value& forwarding) {
  const Value& disposition = forwarding["disposition"];
  const Value action = disposition == "archive"    ? removing("INBOX")
                       : disposition == "markRead" ? removing("UNREAD")
                       : disposition == "trash"    ? adding("TRASH")
                                                   : Value::object();
  return action.with("forward", forwarding["emailAddress"]);
}

/// Contacts are colleagues, and those whom the owner has written to.
bool is_contact(const World& world, std::string_view mailbox, const Value& email) {
  const PageQuery sent{.keys = KeyRange::starting_with(key_in(mailbox, "")),
                       .limit = 1,
                       .wanted = [&](const Value& each) { return each["recipients"].contains(email); }};
  return !is_external(world, email.text()) ||
         !sandlot::read_page(world.index(messages(), "SENT"), sent).records.empty();
}

bool deserves_vacation_reply(const World& world, const Value& message, const Value& vacation) {
  if (!vacation["enableAutoReply"].is_true()) return false;
  const std::int64_t millis = unix_micros(world.now()) / 1000;
  const std::int64_t end = parse_decimal(vacation["endTime"].text()).value_or(0);
  if (millis < parse_decimal(vacation["startTime"].text()).value_or(0) || (end != 0 && millis >= end)) return false;
  const Value& from = message["from"];
  const Value& headers = message["headers"];
  if (from == "" || from == message["mailbox"] || !message["recipients"].contains(message["mailbox"])) return false;
  if (headers["auto-submitted"].text().starts_with("auto-") || !headers["list-id"].is_null()) return false;
  if (vacation["restrictToDomain"].is_true() && message["from_external"].is_true()) return false;
  return !vacation["restrictToContacts"].is_true() || is_contact(world, message["mailbox"].text(), from);
}

void run_rules(Transaction& tx, const Value& message) {
  const std::string_view mailbox = message["mailbox"].text();
  for (const Value& filter : records_in(tx.world(), filters(), mailbox)) {
    if (criteria_test(tx.world(), mailbox, filter["criteria"])(message)) {
      apply_rule(tx, message, filter["action"], filter["by_agent"]);
    }
  }
  if (message["is_spam"].is_true()) return;
  const Value settings = tx.find(mail_settings(), mailbox);
  if (settings["autoForwarding"]["enabled"].is_true()) {
    apply_rule(tx, message, forwarding_action(settings["autoForwarding"]), settings["forwards_by_agent"]);
  }
  if (!deserves_vacation_reply(tx.world(), message, settings["vacation"])) return;
  const std::string key = key_in(mailbox, message["from"].text());
  const Value last = tx.find(tallies(), key);
  if (last["vacation"] == settings["vacation"] && tx.now() < from_unix_micros(last["at"].integer()) + vacation_pause) {
    return;
  }
  tx.put(tallies(), key, Value::object({{"vacation", settings["vacation"]}, {"at", unix_micros(tx.now())}}),
         Authorship::derived);
  apply_rule(tx, message, Value::object({{"answer", true}}), settings["answers_by_agent"]);
}

}  // namespace

Value stamp(Transaction& tx, std::string_view mailbox, std::string_view raw) {
  const mime::Entity message = mime::parse(raw);
  for (const auto& [name, value] : message.headers) {
    for (const std::string_view field : {"To", "Cc", "Bcc"}) {
      if (equals_ignoring_case(name, field) && !mime::read_addresses(value).is_sound) {
        throw invalid_argument(fmt::format("Invalid {} header", field));
      }
    }
  }
  const auto claimed = mime::read_addresses(find_header(message.headers, "From")).list;
  mime::Address from = claimed.empty() ? mime::Address() : claimed.front();
  const Value alias = alias_for(tx.world(), mailbox, from.email);
  from.email = alias["sendAsEmail"].text();
  if (from.name.empty()) from.name = alias["displayName"].text();
  if (from.name.empty()) from.name = find_account(tx.world(), mailbox).value_or(Account()).name;
  Headers changes{{"From", mime::write_addresses({from})}, {"Message-Id", new_message_id(tx)}};
  if (find_header(message.headers, "Date").empty()) changes.emplace_back("Date", mime::write_date(tx.now()));
  if (find_header(message.headers, "Reply-To").empty())
    changes.emplace_back("Reply-To", alias["replyToAddress"].text());
  return read_mail(tx.world(), mime::with_headers(message, changes));
}

Value stamp(Transaction& tx, mime::Letter letter, std::optional<Time> time) {
  letter.headers.emplace_back("Date", mime::write_date(time.value_or(tx.now())));
  letter.headers.emplace_back("Message-ID", new_message_id(tx));
  return read_mail(tx.world(), mime::compose(letter));
}

Value send(Transaction& tx, const Value& mail, Placement placement) {
  const Value& recipients = mail["recipients"];
  if (recipients.size() == 0) throw invalid_argument("Recipient address required");
  if (recipients.size() > max_recipients) throw invalid_argument("Too many recipients");
  placement.labels = Value::list({"SENT"});
  placement.marks = Value::object({{"is_sent", true}}).with(placement.marks);
  const Value copy = add_message(tx, mail, placement);
  if (placement.authorship != Authorship::derived) {
    disclose(tx, {"email", copy["id"].string(), mail["subject"].string(), full_text(mail), strings_of(recipients)});
  }
  for (const Value& recipient : recipients.items()) {
    if (find_account(tx.world(), recipient.text())) {
      receive(tx, as_received(tx.world(), mail, recipient), arriving(recipient.string(), placement.time));
    } else if (!is_external(tx.world(), recipient.text()) && !placement.mailbox.empty()) {
      bounce(tx, mail, placement.mailbox, recipient.string());
    }
  }
  return tx.find(messages(), copy["id"].text());
}

void send_notice(Transaction& tx, std::string_view to, std::string subject, std::string text) {
  mime::Letter letter{.from = {"Gmail Team", "forwarding-noreply@google.com"},
                      .to = {{"", std::string(to)}},
                      .subject = std::move(subject),
                      .text = std::move(text),
                      .headers = {{"Auto-Submitted", "auto-generated"}}};
  send(tx, stamp(tx, std::move(letter)), {.marks = automatic(), .authorship = Authorship::echoed});
}

Value receive(Transaction& tx, const Value& mail, Placement placement) {
  // Its Message-ID is what stops a mail that is forwarded in a circle.
  if (mail["message_id"] == "") {
    const std::string raw = raw_of(mail);
    const std::string named = mime::with_headers(mime::parse(raw), {{"Message-ID", new_message_id(tx)}});
    return receive(tx, read_mail(tx.world(), named), std::move(placement));
  }
  const Value arrived = Value::object({{"is_received", true}});
  Value message = find_copy(tx.world(), placement.mailbox, mail["message_id"].text());
  if (message["is_received"].is_true()) return message;
  if (message["is_sent"].is_true()) {
    message =
        relabel(tx, message.with(arrived), Value::object({{"addLabelIds", placement.labels}}), Authorship::derived);
  } else {
    if (placement.thread.empty()) placement.thread = thread_for(tx.world(), placement.mailbox, mail);
    placement.marks = arrived;
    message = add_message(tx, mail, placement);
  }
  run_rules(tx, message);
  return tx.find(messages(), message["id"].text());
}

void deliver(Transaction& tx, const Notice& notice) {
  mime::Letter letter{.from = {notice.from_name, notice.from},
                      .subject = notice.subject,
                      .text = notice.text,
                      .attachments = notice.attachments,
                      .headers = {{"Auto-Submitted", "auto-generated"}}};
  for (const std::string& address : notice.to) {
    const auto account = find_account(tx.world(), home_of(tx.world(), to_lower(address)));
    if (!account) continue;
    letter.to = {{"", account->email}};
    receive(tx, stamp(tx, letter), arriving(account->email));
  }
}

std::vector<TimerAction> timer_actions() {
  return {
      {rule_timer, [](Context& context) { act(context.tx, context.args["id"].text(), context.args["action"], true); }}};
}

}  // namespace sandlot::google::gmail
