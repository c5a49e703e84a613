#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/zendesk/endpoints.hpp"
#include "services/zendesk/rules/rules.hpp"
#include "services/zendesk/tickets/fields.hpp"
#include "services/zendesk/tickets/tickets.hpp"

namespace sandlot::zendesk {
namespace {

using namespace rest::input;

struct Column {
  std::string_view id;
  std::string_view title;
  std::string_view in_row;
  std::string_view in_ticket;
};

constexpr auto columns =
    std::to_array<Column>({{"nice_id", "ID", "nice_id", "id"},
                           {"subject", "Subject", "subject", "subject"},
                           {"description", "Subject", "subject", "subject"},
                           {"status", "Status", "status", "status"},
                           {"priority", "Priority", "priority", "priority"},
                           {"type", "Type", "type", "type"},
                           {"created", "Requested", "created", "created_at"},
                           {"updated", "Updated", "updated", "updated_at"},
                           {"due_date", "Due date", "due_date", "due_at"},
                           {"requester", "Requester", "requester_id", "requester_id"},
                           {"submitter", "Submitter", "submitter_id", "submitter_id"},
                           {"assignee", "Assignee", "assignee_id", "assignee_id"},
                           {"group", "Group", "group_id", "group_id"},
                           {"organization", "Organization", "organization_id", "organization_id"}});

/// Null for a custom field.
const Column* find_column(const Value& id) {
  const auto* found = std::ranges::find(columns, id.text(), &Column::id);
  return found != columns.end() ? found : nullptr;
}

Value checked_output(const Session& session, const Value& before, const Value& sent) {
  Value output = before.is_null()
                     ? Value::object({{"columns", Value::list({"subject", "requester", "created", "priority"})},
                                      {"sort_by", "nice_id"},
                                      {"sort_order", "desc"},
                                      {"group_order", "asc"}})
                     : before;
  output = with_texts(output, as_object(sent, "output"), "sort_by sort_order group_by group_order");
  for (const char* name : {"sort_by", "group_by"}) {
    if (!output[name].text().empty() && !is_listed(output[name].text(), ticket_orders))
      throw unsupported(fmt::format("this `{}` of a view", name));
  }
  if (sent["columns"].is_null()) return output;
  for (const Value& id : as_list(sent["columns"], "columns")) {
    if (find_column(id) == nullptr && session.find(ticket_fields(), id).is_null())
      throw unsupported("this column of a view");
  }
  return output.with("columns", sent["columns"]);
}

Value show_columns(const World& world, const Value& output) {
  std::vector<Value> shown;
  for (const Value& id : output["columns"].items()) {
    const Column* column = find_column(id);
    shown.push_back(Value::object(
        {{"id", id},
         {"title", column != nullptr ? Value(column->title) : find_record(world, ticket_fields(), id)["title"]}}));
  }
  return Value::list(std::move(shown));
}

Value show_view(const World& world, const Value& view) {
  const Value& output = view["output"];
  return show_rule("views", view)
      .with("execution",
            pick(output, "group_by group_order sort_by sort_order").with("columns", show_columns(world, output)))
      .with("conditions", view["conditions"]);
}

Listing matches(const Session& session, const Value& view) {
  return tickets_for(session).where(matcher_of(session, view["conditions"]));
}

Listing in_order(const Session& session, const Value& view, const Value& args) {
  const Value& output = view["output"];
  const Sorting asked = sorting_of(args, ticket_orders);
  if (!asked.field.empty()) return sorted_tickets(session.world(), matches(session, view), asked);
  const Value& order = args["sort_order"].is_null() ? output["sort_order"] : args["sort_order"];
  Listing sorted =
      sorted_tickets(session.world(), matches(session, view), {output["sort_by"].string(), order == "desc"});
  if (output["group_by"].text().empty()) return sorted;
  std::vector<Value> rows = sorted.all();
  const SortKey key = ticket_sort_key(session.world(), output["group_by"].string());
  std::ranges::stable_sort(rows, [&](const Value& left, const Value& right) {
    return output["group_order"] == "desc" ? key(right) < key(left) : key(left) < key(right);
  });
  return listing_of(rows);
}

Value rows_of(Context& context, const Session& session, const Value& view) {
  const Value& output = view["output"];
  const auto show_row = [&](const World&, const Value& ticket) {
    Value row =
        wrap("ticket",
             pick(ticket, "id subject description status type priority").with("url", api_url("tickets", ticket["id"])));
    std::vector<Value> fields;
    for (const Value& id : output["columns"].items()) {
      if (const Column* column = find_column(id)) {
        row = row.with(column->in_row, ticket[column->in_ticket]);
      } else {
        fields.push_back(Value::object({{"id", id}, {"value", field_value(ticket, id)}}));
      }
    }
    return row.with("custom_fields", Value::list(std::move(fields)));
  };
  return page_of(context, "rows", in_order(session, view, context.args), show_row)
      .with("columns", show_columns(session.world(), output));
}

Value show_count(const Session& session, const Value& view) {
  const std::size_t count = matches(session, view).count();
  return Value::object({{"view_id", view["id"]},
                        {"url", api_url(fmt::format("views/{}/count", view["id"].integer()))},
                        {"value", count},
                        {"pretty", std::to_string(count)},
                        {"fresh", true}});
}

Reply listed(Context& context, const Value& args) {
  const Session session = staff(context);
  return page_of(context, "views", rules_for(session, views(), args), show_view);
}

Reply list_all(Context& context) { return listed(context, context.args.without("query")); }
Reply list_active(Context& context) { return listed(context, context.args.without("query").with("active", true)); }
Reply search(Context& context) { return listed(context, context.args); }
Reply count_all(Context& context) {
  return count_reply(context, rules_for(staff(context), views(), Value::object()).count());
}

Value view_in_path(const Session& session, const Context& context) {
  return get_rule(session, views(), context.args["view_id"]);
}

Reply show(Context& context) {
  return wrap("view", show_view(context.tx.world(), view_in_path(staff(context), context)));
}

Reply execute(Context& context) {
  const Session session = staff(context);
  const Value view = view_in_path(session, context);
  return rows_of(context, session, view).with("view", show_view(session.world(), view));
}

Reply list_tickets(Context& context) {
  const Session session = staff(context);
  return page_of(context, "tickets", in_order(session, view_in_path(session, context), context.args), show_ticket);
}

Reply count_one(Context& context) {
  const Session session = staff(context);
  return wrap("view_count", show_count(session, view_in_path(session, context)));
}

Reply count_many(Context& context) {
  const Session session = staff(context);
  if (context.args["ids"].size() > 20) throw failure(400, "TooManyValues", "A maximum of 20 views can be counted");
  std::vector<Value> counts = ids_of(context.args["ids"]);
  for (Value& each : counts) each = show_count(session, get_rule(session, views(), each));
  return wrap("view_counts", Value::list(std::move(counts)));
}

Reply preview(Context& context) {
  const Session session = staff(context);
  const Value& input = context.args["view"];
  return rows_of(context, session,
                 Value::object({{"conditions", checked_conditions(session, input)},
                                {"output", checked_output(session, {}, input["output"])}}));
}

Reply create(Context& context) {
  return located(200, "view", show_view(context.tx.world(), write_view(full_agent(context), {}, context.args["view"])));
}

Reply update(Context& context) {
  const Session session = full_agent(context);
  return wrap("view",
              show_view(session.world(), write_view(session, view_in_path(session, context), context.args["view"])));
}

Reply remove(Context& context) {
  const Session session = full_agent(context);
  const Value view = view_in_path(session, context);
  require_owner(session, view);
  session.erase(views(), view);
  return rest::no_content();
}

}  // namespace

Value write_view(const Session& session, const Value& before, const Value& input) {
  Value view = with_rule_properties(session, before, input);
  if (before.is_null() || !input["all"].is_null() || !input["any"].is_null() || !input["conditions"].is_null()) {
    view = view.with("conditions", checked_conditions(session, input));
  }
  view = view.with("output", checked_output(session, before["output"], input["output"]));
  return session.save(views(), view.with("all_text", prose_of({view["title"], view["description"]})));
}

Endpoints view_endpoints() {
  const auto filters = paged_and_sorted(
      {text("access").one_of("personal shared account"), flag("active"), integer("group_id").identifies("group")});
  auto by_title = filters;
  by_title.push_back(text("query").required());
  const std::vector one{
      object("view").required().about("{title, all: [{field, operator, value}], any, output: {columns, sort_by}}")};
  return {
      {.name = "ListViews",
       .route = "GET /api/v2/views",
       .summary = "Lists views: saved queues of tickets.",
       .query = filters,
       .handle = list_all},
      {.name = "ListActiveViews",
       .route = "GET /api/v2/views/active",
       .summary = "Lists the active views.",
       .query = filters,
       .handle = list_active},
      {.name = "ListCompactViews",
       .route = "GET /api/v2/views/compact",
       .summary = "Lists the views of an agent's sidebar.",
       .handle = list_active},
      {.name = "SearchViews",
       .route = "GET /api/v2/views/search",
       .summary = "Finds views by title.",
       .query = by_title,
       .handle = search},
      {.name = "CountViews", .route = "GET /api/v2/views/count", .summary = "Counts views.", .handle = count_all},
      {.name = "ShowView",
       .route = "GET /api/v2/views/{view_id}",
       .summary = "Shows a view and its conditions.",
       .handle = show},
      {.name = "ExecuteView",
       .route = "GET /api/v2/views/{view_id}/execute",
       .summary = "Lists a view's rows and columns.",
       .query = paged_and_sorted(),
       .handle = execute},
      {.name = "ListTicketsFromView",
       .route = "GET /api/v2/views/{view_id}/tickets",
       .summary = "Lists a view's tickets.",
       .query = paged_and_sorted(),
       .handle = list_tickets},
      {.name = "GetViewCount",
       .route = "GET /api/v2/views/{view_id}/count",
       .summary = "Counts a view's tickets.",
       .handle = count_one},
      {.name = "GetViewCounts",
       .route = "GET /api/v2/views/count_many",
       .summary = "Counts the tickets of up to 20 views.",
       .query = {list("ids").required().identifies("view")},
       .handle = count_many},
      {.name = "PreviewViews",
       .route = "POST /api/v2/views/preview",
       .summary = "Lists the rows that a view would have.",
       .query = paged_and_sorted(),
       .body = one,
       .only_reads = true,
       .handle = preview},
      {.name = "CreateView",
       .route = "POST /api/v2/views",
       .summary = "Creates a view.",
       .body = one,
       .gaps = "Conditions on brands, forms, channels, ratings, and most times",
       .handle = create},
      {.name = "UpdateView",
       .route = "PUT /api/v2/views/{view_id}",
       .summary = "Changes a view. New conditions replace all of the old.",
       .body = one,
       .destroys = true,
       .handle = update},
      {.name = "DeleteView", .route = "DELETE /api/v2/views/{view_id}", .summary = "Deletes a view.", .handle = remove},
  };
}

}  // namespace sandlot::zendesk
