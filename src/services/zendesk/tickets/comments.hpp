#pragma once

#include <string_view>

#include "services/zendesk/listing.hpp"
#include "services/zendesk/session.hpp"

/// Comments, and the files attached to them.
namespace sandlot::zendesk {

/// `{body, html_body, public, author_id, attachment_ids}` from what was sent; null if it says nothing. It uses up the
/// uploads that it names.
Value draft_comment(const Session& session, const Value& ticket, const Value& sent, const Value& default_author_id);
/// For `commit_ticket`.
Value add_comment(const Session& session, const Value& ticket, const Value& draft, const Value& audit_id);
/// Stores a comment, with its `all_text` brought up to date.
Value put_comment(const Session& session, const Value& comment, Authorship authorship = Authorship::direct);

Value find_comment(const World& world, const Value& ticket_id, const Value& id);
/// Oldest first.
Listing comments_of(const World& world, const Value& ticket_id);
Value show_comment(const World& world, const Value& comment);

/// A file under an upload's token, which is a new one if that is null. `content` comes from `pack_bytes`.
Value add_upload(const Session& session, const Value& token, std::string_view name, std::string_view type,
                 const Value& content);
/// Takes the files of an upload for a ticket, and returns their ids.
std::vector<Value> claim_upload(const Session& session, const Value& token, const Value& ticket_id);
/// The prose, and that of each attachment whose address is in it: whoever has the address can download the file.
Value with_linked_files(const World& world, const Value& prose);
Value show_attachment(const World& world, const Value& attachment);

}  // namespace sandlot::zendesk
