#include <fmt/core.h>

#include <set>
#include <stdexcept>

#include "base/encoding.hpp"
#include "base/text.hpp"
#include "connection.hpp"
#include "suites.hpp"
#include "value/json.hpp"

namespace bench {
namespace {

using sandlot::Value;

constexpr std::size_t few_records = 1'000;
constexpr std::size_t many_records = 100'000;
constexpr int rounds = 301;
/// The least that a first page has, with any of the vendors' default sizes.
constexpr std::size_t min_page_size = 25;

struct Page {
  std::string_view title;
  std::string_view path;
  std::string_view items;  ///< The reply's member that has them; empty if it is the list
};

/// One service's main kind of record. Paths are below the service's URL, and "#" stands for a number or an id.
struct Subject {
  std::string_view service;
  std::string_view title;
  std::string_view login;  ///< For Basic authentication; empty if the token goes after "Bearer"
  std::string_view create_path;
  std::string_view body;
  std::string_view wrapper;  ///< Of a record in a reply; may be empty
  std::string_view id;
  std::string_view read_path;
  std::vector<Page> pages;
};

std::vector<Subject> subjects() {
  return {{.service = "github",
           .title = "GitHub",
           .create_path = "/repos/acme/shop/issues",
           .body = R"({"title":"Order # fails","body":"Checkout returns 500."})",
           .id = "number",
           .read_path = "/repos/acme/shop/issues/#",
           .pages = {{"page of issues", "/repos/acme/shop/issues", ""}}},
          {.service = "jira",
           .title = "Jira",
           .login = "agent@sandlot.test",
           .create_path = "/rest/api/2/issue",
           .body = R"({"fields":{"project":{"key":"ENG"},"issuetype":{"name":"Bug"},"summary":"Order # fails"}})",
           .id = "key",
           .read_path = "/rest/api/3/issue/#",
           .pages = {{"page of a search", "/rest/api/3/search/jql?jql=project%3DENG&fields=summary,status", "issues"}}},
          {.service = "zendesk",
           .title = "Zendesk",
           .create_path = "/api/v2/tickets.json",
           .body = R"({"ticket":{"subject":"Order # fails","comment":{"body":"Checkout returns 500."}}})",
           .wrapper = "ticket",
           .id = "id",
           .read_path = "/api/v2/tickets/#.json",
           .pages = {{"page by offset", "/api/v2/tickets.json", "tickets"},
                     {"page by cursor", "/api/v2/tickets.json?page%5Bsize%5D=100", "tickets"}}},
          {.service = "google",
           .title = "Gmail",
           .create_path = "/gmail/v1/users/me/messages",
           // "From: a@mail.test\nSubject: Order fails\n\nCheckout returns 500."
           .body = R"({"labelIds":["INBOX"],"raw":")"
                   R"(RnJvbTogYUBtYWlsLnRlc3QKU3ViamVjdDogT3JkZXIgZmFpbHMKCkNoZWNrb3V0IHJldHVybnMgNTAwLg=="})",
           .id = "id",
           .read_path = "/gmail/v1/users/me/messages/#",
           .pages = {{"page of a mailbox", "/gmail/v1/users/me/messages", "messages"},
                     {"page of threads", "/gmail/v1/users/me/threads?labelIds=INBOX", "threads"}}}};
}

std::string filled(std::string_view pattern, std::string_view text) { return sandlot::replace_all(pattern, "#", text); }

Value below(const Value& reply, std::string_view member) { return member.empty() ? reply : reply[member]; }

/// An acme world in which the agent has made this many records.
class Stock {
 public:
  Stock(const Value& server, const Subject& subject, std::size_t count)
      : subject_(subject), connection_(server["url"].text()) {
    const Value world = connection_.exchange(post_request(server["url"].string() + "/_sandlot/v1/worlds",
                                                          server["token"].text(), "application/json",
                                                          R"({"world":{"extends":"acme","max_bytes":8000000000}})"));
    url_ = world["services"][subject.service]["url"].string();
    url_ = url_.substr(0, url_.rfind(subject.service) + subject.service.size());
    token_ = world["services"][subject.service]["token"].string();
    std::vector<std::string> requests;
    requests.reserve(count);
    for (std::size_t number = 0; number < count; ++number) {
      requests.push_back(
          as_vendor_wants(post_request(url_ + std::string(subject.create_path), token_, "application/json",
                                       filled(subject.body, std::to_string(number)))));
    }
    send_all(url_, requests, [&](std::string_view reply) { ids_.push_back(id_in(*sandlot::parse_json(reply))); });
    if (std::set(ids_.begin(), ids_.end()).size() != count) throw std::runtime_error("some records were not made");
  }

  /// Each round reads another record.
  double time_read(int round) {
    const std::string& id = ids_[static_cast<std::size_t>(round) * ids_.size() / rounds];
    const std::string request = get(filled(subject_.read_path, id));
    const double seconds = connection_.time(request);
    if (id_in(connection_.exchange(request)) != id) throw std::runtime_error("a read gave another record");
    return seconds;
  }

  double time_page(const Page& page) {
    const double seconds = connection_.time(get(page.path));
    if (below(connection_.exchange(get(page.path)), page.items).size() < min_page_size) {
      throw std::runtime_error("a first page is not full");
    }
    return seconds;
  }

 private:
  /// GitHub refuses a request without a User-Agent.
  std::string as_vendor_wants(std::string request) const {
    request.insert(request.find('\n') + 1, "User-Agent: sandlot-bench\r\n");
    if (subject_.login.empty()) return request;
    return sandlot::replace_all(request, "Bearer " + token_,
                                "Basic " + sandlot::to_base64(fmt::format("{}:{}", subject_.login, token_)));
  }

  std::string get(std::string_view path) const {
    return as_vendor_wants(get_request(url_ + std::string(path), token_));
  }

  std::string id_in(const Value& reply) const {
    const Value id = below(reply, subject_.wrapper)[subject_.id];
    return id.is_string() ? id.string() : id.number_text();
  }

  const Subject& subject_;
  Connection connection_;
  std::string url_;
  std::string token_;
  std::vector<std::string> ids_;
};

}  // namespace

void measure_records(const Setup& setup, Scorecard& card) {
  for (const Subject& subject : subjects()) {
    const auto server = setup.start_pinned({});
    Stock many(server->announcement(), subject, many_records);
    Stock few(server->announcement(), subject, few_records);
    const auto compare = [&](std::string_view what, const auto& measure) {
      card.compare(
          fmt::format("{} {} at 100,000 / 1,000", subject.title, what), rounds,
          [&](int round) { return measure(few, round); }, [&](int round) { return measure(many, round); });
    };
    compare("read", [](Stock& stock, int round) { return stock.time_read(round); });
    for (const Page& page : subject.pages)
      compare(page.title, [&](Stock& stock, int) { return stock.time_page(page); });
  }
}

}  // namespace bench
