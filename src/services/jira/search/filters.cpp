#include "services/jira/search/filters.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/percent.hpp"
#include "base/text.hpp"
#include "base/utf8.hpp"
#include "services/common/objects.hpp"
#include "services/jira/audiences.hpp"
#include "services/jira/permissions.hpp"
#include "services/jira/projects/projects.hpp"
#include "services/jira/records.hpp"
#include "services/jira/search/index.hpp"
#include "services/jira/search/search.hpp"
#include "services/jira/site.hpp"
#include "services/jira/users.hpp"
#include "value/strings.hpp"
#include "world/view.hpp"

namespace sandlot::jira {
namespace {

constexpr std::size_t longest_name = 255;

/// A share is `{type, with}`: a project's id, a group's name or an account id.
bool is_shared_with(const World& world, const Value& shares, const Value& user) {
  return std::ranges::any_of(shares.items(), [&](const Value& share) {
    if (share["type"] == "project") return can_browse(user, find_by_id(world, projects(), share["with"]));
    if (share["type"] == "group") return user["groups"].contains(share["with"]);
    return share["type"] == "user" ? user["accountId"] == share["with"] : !user.is_null();
  });
}

bool may_edit(const World& world, const Value& filter, const Value& user) {
  return filter["owner_id"] == user["accountId"] || is_shared_with(world, filter["editPermissions"], user);
}

std::vector<Value> filters_where(const Viewer& viewer, const auto& wanted) {
  std::vector<Value> found = all_of(viewer.world, filters());
  std::erase_if(found,
                [&](const Value& filter) { return !wanted(filter) || !may_use(viewer.world, filter, viewer.user); });
  std::ranges::stable_sort(found, {}, [](const Value& filter) { return to_lower(filter["name"].text()); });
  return found;
}

Value named_in_path(const Viewer& viewer, const Value& args) {
  Value filter = find_by_id(viewer.world, filters(), args["id"]);
  if (!may_use(viewer.world, filter, viewer.user)) {
    throw problem(
        400,
        "The selected filter is not available to you, perhaps it has been deleted or had its permissions changed.");
  }
  return filter;
}

Value new_filter(Transaction& tx, const Value& owner) {
  return Value::object({{"id", next_id(tx, filters().name)},
                        {"owner_id", owner["accountId"]},
                        {"owner_email", owner["emailAddress"]},
                        {"sharePermissions", Value::list()},
                        {"editPermissions", Value::list()},
                        {"favourite_of", Value::list()}});
}

Value store(Transaction& tx, const Value& filter) {
  const std::string text = strings_in(Value::list({filter["name"], filter["description"], filter["jql"]}));
  return put_record(tx, filters(),
                    filter.with("visible_to", audience_of_filter(tx.world(), filter)).with("all_text", text));
}

bool is_favourite(const Viewer& viewer, const Value& filter) {
  return filter["favourite_of"].contains(viewer.user["accountId"]);
}

Value with_favourite(const Viewer& viewer, const Value& filter, bool is_wanted) {
  if (is_favourite(viewer, filter) == is_wanted) return filter;
  const Value& id = viewer.user["accountId"];
  return filter.with("favourite_of",
                     is_wanted ? filter["favourite_of"].appended(id) : without_item(filter["favourite_of"], id));
}

Value read_share(const Viewer& viewer, const Value& sent) {
  const World& world = viewer.world;
  const std::string_view type = sent["type"].text();
  if (type == "authenticated" || type == "loggedin") return Value::object({{"type", "loggedin"}});
  if (type == "projectRole")
    throw Refusal(Reason::unsupported, "Sandlot does not share a filter with a project's role");
  const Value& what = sent[type];
  const Value with = type == "project" ? visible_project(viewer, what["id"])["id"]
                     : type == "group" ? find_group(world, what["groupId"], what["name"])["name"]
                     : type == "user"  ? find_user(world, what["accountId"])["accountId"]
                                       : Value();
  if (with.is_null())
    throw field_problem("shares", "Share with all who are logged in, or with a project, group or user that exists.");
  return Value::object({{"type", type}, {"with", with}});
}

Value show_filter(const Viewer& viewer, const Value& filter) {
  const World& world = viewer.world;
  const auto show_share = [&](const Value& share) {
    Value shown = Value::object({{"type", share["type"]}});
    const Value& with = share["with"];
    if (share["type"] == "group") return shown.with("group", show_group(viewer, find_group(world, {}, with)));
    if (share["type"] == "user") return shown.with("user", Value::object({{"accountId", with}}));
    if (share["type"] != "project") return shown;
    const Value project = find_by_id(world, projects(), with);
    return can_browse(viewer.user, project) ? shown.with("project", show_project(viewer, project))
                                            : shown.with("type", "project-unknown");
  };
  const std::string id = filter["id"].string();
  return compact({{"self", viewer.url("/filter/" + id)},
                  {"id", id},
                  {"name", filter["name"]},
                  {"description", filter["description"]},
                  {"owner", show_account(viewer, filter["owner_id"])},
                  {"jql", filter["jql"]},
                  {"viewUrl", site_url("/issues/?filter=" + id)},
                  {"searchUrl", viewer.url("/search/jql?jql=" + percent_encode(filter["jql"].text()))},
                  {"favourite", is_favourite(viewer, filter)},
                  {"favouritedCount", filter["favourite_of"].size()},
                  {"sharePermissions", show_all(filter["sharePermissions"].items(), show_share)},
                  {"editPermissions", show_all(filter["editPermissions"].items(), show_share)}});
}

Reply save(Context& context, Value filter) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  const std::string_view name = trim(args["name"].text());
  if (name.empty() || utf8::length(name) > longest_name) {
    throw field_problem("filterName", "You must specify a name of at most 255 characters to save this filter as.");
  }
  const auto is_namesake = [&](const Value& other) {
    return other["id"] != filter["id"] && other["owner_id"] == filter["owner_id"] &&
           equals_ignoring_case(other["name"].text(), name);
  };
  if (std::ranges::any_of(all_of(viewer.world, filters()), is_namesake)) {
    throw field_problem("filterName", "Filter with same name already exists.");
  }
  filter = filter.with(compact({{"name", name}, {"description", args["description"]}, {"jql", args["jql"]}}));
  if (filter["jql"].is_null()) filter = filter.with("jql", "");
  for (const std::string_view list : {"sharePermissions", "editPermissions"}) {
    if (args[list].is_list())
      filter = filter.with(list, show_all(args[list].items(), std::bind_front(read_share, viewer)));
  }
  if (args["favourite"].is_bool()) filter = with_favourite(viewer, filter, args["favourite"].is_true());
  filter = store(context.tx, filter);
  refresh_board_audiences(context.tx, filter["id"]);
  // Checked once it is stored, to catch a filter that names itself.
  const Search check(viewer, parse_jql(filter["jql"].text()), {});
  return show_filter(viewer, filter);
}

Reply create(Context& context) { return save(context, new_filter(context.tx, viewer_of(context).user)); }

Reply update(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value filter = named_in_path(viewer, context.args);
  if (!may_edit(viewer.world, filter, viewer.user))
    throw problem(400, "You may only create, modify or delete filters that you own.");
  return save(context, filter);
}

Reply get(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_filter(viewer, named_in_path(viewer, context.args));
}

Reply remove(Context& context) {
  const Viewer viewer = viewer_of(context);
  const Value filter = named_in_path(viewer, context.args);
  if (filter["owner_id"] != viewer.user["accountId"] && !is_site_admin(viewer.user)) {
    throw problem(400, "You may only create, modify or delete filters that you own.");
  }
  context.tx.erase(filters(), id_key(filter["id"]));
  refresh_board_audiences(context.tx, filter["id"]);
  return rest::no_content();
}

template <bool is_wanted>
Reply set_favourite(Context& context) {
  const Viewer viewer = viewer_of(context);
  return show_filter(viewer, store(context.tx, with_favourite(viewer, named_in_path(viewer, context.args), is_wanted)));
}

template <bool with_own>
Reply list(Context& context) {
  const Viewer viewer = viewer_of(context);
  const bool with_favourites = !with_own || context.args["includeFavourites"].is_true();
  const auto found = filters_where(viewer, [&](const Value& filter) {
    return (with_own && filter["owner_id"] == viewer.user["accountId"]) ||
           (with_favourites && is_favourite(viewer, filter));
  });
  return show_all(found, std::bind_front(show_filter, viewer));
}

Reply find(Context& context) {
  const Value& args = context.args;
  const Viewer viewer = viewer_of(context);
  auto found = filters_where(viewer, [&](const Value& filter) {
    return contains_ignoring_case(filter["name"].text(), args["filterName"].text()) &&
           (args["accountId"].is_null() || args["accountId"] == filter["owner_id"]) &&
           (args["id"].is_null() || args["id"].contains(filter["id"]));
  });
  const std::string_view order = args["orderBy"].text();
  if (order.ends_with("id")) std::ranges::sort(found, {}, [](const Value& filter) { return id_key(filter["id"]); });
  if (!order.empty() && !order.ends_with("id") && !order.ends_with("name")) {
    throw Refusal(Reason::unsupported, "Sandlot orders filters only by name or id");
  }
  if (order.starts_with('-')) std::ranges::reverse(found);
  return Slice(args, 50, 100).page_bean(context, found, [&](const Value& filter) {
    const Value whole = show_filter(viewer, filter);
    std::vector<Member> members(whole.members().begin(), whole.members().end());
    std::erase_if(members, [&](const Member& member) {
      return !is_listed(member.key.text(), "self id name") && !expands(args["expand"], member.key.text());
    });
    return Value::object(std::move(members));
  });
}

}  // namespace

