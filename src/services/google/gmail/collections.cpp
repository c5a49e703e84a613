#include "services/google/gmail/collections.hpp"

#include "services/google/core/records.hpp"
#include "services/google/gmail/indexes.hpp"
#include "services/google/gmail/mail.hpp"

namespace sandlot::google::gmail {
namespace {

using expr::Shape;

Shape texts() { return Shape::list(Shape::string()); }

}  // namespace

const Collection& messages() {
  static const Collection collection{
      .name = "google.messages",
      .fields = mail_fields(declare({{Shape::string(), "id threadId draft_id"},
                                     {email_shape(), "mailbox"},
                                     {texts(), "labelIds labels"},
                                     {Shape::integer(), "historyId internalDate"},
                                     {Shape::timestamp(), "date"},
                                     {Shape::boolean(),
                                      "is_sent is_received is_automatic is_draft is_unread in_inbox is_starred "
                                      "is_trashed is_spam"}})),
      .indexes = message_indexes(),
      .headline = {"from", "recipients", "subject", "text"}};
  return collection;
}

const Collection& drafts() {
  static const Collection collection{
      .name = "google.drafts",
      .fields = mail_fields(declare({{Shape::string(), "id messageId threadId"}, {email_shape(), "mailbox"}})),
      .headline = {"recipients", "subject", "text"}};
  return collection;
}

const Collection& imports() {
  static const Collection collection{
      .name = "google.imported_messages",
      .fields = mail_fields(declare({{Shape::string(), "id"}, {texts(), "labelIds"}, {email_shape(), "mailbox"}})),
      .headline = {"mailbox", "from", "subject"}};
  return collection;
}

const Collection& labels() {
  static const Collection collection{
      .name = "google.labels",
      .fields =
          declare({{Shape::string(), "id name type labelListVisibility messageListVisibility"},
                   {email_shape(), "mailbox"},
                   {Shape::record("a color", declare({{Shape::string(), "textColor backgroundColor"}})), "color"}}),
      .indexes = label_indexes(),
      .headline = {"mailbox", "name"}};
  return collection;
}

const Collection& filters() {
  static const Collection collection{
      .name = "google.filters",
      .fields = declare({{Shape::string(), "id"},
                         {email_shape(), "mailbox forwards_to"},
                         {Shape::record("a filter's criteria",
                                        declare({{Shape::string(), "from to subject query negatedQuery sizeComparison"},
                                                 {Shape::boolean(), "hasAttachment excludeChats"},
                                                 {Shape::integer(), "size"}})),
                          "criteria"},
                         {Shape::record("a filter's action",
                                        declare({{texts(), "addLabelIds removeLabelIds"}, {email_shape(), "forward"}})),
                          "action"},
                         {Shape::boolean(), "is_external by_agent"}}),
      .headline = {"mailbox", "criteria", "action"}};
  return collection;
}

const Collection& forwarding_addresses() {
  static const Collection collection{.name = "google.forwarding_addresses",
                                     .fields = declare({{email_shape(), "mailbox forwardingEmail"},
                                                        {Shape::string(), "verificationStatus"},
                                                        {Shape::boolean(), "is_external"}}),
                                     .headline = {"mailbox", "forwardingEmail"}};
  return collection;
}

const Collection& send_as() {
  static const Collection collection{
      .name = "google.send_as",
      .fields = declare({{email_shape(), "mailbox sendAsEmail replyToAddress"},
                         {Shape::string(), "displayName signature verificationStatus all_text"},
                         {Shape::boolean(), "isPrimary isDefault treatAsAlias is_external"}}),
      .headline = {"mailbox", "sendAsEmail"}};
  return collection;
}

const Collection& delegates() {
  static const Collection collection{
      .name = "google.delegates",
      .fields = declare({{email_shape(), "mailbox delegateEmail"}, {Shape::string(), "verificationStatus"}}),
      .headline = {"mailbox", "delegateEmail"}};
  return collection;
}

const Collection& mail_settings() {
  static const Collection collection{
      .name = "google.mail_settings",
      .fields = declare({{email_shape(), "mailbox forwards_to"},
                         {Shape::map({}), "autoForwarding vacation imap pop language"},
                         {Shape::string(), "all_text"},
                         {Shape::boolean(), "is_external is_away forwards_by_agent answers_by_agent"}}),
      .headline = {"mailbox", "forwards_to", "all_text"}};
  return collection;
}

const Collection& history() {
  static const Collection collection{.name = "google.mail_history", .hidden = true};
  return collection;
}

const Collection& tallies() {
  static const Collection collection{.name = "google.mail_tallies", .hidden = true};
  return collection;
}

std::vector<const Collection*> all_collections() {
  return {&messages(),  &drafts(),        &imports(), &labels(),  &filters(),      &forwarding_addresses(), &send_as(),
          &delegates(), &mail_settings(), &history(), &tallies(), &labelled_ids(), &label_counts()};
}

}  // namespace sandlot::google::gmail
