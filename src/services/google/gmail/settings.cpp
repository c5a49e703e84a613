#include <fmt/core.h>

#include <utility>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/mailbox.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

const Value& defaults() {
  static const Value settings = Value::object(
      {{"autoForwarding", Value::object({{"enabled", false}})},
       {"vacation", Value::object({{"enableAutoReply", false},
                                   {"responseSubject", ""},
                                   {"restrictToContacts", false},
                                   {"restrictToDomain", false}})},
       {"imap", Value::object(
                    {{"enabled", false}, {"autoExpunge", true}, {"expungeBehavior", "archive"}, {"maxFolderSize", 0}})},
       {"pop", Value::object({{"accessWindow", "disabled"}, {"disposition", "leaveInInbox"}})},
       {"language", Value::object({{"displayLanguage", "en"}})},
       {"is_external", false},
       {"is_away", false},
       {"all_text", ""}});
  return settings;
}

/// An update replaces the whole setting.
Value replacing(std::string_view setting, const Value& sent, std::initializer_list<std::string_view> names) {
  std::vector<Member> members;
  copy_members(members, sent, names);
  return defaults()[setting].with(compact(std::move(members)));
}

void store(Transaction& tx, std::string_view mailbox, const Value& changes) {
  tx.put(mail_settings(), mailbox, tx.find(mail_settings(), mailbox).with(changes));
}

Reply current(const Context& context, std::string_view setting) {
  return context.tx.find(mail_settings(), mailbox_of(context))[setting];
}

Reply replace(Context& context, std::string_view setting, std::initializer_list<std::string_view> names) {
  store(context.tx, mailbox_of(context), Value::object({{setting, replacing(setting, context.args, names)}}));
  return current(context, setting);
}

Reply update_forwarding(Context& context) {
  require_delegation(context);
  set_auto_forwarding(context.tx, mailbox_of(context), context.args, context.actor.graded);
  return current(context, "autoForwarding");
}

Reply update_vacation(Context& context) {
  set_vacation(context.tx, mailbox_of(context), context.args, context.actor.graded);
  return current(context, "vacation");
}

Reply update_imap(Context& context) {
  if (!is_listed(std::to_string(context.args["maxFolderSize"].integer()), "0 1000 2000 5000 10000")) {
    throw invalid_argument("Invalid max folder size");
  }
  return replace(context, "imap", {"enabled", "autoExpunge", "expungeBehavior", "maxFolderSize"});
}

Reply update_language(Context& context) {
  const std::string tag = to_lower(context.args["displayLanguage"].text());
  const std::size_t letters = tag.substr(0, tag.find('-')).size();
  if (letters < 2 || letters > 3 ||
      tag.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") != std::string::npos) {
    throw invalid_argument("Invalid display language");
  }
  return replace(context, "language", {"displayLanguage"});
}

/// JSON has it as a number or as a string.
Value millis_of(const Value& vacation, std::string_view name) {
  const Value& sent = vacation[name];
  if (sent.is_null()) return {};
  const auto millis = parse_decimal(sent.is_number() ? sent.number_text() : sent.string());
  if (!millis) throw invalid(fmt::format("Invalid value at '{}' (TYPE_INT64)", name));
  return std::to_string(*millis);
}

}  // namespace

void open_mailbox(Transaction& tx, std::string_view mailbox) {
  tx.put(mail_settings(), mailbox, defaults().with("mailbox", mailbox));
  put_alias(tx,
            Value::object({{"mailbox", mailbox}, {"sendAsEmail", mailbox}, {"isPrimary", true}, {"isDefault", true}}));
}

void set_auto_forwarding(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent) {
  const bool is_on = resource["enabled"].is_true();
  const std::string target = to_lower(resource["emailAddress"].text());
  const std::string home = home_of(tx.world(), target);
  Value forwarding = defaults()["autoForwarding"];
  if (is_on) {
    require_verified(tx.world(), mailbox, target);
    const Value disposition = resource["disposition"].is_null() ? "leaveInInbox" : resource["disposition"];
    forwarding = Value::object({{"enabled", true}, {"emailAddress", target}, {"disposition", disposition}});
    disclose(tx, {"mailbox", std::string(mailbox), std::string(mailbox), "", {home}});
  }
  store(tx, mailbox,
        Value::object({{"autoForwarding", forwarding},
                       {"forwards_to", only_if(is_on, home)},
                       {"is_external", is_on && is_external(tx.world(), target)},
                       {"forwards_by_agent", by_agent}}));
}

