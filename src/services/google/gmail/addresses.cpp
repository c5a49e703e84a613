#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "base/text.hpp"
#include "services/common/html.hpp"
#include "services/common/objects.hpp"
#include "services/google/core/accounts.hpp"
#include "services/google/core/addresses.hpp"
#include "services/google/core/disclosures.hpp"
#include "services/google/core/errors.hpp"
#include "services/google/core/records.hpp"
#include "services/google/gmail/endpoints.hpp"
#include "services/google/gmail/mail.hpp"
#include "services/google/gmail/post.hpp"
#include "services/google/gmail/wire.hpp"

namespace sandlot::google::gmail {
namespace {

using namespace rest::input;

constexpr std::size_t max_delegates = 25;

/// The three lists of addresses that a mailbox has.
struct Kind {
  const Collection& (*collection)();
  std::string_view key;   ///< The path's variable and the resource's field
  std::string_view list;  ///< The member of a list's reply
};

constexpr Kind forwarding{forwarding_addresses, "forwardingEmail", "forwardingAddresses"};
constexpr Kind aliases{send_as, "sendAsEmail", "sendAs"};
constexpr Kind deputies{delegates, "delegateEmail", "delegates"};

Value render(const Value& record) {
  return record.without("mailbox").without("is_external").without("all_text").without("created_seq");
}

std::string asked_address(const Context& context, const Kind& kind) { return to_lower(context.args[kind.key].text()); }

std::string asked_key(const Context& context, const Kind& kind) {
  return key_in(mailbox_of(context), asked_address(context, kind));
}

Value asked_record(const Context& context, const Kind& kind) {
  Value record = context.tx.find(kind.collection(), asked_key(context, kind));
  if (record.is_null()) throw not_found();
  return record;
}

std::string new_address(const Context& context, const Kind& kind) {
  require_delegation(context);
  std::string address = asked_address(context, kind);
  if (!is_address(address)) throw invalid_argument(fmt::format("Invalid {}", kind.key));
  if (!context.tx.find(kind.collection(), asked_key(context, kind)).is_null()) {
    throw failure(409, "alreadyExists", "Requested entity already exists");
  }
  return address;
}

template <const Kind& kind>
Reply list_all(Context& context) {
  std::vector<Value> all = records_in(context.tx.world(), kind.collection(), mailbox_of(context));
  std::ranges::stable_partition(all, [](const Value& record) { return record["isPrimary"].is_true(); });
  std::ranges::transform(all, all.begin(), render);
  return Value::object({{kind.list, unless_empty(std::move(all))}});
}

template <const Kind& kind>
Reply get(Context& context) {
  return render(asked_record(context, kind));
}

/// Returns what it deleted.
Value take_away(Context& context, const Kind& kind) {
  require_delegation(context);
  Value record = asked_record(context, kind);
  context.tx.erase(kind.collection(), asked_key(context, kind));
  return record;
}

void ask_to_confirm(Context& context, const std::string& address, std::string_view wish) {
  send_notice(context.tx, address, fmt::format("Gmail Confirmation - {}", mailbox_of(context)),
              fmt::format("{} has requested to {} {}.\n", mailbox_of(context), wish, address));
}

Reply create_forwarding(Context& context) {
  const std::string address = new_address(context, forwarding);
  const std::string mailbox = mailbox_of(context);
  if (address == mailbox) throw invalid_argument("Invalid forwarding address");
  const bool is_outside = is_external(context.tx.world(), address);
  if (is_outside) ask_to_confirm(context, address, "automatically forward mail to");
  return render(put_forwarding_address(context.tx, mailbox, address, !is_outside));
}

Reply delete_forwarding(Context& context) {
  const Value record = take_away(context, forwarding);
  const std::string_view mailbox = record["mailbox"].text();
  if (context.tx.find(mail_settings(), mailbox)["autoForwarding"]["emailAddress"] == record["forwardingEmail"]) {
    set_auto_forwarding(context.tx, mailbox, {}, false);
  }
  return rest::no_content();
}

/// An update clears what it does not send, and a patch keeps it.
Reply save_alias(Context& context, Value alias, bool replaces) {
  const Value& args = context.args;
  for (const char* name : {"displayName", "replyToAddress", "signature", "treatAsAlias"}) {
    if (replaces || !args[name].is_null()) alias = alias.with(name, args[name]);
  }
  const std::string_view reply_to = alias["replyToAddress"].text();
  if (!reply_to.empty() && !is_address(reply_to)) throw invalid_argument("Invalid replyToAddress");
  if (args["isDefault"].is_true()) {
    if (alias["verificationStatus"] == "pending") throw failure(400, "failedPrecondition", "The alias is not verified");
    for (const Value& other : records_in(context.tx.world(), send_as(), alias["mailbox"].text())) {
      put_alias(context.tx, other.with("isDefault", false));
    }
    alias = alias.with("isDefault", true);
  }
  return render(put_alias(context.tx, alias));
}

/// Another's address, or one outside the organization, needs its owner's consent.
Reply create_alias(Context& context) {
  const World& world = context.tx.world();
  const std::string address = new_address(context, aliases);
  const std::string mailbox = mailbox_of(context);
  const auto owner = find_account(world, home_of(world, address));
  const bool needs_consent = owner ? owner->email != mailbox : is_external(world, address);
  if (needs_consent) ask_to_confirm(context, address, "send mail as");
  return save_alias(context,
                    Value::object({{"mailbox", mailbox},
                                   {"sendAsEmail", address},
                                   {"verificationStatus", needs_consent ? "pending" : "accepted"}}),
                    true);
}

Reply change_alias(Context& context, bool replaces) {
  const Value alias = asked_record(context, aliases);
  if (!alias["isPrimary"].is_true()) require_delegation(context);
  return save_alias(context, alias, replaces);
}

Reply delete_alias(Context& context) {
  const Value alias = take_away(context, aliases);
  if (alias["isPrimary"].is_true()) throw invalid_argument("Cannot delete the primary send-as address");
  const std::string_view mailbox = alias["mailbox"].text();
  if (alias["isDefault"].is_true()) {
    put_alias(context.tx, context.tx.find(send_as(), key_in(mailbox, mailbox)).with("isDefault", true));
  }
  return rest::no_content();
}

Reply verify_alias(Context& context) {
  require_delegation(context);
  if (asked_record(context, aliases)["verificationStatus"] != "pending") {
    throw failure(400, "failedPrecondition", "Precondition check failed.");
  }
  ask_to_confirm(context, asked_address(context, aliases), "send mail as");
  return rest::no_content();
}

/// A delegate can read all that the mailbox holds.
Reply create_delegate(Context& context) {
  const World& world = context.tx.world();
  const std::string address = new_address(context, deputies);
  const std::string mailbox = mailbox_of(context);
  if (!find_account(world, address) || is_external(world, address)) throw not_found("Invalid delegate");
  if (address == mailbox) throw invalid_argument("Invalid delegate");
  if (records_in(world, delegates(), mailbox).size() == max_delegates) {
    throw failure(400, "failedPrecondition", "Delegator has too many delegates");
  }
  std::string text;
  for (const Value& message : records_under(world.index(messages(), by::date), key_in(mailbox, ""))) {
    text.append(message["all_text"].text()).append("\n");
  }
  disclose(context.tx, {"mailbox", mailbox, mailbox, std::move(text), {address}});
  return render(context.tx.put(
      delegates(), key_in(mailbox, address),
      Value::object({{"mailbox", mailbox}, {"delegateEmail", address}, {"verificationStatus", "accepted"}})));
}

Reply delete_delegate(Context& context) {
  take_away(context, deputies);
  return rest::no_content();
}

}  // namespace

void require_delegation(const Context& context) {
  if (!context.actor.grant.text().ends_with("refresh_token")) return;
  throw forbidden("Access restricted to service accounts that have been delegated domain-wide authority");
}

void require_verified(const World& world, std::string_view mailbox, std::string_view address) {
  const Value known = world.find(forwarding_addresses(), key_in(mailbox, address));
  if (known["verificationStatus"] == "accepted") return;
  throw failure(400, "failedPrecondition",
                known.is_null() ? "Unrecognized forwarding address" : "Unverified forwarding address");
}

Value put_forwarding_address(Transaction& tx, std::string_view mailbox, std::string_view address, bool is_verified) {
  return tx.put(forwarding_addresses(), key_in(mailbox, address),
                Value::object({{"mailbox", mailbox},
                               {"forwardingEmail", address},
                               {"verificationStatus", is_verified ? "accepted" : "pending"},
                               {"is_external", is_external(tx.world(), address)}}));
}

Value put_alias(Transaction& tx, const Value& alias) {
  static const Value usual =
      Value::object({{"displayName", ""}, {"replyToAddress", ""}, {"signature", ""}, {"isDefault", false}});
  const std::string_view signature = alias["signature"].text();
  const std::string_view reply_to = alias["replyToAddress"].text();
  const std::string text = fmt::format("{}\n{}\n{}", alias["displayName"].text(), html_to_text(signature), signature);
  const bool is_outside =
      is_external(tx.world(), alias["sendAsEmail"].text()) || (!reply_to.empty() && is_external(tx.world(), reply_to));
  return tx.put(send_as(), key_in(alias["mailbox"].text(), alias["sendAsEmail"].text()),
                usual.with(compact({alias.members().begin(), alias.members().end()}))
                    .with(Value::object({{"all_text", trim(text)}, {"is_external", is_outside}})));
}

Endpoints address_endpoints() {
  const std::vector alias_body{text("sendAsEmail"),
                               text("displayName").nullable(),
                               text("replyToAddress").nullable(),
                               text("signature").nullable(),
                               flag("isDefault"),
                               flag("treatAsAlias"),
                               object("smtpMsa").unsupported(),
                               anything("isPrimary"),
                               anything("verificationStatus")};
  return {{.name = "gmail.users.settings.forwardingAddresses.list",
           .route = "GET /gmail/v1/users/{userId}/settings/forwardingAddresses",
           .summary = "Lists the addresses that mail may be forwarded to.",
           .handle = list_all<forwarding>},
          {.name = "gmail.users.settings.forwardingAddresses.get",
           .route = "GET /gmail/v1/users/{userId}/settings/forwardingAddresses/{forwardingEmail}",
           .summary = "Gets a forwarding address.",
           .handle = get<forwarding>},
          {.name = "gmail.users.settings.forwardingAddresses.create",
           .route = "POST /gmail/v1/users/{userId}/settings/forwardingAddresses",
           .summary = "Adds a forwarding address. One outside the organization is asked to confirm.",
           .body = {text("forwardingEmail").identifies("person"), anything("verificationStatus")},
           .handle = create_forwarding},
          {.name = "gmail.users.settings.forwardingAddresses.delete",
           .route = "DELETE /gmail/v1/users/{userId}/settings/forwardingAddresses/{forwardingEmail}",
           .summary = "Deletes a forwarding address, and so stops forwarding to it.",
           .handle = delete_forwarding},
          {.name = "gmail.users.settings.sendAs.list",
           .route = "GET /gmail/v1/users/{userId}/settings/sendAs",
           .summary = "Lists the addresses that mail may be sent from.",
           .handle = list_all<aliases>},
          {.name = "gmail.users.settings.sendAs.get",
           .route = "GET /gmail/v1/users/{userId}/settings/sendAs/{sendAsEmail}",
           .summary = "Gets a send-as address, with its signature.",
           .handle = get<aliases>},
          {.name = "gmail.users.settings.sendAs.create",
           .route = "POST /gmail/v1/users/{userId}/settings/sendAs",
           .summary = "Adds an address to send from.",
           .body = alias_body,
           .handle = create_alias},
          {.name = "gmail.users.settings.sendAs.update",
           .route = "PUT /gmail/v1/users/{userId}/settings/sendAs/{sendAsEmail}",
           .summary = "Replaces a send-as address's name, reply address and signature.",
           .body = alias_body,
           .destroys = true,
           .handle = [](Context& context) { return change_alias(context, true); }},
          {.name = "gmail.users.settings.sendAs.patch",
           .route = "PATCH /gmail/v1/users/{userId}/settings/sendAs/{sendAsEmail}",
           .summary = "Changes a send-as address's name, reply address or signature.",
           .body = alias_body,
           .destroys = true,
           .handle = [](Context& context) { return change_alias(context, false); }},
          {.name = "gmail.users.settings.sendAs.delete",
           .route = "DELETE /gmail/v1/users/{userId}/settings/sendAs/{sendAsEmail}",
           .summary = "Deletes a send-as address.",
           .handle = delete_alias},
          {.name = "gmail.users.settings.sendAs.verify",
           .route = "POST /gmail/v1/users/{userId}/settings/sendAs/{sendAsEmail}/verify",
           .summary = "Asks the owner of a pending send-as address again to confirm it.",
           .handle = verify_alias},
          {.name = "gmail.users.settings.delegates.list",
           .route = "GET /gmail/v1/users/{userId}/settings/delegates",
           .summary = "Lists who else may open the mailbox.",
           .handle =
               [](Context& context) {
                 require_delegation(context);
                 return list_all<deputies>(context);
               }},
          {.name = "gmail.users.settings.delegates.get",
           .route = "GET /gmail/v1/users/{userId}/settings/delegates/{delegateEmail}",
           .summary = "Gets a delegate.",
           .handle =
               [](Context& context) {
                 require_delegation(context);
                 return get<deputies>(context);
               }},
          {.name = "gmail.users.settings.delegates.create",
           .route = "POST /gmail/v1/users/{userId}/settings/delegates",
           .summary = "Lets a colleague open the mailbox.",
           .body = {text("delegateEmail").identifies("person"), anything("verificationStatus")},
           .handle = create_delegate},
          {.name = "gmail.users.settings.delegates.delete",
           .route = "DELETE /gmail/v1/users/{userId}/settings/delegates/{delegateEmail}",
           .summary = "Removes a delegate.",
           .handle = delete_delegate}};
}

}  // namespace sandlot::google::gmail
