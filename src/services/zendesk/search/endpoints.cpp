#include "services/zendesk/endpoints.hpp"

#include <algorithm>

#include "base/text.hpp"
#include "services/zendesk/people/people.hpp"
#include "services/zendesk/search/query.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

Value show_result(const World& world, const Value& record) {
  const Value& type = record["result_type"];
  const auto show = type == "ticket"  ? show_ticket
                    : type == "user"  ? show_user
                    : type == "group" ? show_group
                                      : show_organization;
  return show(world, record).with("result_type", type);
}

Reply search(Context& context) {
  const Session session = staff(context);
  require_within_search_limit(context.args);
  if (!context.args["page[size]"].is_null())
    throw failure(400, "InvalidPaginationParameter", "Search is paged by `page` and `per_page`");
  auto [results, sorting] = run_search(session, context.args["query"].text());
  if (!context.args["sort_by"].is_null()) sorting.field = context.args["sort_by"].string();
  if (!context.args["sort_order"].is_null()) sorting.descending = context.args["sort_order"] == "desc";
  if (sorting.field.empty() || sorting.field == "relevance") sorting.field = "created_at";
  if (!is_listed(sorting.field, "created_at updated_at created updated priority status ticket_type")) {
    throw invalid_search("results cannot be sorted by " + abbreviate(sorting.field, 50));
  }
  return offset_page(context, "results", sorted_tickets(session.world(), listing_of(results), sorting), show_result)
      .with("facets", nullptr);
}

Reply count(Context& context) {
  return wrap("count", run_search(staff(context), context.args["query"].text()).results.size());
}

Reply export_results(Context& context) {
  constexpr std::size_t max_page_size = 1000;
  const Session session = staff(context);
  const Search found = run_search(session, context.args["query"].text(), context.args["filter[type]"].text());
  const Listing newest_first = sorted_tickets(session.world(), listing_of(found.results), {"created_at", true});
  return cursor_page(context, "results", newest_first, show_result, max_page_size).with("facets", nullptr);
}

}  // namespace

Endpoints search_endpoints() {
  const rest::Input query = text("query").required().about(
      "Words, \"phrases\" and keywords, such as: type:ticket status<solved priority>=high tags:billing assignee:me "
      "requester:a@b.test created>2days -refund");
  constexpr std::string_view gaps =
      "The keywords brand, form, solved and satisfaction. The newest come first, not the most relevant";
  return {
      {.name = "ListSearchResults",
       .route = "GET /api/v2/search",
       .summary = "Searches tickets, users, organizations and groups.",
       .query = paged_by_offset({query, text("sort_by"), text("sort_order").one_of("asc desc")}),
       .gaps = gaps,
       .handle = search},
      {.name = "CountSearchResults",
       .route = "GET /api/v2/search/count",
       .summary = "Counts the results of a search.",
       .query = {query},
       .handle = count},
      {.name = "ExportSearchResults",
       .route = "GET /api/v2/search/export",
       .summary = "Pages through any number of results of one type.",
       .query = {query, text("filter[type]").required().one_of("ticket user organization group"), integer("page[size]"),
                 text("page[after]")},
       .handle = export_results},
  };
}

}  // namespace sandlot::zendesk