const Collection& filters() {
  using expr::Shape;
  static const Shape email = Shape::string(vocabulary::email);
  static const Collection collection{
      .name = "jira.filters",
      .fields = declare({{Shape::string(), "id name description jql owner_id all_text"},
                         {email, "owner_email"},
                         {Shape::list(email), "visible_to"},
                         {Shape::list({}), "sharePermissions editPermissions favourite_of"}}),
      .headline = {"name"}};
  return collection;
}

bool may_use(const World& world, const Value& filter, const Value& user) {
  return !filter.is_null() &&
         (may_edit(world, filter, user) || is_shared_with(world, filter["sharePermissions"], user));
}

Value find_filter(const Viewer& viewer, std::string_view id_or_name) {
  Value filter = find_by_id(viewer.world, filters(), id_or_name);
  if (may_use(viewer.world, filter, viewer.user)) return filter;
  const auto found =
      filters_where(viewer, [&](const Value& each) { return equals_ignoring_case(each["name"].text(), id_or_name); });
  return found.empty() ? Value() : found.front();
}

Value audience_of_filter(const World& world, const Value& filter) {
  return emails_of_all(world, [&](const Value& user) { return may_use(world, filter, user); });
}

Value seed_filter(Transaction& tx, std::string_view name, const Node& jql, const Value& owner, const Value& project) {
  try {
    const Search check({tx.world(), owner}, parse_jql(jql.text()), {});
  } catch (const Refusal& refusal) {
    jql.fail(refusal.detail);
  }
  const Value share = compact({{"type", project.is_null() ? "loggedin" : "project"}, {"with", project["id"]}});
  return store(tx, new_filter(tx, owner).with(Value::object(
                       {{"name", name}, {"jql", jql.text()}, {"sharePermissions", Value::list({share})}})));
}

