#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "services/common/paging.hpp"
#include "services/common/rest/input.hpp"
#include "services/google/gmail/query.hpp"
#include "world/service.hpp"

/// What the handlers of messages, threads and drafts share: messages in requests, in replies and in lists.
namespace sandlot::google::gmail {

inline const auto format_input =
    rest::input::text("format").one_of("minimal full raw metadata MINIMAL FULL RAW METADATA");
/// Declared so that checks can name it. See `with_readable_mail`.
inline const auto readable_input = rest::input::anything("mail").about("Leave this out");
inline const auto add_labels_input = rest::input::texts("addLabelIds").nullable().identifies("mail label");
inline const auto remove_labels_input = rest::input::texts("removeLabelIds").nullable().identifies("mail label");

/// The upload, or else `raw` of this Message resource.
std::string sent_bytes(const Context& context, const Value& resource);
/// The thread that a new message joins, if its `threadId`, references and subject all agree.
std::string asked_thread(const Context& context, const Value& resource, const Value& mail);
/// Puts placeholders for Sandlot's tokens and for real secrets into a call's mail, where base64 hid them.
void scrub_mail(const WireRequest& request, Call& call);
/// The arguments with `mail`, the readable fields of what they carry, so that a check sees a refused attempt too.
Value with_readable_mail(const World& world, const Call& call);

/// Refuses a call whose `addLabelIds` and `removeLabelIds` are wrong, or both empty.
void check_modification(const Context& context);

/// `{id, threadId}`, and the same with `labelIds`.
Value reference_to(const Value& message);
Value stub_of(const Value& message);
/// In the call's `format`.
Value render_message(const Context& context, const Value& message);
Value render_attachment(const Value& message, std::string_view id);
/// Null for an empty list, which Google leaves out.
Value unless_empty(std::vector<Value> items);

/// What a call's `q`, `labelIds` and `includeSpamTrash` select.
struct Selection {
  std::string mailbox;
  Shelf shelf;  ///< A small one that has them all
  KeyRange keys;
  Test matches;
};

Selection select_messages(const Context& context, const Value& label_ids);
/// The call's page, newest first, as the reply's member `name`.
Reply list_selected(const Context& context, std::string_view name, const Selection& selection,
                    const std::function<Value(const Value& message)>& render);
/// These, and the query parameters of each list.
std::vector<rest::Input> and_list_inputs(std::vector<rest::Input> inputs);

}  // namespace sandlot::google::gmail
