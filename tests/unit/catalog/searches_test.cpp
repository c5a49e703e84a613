#include <doctest/doctest.h>

#include "../services/slack/workspace.hpp"
#include "world/toolset.hpp"

using namespace sandlot;

namespace {

struct Search {
  const char* service;
  const char* operation;
  const char* parameter;
  const char* before = "";
  const char* after = "";
};

Entry search_for_words(const Search& search, int count) {
  std::string query = search.before;
  for (int each = 0; each < count; ++each) query += "é ";
  const Service* service = acme().blueprint().find_service(search.service);
  Call call{.service = service,
            .operation = service->find_operation(search.operation),
            .name = search.operation,
            .args = json(R"({"calendarId": "primary", "userId": "me"})").with(search.parameter, query + search.after),
            .actor = Actor{"priya"}};
  prepare_call(call);
  const Outcome outcome = perform(acme(), call);
  return **outcome.world.journal().find(outcome.seq);
}

}  // namespace

// Each word beyond ASCII is compiled as a pattern, which takes kilobytes.
TEST_CASE("no search takes a query of any length") {
  for (const Search& search : {Search{"slack", "search.all", "query"},
                               {"slack", "assistant.search.context", "query"},
                               {"github", "search/repos", "q"},
                               {"jira", "searchAndReconsileIssuesUsingJql", "jql", "text ~ '", "'"},
                               {"zendesk", "ListSearchResults", "query"},
                               {"google", "gmail.users.messages.list", "q"},
                               {"google", "drive.files.list", "q", "fullText contains '", "'"},
                               {"google", "calendar.events.list", "q"}}) {
    CAPTURE(std::string(search.operation));
    CHECK(search_for_words(search, 3).applied);
    const Entry entry = search_for_words(search, 100'000);
    CHECK((entry.refused == Reason::unsupported || entry.refused == Reason::vendor));
  }
}