void seed_filters(Transaction& tx, const Node& section) {
  for (const Node& entry : section.members()) {
    if (entry.value().is_null()) continue;
    entry.allow_keys({"jql", "owner"});
    const Value owner = find_person(tx.world(), entry["owner"].text_or(agent_handle));
    if (owner.is_null()) entry["owner"].fail(fmt::format("unknown person \"{}\"", entry["owner"].text()));
    seed_filter(tx, entry.key().text(), entry.require("jql"), owner, {});
  }
}

Endpoints filter_endpoints() {
  using namespace rest::input;
  const rest::Input expand = text("expand");
  const rest::Input overrides = flag("overrideSharePermissions").unsupported();
  std::vector body{text("name").required(), text("description"),         text("jql"),
                   flag("favourite"),       objects("sharePermissions"), objects("editPermissions")};
  // What a client sends back of a filter that it read. Jira takes no notice of these either.
  for (const std::string_view name :
       split("id self owner viewUrl searchUrl favouritedCount sharedUsers subscriptions approximateLastUsed", ' ')) {
    body.push_back(anything(name));
  }
  return {
      {.name = "createFilter",
       .route = "POST /rest/api/3/filter",
       .summary = "Saves a query.",
       .query = {expand, overrides},
       .body = body,
       .handle = create},
      {.name = "getFilter",
       .route = "GET /rest/api/3/filter/{id}",
       .summary = "Gets a saved query.",
       .query = {expand, overrides},
       .handle = get},
      {.name = "updateFilter",
       .route = "PUT /rest/api/3/filter/{id}",
       .summary = "Changes a saved query.",
       .query = {expand, overrides},
       .body = body,
       .handle = update},
      {.name = "deleteFilter",
       .route = "DELETE /rest/api/3/filter/{id}",
       .summary = "Deletes a saved query.",
       .handle = remove},
      {.name = "getMyFilters",
       .route = "GET /rest/api/3/filter/my",
       .summary = "Lists the caller's saved queries.",
       .query = {expand, flag("includeFavourites")},
       .handle = list<true>},
      {.name = "getFavouriteFilters",
       .route = "GET /rest/api/3/filter/favourite",
       .summary = "Lists the caller's favourite queries.",
       .query = {expand},
       .handle = list<false>},
      {.name = "setFavouriteForFilter",
       .route = "PUT /rest/api/3/filter/{id}/favourite",
       .summary = "Makes a saved query a favourite.",
       .query = {expand},
       .handle = set_favourite<true>},
      {.name = "deleteFavouriteForFilter",
       .route = "DELETE /rest/api/3/filter/{id}/favourite",
       .summary = "Takes a saved query off the favourites.",
       .query = {expand},
       .handle = set_favourite<false>},
      {.name = "getFiltersPaginated",
       .route = "GET /rest/api/3/filter/search",
       .summary = "Finds saved queries.",
       .query = {text("filterName"), text("accountId"), texts("id"), text("orderBy"), integer("startAt"),
                 integer("maxResults"), expand, flag("isSubstringMatch"), overrides, text("owner").unsupported(),
                 text("groupname").unsupported(), text("groupId").unsupported(), integer("projectId").unsupported()},
       .gaps = "A name always matches as a substring.",
       .handle = find},
  };
}

}  // namespace sandlot::jira
