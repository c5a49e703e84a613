#include "services/google/frame/additions.hpp"

#include <array>
#include <span>

#include "base/text.hpp"

namespace sandlot::google {
namespace {

struct Addition {
  std::string_view name;
  std::string_view methods;  ///< Gmail's are without "gmail.users."
};

constexpr auto scopes = std::to_array<Addition>({
    {"calendar.settings",
     "calendar.channels.stop calendar.settings.get calendar.settings.list calendar.settings.watch"},
    {"gmail.drafts", "drafts.create drafts.delete drafts.get drafts.list drafts.update"},
    {"gmail.drafts.create", "drafts.create"},
    {"gmail.drafts.readonly", "drafts.get drafts.list"},
    {"gmail.labels.create", "labels.create"},
    {"gmail.labels.readonly", "labels.get labels.list"},
    {"gmail.messages",
     "history.list messages.attachments.get messages.batchDelete messages.batchModify messages.delete messages.get "
     "messages.list messages.modify messages.trash messages.untrash threads.delete threads.get threads.list "
     "threads.modify threads.trash threads.untrash"},
    {"gmail.messages.delete",
     "messages.batchDelete messages.batchModify messages.delete messages.modify messages.trash messages.untrash "
     "threads.delete threads.modify threads.trash threads.untrash"},
    {"gmail.messages.modify", "messages.batchModify messages.modify threads.modify"},
    {"gmail.messages.readonly",
     "history.list messages.attachments.get messages.get messages.list threads.get threads.list"},
    {"gmail.send.self", "messages.send"},
    {"gmail.settings.filters",
     "settings.filters.create settings.filters.delete settings.filters.get settings.filters.list"},
    {"gmail.settings.filters.readonly", "settings.filters.get settings.filters.list"},
});

constexpr auto parameters = std::to_array<Addition>({
    {"commentsViewMode", "sheets.spreadsheets.get docs.documents.get"},
    {"copyComments", "drive.files.copy"},
    {"eventLabelVersion", "calendar.events.import calendar.events.insert calendar.events.patch calendar.events.update"},
    {"showOwnOrganizationOnly", "calendar.calendarList.list calendar.calendarList.watch"},
});

std::vector<std::string_view> names_for(std::span<const Addition> additions, std::string_view method) {
  constexpr std::string_view gmail = "gmail.users.";
  if (method.starts_with(gmail)) method.remove_prefix(gmail.size());
  std::vector<std::string_view> names;
  for (const Addition& addition : additions) {
    if (is_listed(method, addition.methods)) names.push_back(addition.name);
  }
  return names;
}

}  // namespace

std::vector<std::string_view> added_scopes(std::string_view method) { return names_for(scopes, method); }

std::vector<std::string_view> added_parameters(std::string_view method) { return names_for(parameters, method); }

bool is_added_path(std::string_view path) {
  return glob_matches("/drive/v3/files/*/approvals*:*", path) ||
         glob_matches("/calendar/v3/calendars/*/transferOwnership", path);
}

}  // namespace sandlot::google