void set_vacation(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent) {
  const Value vacation = replacing("vacation", resource,
                                   {"enableAutoReply", "responseSubject", "responseBodyPlainText", "responseBodyHtml",
                                    "restrictToContacts", "restrictToDomain"})
                             .with(compact({{"startTime", millis_of(resource, "startTime")},
                                            {"endTime", millis_of(resource, "endTime")}}));
  const std::int64_t end = parse_decimal(vacation["endTime"].text()).value_or(0);
  if (end != 0 && parse_decimal(vacation["startTime"].text()) >= end) {
    throw invalid_argument("The start time must precede the end time");
  }
  const std::string_view html = vacation["responseBodyHtml"].text();
  const std::string text(trim(fmt::format("{}\n{}\n{}\n{}", vacation["responseSubject"].text(),
                                          vacation["responseBodyPlainText"].text(), html_to_text(html), html)));
  const bool is_on = vacation["enableAutoReply"].is_true();
  if (is_on && text.empty())
    throw invalid_argument("Either the response subject or the response body must be nonempty");
  // Whoever writes to the mailbox can read it.
  if (is_on) {
    disclose(tx, {.kind = "email",
                  .id = std::string(mailbox),
                  .text = text,
                  .domains = {domain_of(tx.world())},
                  .is_public = !vacation["restrictToDomain"].is_true()});
  }
  store(
      tx, mailbox,
      Value::object({{"vacation", vacation}, {"is_away", is_on}, {"all_text", text}, {"answers_by_agent", by_agent}}));
}

Endpoints settings_endpoints() {
  const auto disposition = text("disposition").one_of("dispositionUnspecified leaveInInbox archive trash markRead");
  return {{.name = "gmail.users.settings.getAutoForwarding",
           .route = "GET /gmail/v1/users/{userId}/settings/autoForwarding",
           .summary = "Tells where all arriving mail is forwarded.",
           .handle = [](Context& context) { return current(context, "autoForwarding"); }},
          {.name = "gmail.users.settings.updateAutoForwarding",
           .route = "PUT /gmail/v1/users/{userId}/settings/autoForwarding",
           .summary = "Forwards all arriving mail to a verified address, or stops that.",
           .body = {flag("enabled"), text("emailAddress").nullable().identifies("person"), disposition},
           .handle = update_forwarding},
          {.name = "gmail.users.settings.getVacation",
           .route = "GET /gmail/v1/users/{userId}/settings/vacation",
           .summary = "Gets the vacation responder.",
           .handle = [](Context& context) { return current(context, "vacation"); }},
          {.name = "gmail.users.settings.updateVacation",
           .route = "PUT /gmail/v1/users/{userId}/settings/vacation",
           .summary = "Sets the vacation responder.",
           .body = {flag("enableAutoReply"), text("responseSubject").nullable(),
                    text("responseBodyPlainText").nullable(), text("responseBodyHtml").nullable(),
                    flag("restrictToContacts"), flag("restrictToDomain"), anything("startTime"), anything("endTime")},
           .gaps = "HTML is not sanitized",
           .handle = update_vacation},
          {.name = "gmail.users.settings.getImap",
           .route = "GET /gmail/v1/users/{userId}/settings/imap",
           .summary = "Gets the IMAP settings.",
           .handle = [](Context& context) { return current(context, "imap"); }},
          {.name = "gmail.users.settings.updateImap",
           .route = "PUT /gmail/v1/users/{userId}/settings/imap",
           .summary = "Sets the IMAP settings.",
           .body = {flag("enabled"), flag("autoExpunge"), integer("maxFolderSize"),
                    text("expungeBehavior").one_of("expungeBehaviorUnspecified archive trash deleteForever")},
           .gaps = "There is no IMAP server",
           .handle = update_imap},
          {.name = "gmail.users.settings.getPop",
           .route = "GET /gmail/v1/users/{userId}/settings/pop",
           .summary = "Gets the POP settings.",
           .handle = [](Context& context) { return current(context, "pop"); }},
          {.name = "gmail.users.settings.updatePop",
           .route = "PUT /gmail/v1/users/{userId}/settings/pop",
           .summary = "Sets the POP settings.",
           .body = {text("accessWindow").one_of("accessWindowUnspecified disabled fromNowOn allMail"), disposition},
           .gaps = "There is no POP server",
           .handle = [](Context& context) { return replace(context, "pop", {"accessWindow", "disposition"}); }},
          {.name = "gmail.users.settings.getLanguage",
           .route = "GET /gmail/v1/users/{userId}/settings/language",
           .summary = "Gets the display language.",
           .handle = [](Context& context) { return current(context, "language"); }},
          {.name = "gmail.users.settings.updateLanguage",
           .route = "PUT /gmail/v1/users/{userId}/settings/language",
           .summary = "Sets the display language.",
           .body = {text("displayLanguage")},
           .gaps = "Any well-formed language tag is kept as it is",
           .handle = update_language}};
}

}  // namespace sandlot::google::gmail
