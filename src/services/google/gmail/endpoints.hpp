#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "services/google/core/part.hpp"
#include "services/google/gmail/mime/compose.hpp"

/// What each file of Gmail gives to its Part, and what seeding and tools need of them.
namespace sandlot::google::gmail {

Endpoints message_endpoints();
Endpoints thread_endpoints();
Endpoints draft_endpoints();
Endpoints label_endpoints();
Endpoints history_endpoints();
Endpoints filter_endpoints();
Endpoints settings_endpoints();
Endpoints address_endpoints();
std::vector<Operation> people_operations();
std::vector<Tool> tools();
void seed(Transaction& tx, const Node& section);

/// Each takes Gmail's own resource, and refuses what Gmail does.
Value create_label(Transaction& tx, std::string_view mailbox, const Value& resource);
Value create_filter(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent);
void set_auto_forwarding(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent);
void set_vacation(Transaction& tx, std::string_view mailbox, const Value& resource, bool by_agent);

/// Gives a new mailbox its settings and its primary address.
void open_mailbox(Transaction& tx, std::string_view mailbox);
Value put_forwarding_address(Transaction& tx, std::string_view mailbox, std::string_view address, bool is_verified);
Value put_alias(Transaction& tx, const Value& alias);
/// Refuses an address that the mailbox may not forward to.
void require_verified(const World& world, std::string_view mailbox, std::string_view address);
/// Refuses a token that a user granted, for what Google lets only a service account do.
void require_delegation(const Context& context);

/// Adds `to`, `cc`, `bcc`, `subject`, `text`, `html` and `attachments`, as steps, tools and worlds write them. People
/// may be named by their handles.
void fill_letter(const World& world, const Value& fields, mime::Letter& letter);
mime::Address read_person(const World& world, std::string_view text);

}  // namespace sandlot::google::gmail
