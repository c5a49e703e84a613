#include <fmt/core.h>

#include <algorithm>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/text_search.hpp"
#include "services/github/code/endpoints.hpp"
#include "services/github/code/languages.hpp"
#include "services/github/code/show.hpp"
#include "services/github/core/errors.hpp"
#include "services/github/core/permissions.hpp"
#include "services/github/core/records.hpp"
#include "services/github/core/repositories.hpp"
#include "services/github/git/history.hpp"
#include "services/github/search/query.hpp"

/// Both searches look only at default branches, as GitHub's do.
namespace sandlot::github {
namespace {

using search::is_in;
using search::Query;
using search::Term;
using search::Test;

constexpr std::int64_t max_indexed_bytes = 384 << 10;

std::string_view name_in(std::string_view path) { return path.substr(path.rfind('/') + 1); }
std::string ending_of(const Value& file) { return to_lower(split(name_in(file["path"].text()), '.').back()); }

/// A query, apart from the qualifiers that say where to look. Any one of those will do.
struct Scoped {
  explicit Scoped(const Context& context) : query(search::parse(context.args["q"].text())) {
    std::vector<Term> places;
    std::erase_if(query.parts, [&](const Query& part) {
      if (part.kind != Query::Kind::term || !is_listed(part.term.qualifier, "repo user org in")) return false;
      (part.term.qualifier == "in" ? fields : places).push_back(part.term);
      return true;
    });
    for (const Value& repository : records_under(context.tx.world().records(repositories()), "")) {
      const bool is_readable = repository["is_public"].is_true() || has_permission(context.actor, "contents:read");
      const auto names_it = [&](const Term& place) { return is_place(place, repository); };
      if (!is_readable || role_of(context, repository) == Role::none) continue;
      if (places.empty() || std::ranges::any_of(places, names_it)) found.push_back(repository);
    }
    if (found.empty() && !places.empty()) throw search::out_of_reach();
  }

  static bool is_place(const Term& place, const Value& repository) {
    return equals_ignoring_case(place.value, repository[place.qualifier == "repo" ? "full_name" : "owner"].text());
  }

  bool looks_in(std::string_view field) const {
    return std::ranges::any_of(fields, [&](const Term& in) { return std::ranges::count(in.alternatives, field) > 0; });
  }

