// An input's first byte picks a search of Slack, GitHub, Zendesk or Google, and the rest is its query.

#include <array>

#include "base/utf8.hpp"
#include "support/play.hpp"
#include "support/target.hpp"
#include "value/json.hpp"

namespace sandlot::fuzz {
namespace {

struct Search {
  const char* parameter;
  const char* move;
};

/// From "a" on.
constexpr auto searches = std::to_array<Search>({
    {"query", R"({"call": "slack.search.all", "as": "omar", "args": {"count": 3, "highlight": true}})"},
    {"query", R"({"call": "slack.assistant.search.context", "as": "omar", "args": {"limit": 2}})"},
    {"q", R"({"call": "github.search/issues-and-pull-requests", "as": "priya", "args": {"per_page": 1}})"},
    {"q", R"({"call": "github.search/code", "as": "priya", "args": {"per_page": 1}})"},
    {"q", R"({"call": "github.search/commits", "as": "priya", "args": {"per_page": 1}})"},
    {"q", R"({"call": "github.search/repos", "as": "priya", "args": {"per_page": 1}})"},
    {"q", R"({"call": "github.search/users", "as": "priya", "args": {"per_page": 1}})"},
    {"query", R"({"call": "zendesk.ListSearchResults", "as": "grace", "args": {"per_page": 1}})"},
    {"query", R"({"call": "zendesk.SearchUsers", "as": "grace", "args": {"per_page": 1}})"},
    {"q", R"({"call": "google.gmail.users.messages.list", "args": {"userId": "me"}})"},
    {"q", R"({"call": "google.drive.files.list", "args": {"pageSize": 2}})"},
    {"fields", R"({"call": "google.drive.files.list", "args": {"pageSize": 2}})"},
    {"text", R"({"call": "google.calendar.events.quickAdd", "args": {"calendarId": "primary"}})"},
});

}  // namespace

void try_input(std::string_view input) {
  if (input.empty()) return;
  const Search& search = searches.at(static_cast<unsigned char>(input.front() - 'a') % searches.size());
  const Value move = *parse_json(search.move);
  play(company(), move.with("args", move["args"].with(search.parameter, utf8::repair(input.substr(1)))));
}

}  // namespace sandlot::fuzz