  Query query;
  std::vector<Term> fields;
  std::vector<Value> found;
};

/// For a place that is negated, or among alternatives.
Test test_of_place(const World& world, const Term& term) {
  return [&world, term](const Value& record) {
    return Scoped::is_place(term, repository_by_id(world, record["repo_id"].integer()));
  };
}

Test test_of_file(const World& world, const Scoped& scoped, const Term& term) {
  const std::string& qualifier = term.qualifier;
  const std::string value = to_lower(term.value);
  if (is_listed(qualifier, "repo user org")) return test_of_place(world, term);
  if (qualifier == "extension") {
    return [wanted = std::string(split(value, '.').back())](const Value& file) { return ending_of(file) == wanted; };
  }
  if (qualifier == "filename") {
    return [pattern = TextPattern(value, TextPattern::Endings::exact)](const Value& file) {
      return is_in(pattern, name_in(file["path"].text()));
    };
  }
  if (qualifier == "path") {
    return [value, folder = replace_all(fmt::format("/{}/", value), "//", "/")](const Value& file) {
      const std::string path = "/" + to_lower(file["path"].text());
      return value == "/" ? path.rfind('/') == 0 : path.starts_with(folder);
    };
  }
  if (qualifier == "language") {
    const auto* known = std::ranges::find(languages, value == "js" ? "javascript" : value,
                                          [](const Language& each) { return to_lower(each.name); });
    if (known == languages.end()) throw unsupported(fmt::format("a search for the language {}", term.value));
    return [known](const Value& file) { return language_of(file["path"].text()) == known; };
  }
  if (qualifier == "size") {
    return [range = search::number_range(value)](const Value& file) { return range.contains(file["size"].integer()); };
  }
  if (is_listed(qualifier, "fork is in symbol content"))
    throw unsupported(fmt::format("{} in a search for code", term.text));
  const bool in_path = scoped.looks_in("path");
  const bool in_file = scoped.looks_in("file") || !in_path;
  return [=, pattern = TextPattern(term.text, TextPattern::Endings::exact)](const Value& file) {
    return (in_file && is_in(pattern, file["content"].text())) || (in_path && is_in(pattern, file["path"].text()));
  };
}

Value show_file(const World& world, const Value& file) {
  const Code code(world, repository_by_id(world, file["repo_id"].integer()));
  const std::string head = resolve_commit(world, code, "HEAD");
  const std::string path = escape_path(file["path"].text());
  return Value::object({{"name", name_in(file["path"].text())},
                        {"path", file["path"]},
                        {"sha", file["sha"]},
                        {"url", repo_url(code.repository, fmt::format("/contents/{}?ref={}", path, head))},
                        {"git_url", object_url(code, "blob", file["sha"].text())},
                        {"html_url", repo_html_url(code.repository, fmt::format("/blob/{}/{}", head, path))},
                        {"repository", show_repository(world, code.repository)}});
}

Reply search_code(Context& context) {
  const World& world = context.tx.world();
  const Scoped scoped(context);
  const Test test = search::compile(scoped.query, [&](const Term& term) { return test_of_file(world, scoped, term); });
  std::vector<Value> found;
  for (const Value& repository : scoped.found) {
    if (repository["fork"].is_true() || repository["archived"].is_true()) continue;
    const std::string prefix = key_in(repository["id"].integer(), repository["default_branch"].string() + ":");
    for (const Value& file : records_under(world.records(files()), prefix)) {
      if (file["content"].is_string() && file["size"].integer() < max_indexed_bytes && test(file))
        found.push_back(file);
    }
  }
  return search::results(context, found, [&](const Value& file) { return show_file(world, file); });
}

Test test_of_person(const World& world, const std::string& role, std::string_view aspect, const Term& term) {
  if (aspect == "-date") {
    return [role, range = search::time_range(term.value)](const Value& commit) {
      return range.contains(commit[role]["seconds"].integer());
    };
  }
  if (aspect == "-name") {
    return [role, pattern = TextPattern(term.value, TextPattern::Endings::exact)](const Value& commit) {
      return is_in(pattern, commit[role]["name"].text());
    };
  }
  return [&world, role, is_email = aspect == "-email", wanted = term.value](const Value& commit) {
    return equals_ignoring_case(wanted, is_email ? commit[role]["email"].string() : login_for(world, commit[role]));
  };
}

Test test_of_commit(const World& world, const Term& term) {
  const std::string_view qualifier = term.qualifier;
  const std::string value = to_lower(term.value);
  if (is_listed(qualifier, "repo user org")) return test_of_place(world, term);
  if (is_listed(
          qualifier,
          "author author-name author-email author-date committer committer-name committer-email committer-date")) {
    const std::string role(qualifier.substr(0, qualifier.find('-')));
    return test_of_person(world, role, qualifier.substr(role.size()), term);
  }
  if (qualifier == "merge")
    return [value](const Value& commit) { return (commit["parents"].size() > 1) == (value == "true"); };
  if (qualifier == "hash" || qualifier == "tree") {
    return [value, key = qualifier == "hash" ? "id" : "tree"](const Value& commit) {
      return commit[key].text().starts_with(value);
    };
  }
  if (qualifier == "parent") {
    return [value](const Value& commit) {
      return std::ranges::any_of(commit["parents"].items(),
                                 [&](const Value& id) { return id.text().starts_with(value); });
    };
  }
  if (is_listed(qualifier, "is in")) throw unsupported(fmt::format("{} in a search for commits", term.text));
  return [pattern = TextPattern(term.text, TextPattern::Endings::inflected)](const Value& commit) {
    return is_in(pattern, commit["message"].text());
  };
}

Reply search_commits(Context& context) {
  const World& world = context.tx.world();
  const Scoped scoped(context);
  const Test test = search::compile(scoped.query, [&](const Term& term) { return test_of_commit(world, term); });
  std::vector<Value> found;
  for (const Value& repository : scoped.found) {
    const Code code(world, repository);
    git::walk_log(code.objects, resolve_commit(world, code, "HEAD"), {}, [&](const Value& commit) {
      if (Value placed = commit.with("repo_id", code.id()); test(placed)) found.push_back(std::move(placed));
      return true;
    });
  }
  const Value& sort = context.args["sort"];
  const std::string_view role = sort == "author-date" ? "author" : "committer";
  std::ranges::stable_sort(found, std::greater<>(),
                           [&](const Value& commit) { return commit[role]["seconds"].integer(); });
  if (!sort.is_null() && context.args["order"] == "asc") std::ranges::reverse(found);
  return search::results(context, found, [&](const Value& commit) {
    const Code code(world, repository_by_id(world, commit["repo_id"].integer()));
    return show_commit(world, code, commit).with("repository", show_repository(world, code.repository));
  });
}

}  // namespace

std::vector<rest::Endpoint> code_search_endpoints() {
  using namespace rest::input;
  return {
      {.name = "search/code",
       .route = "GET /search/code",
       .summary = "Searches the files of default branches for words.",
       .query = with_paging({text("q").required().about("Words, and repo:, path:, filename:, extension: or language:."),
                             text("sort").unsupported(), text("order").one_of("desc asc")}),
       .gaps = "Results are in the order of their paths. Forks are not searched.",
       .handle = search_code},
      {.name = "search/commits",
       .route = "GET /search/commits",
       .summary = "Searches the commits of default branches.",
       .query = with_paging({text("q").required().about("Words of the message, and repo:, author: or committer-date:."),
                             text("sort").one_of("author-date committer-date"), text("order").one_of("desc asc")}),
       .gaps = "The best match is the newest.",
       .handle = search_commits},
  };
}

}  // namespace sandlot::github
