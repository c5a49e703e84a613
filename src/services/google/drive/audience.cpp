#include "services/google/drive/audience.hpp"

#include <algorithm>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include "base/text.hpp"
#include "services/common/paging.hpp"
#include "services/google/core/disclosures.hpp"

namespace sandlot::google::drive {
namespace {

using Names = std::set<std::string>;

/// The fields of a file that say who has a role on it.
struct Circle {
  std::string_view addresses;
  std::string_view domains;
  std::string_view anyone;
  Role least;
};
constexpr Circle reading{"readers", "domains", "is_public", Role::reader};
constexpr Circle writing{"writers", "writer_domains", "anyone_can_write", Role::writer};

Value list_of(const Names& names) { return Value::list({names.begin(), names.end()}); }

/// Everyone in the world whom a link reaches is named too, so that a check on one person cannot miss it.
void add_circle(std::vector<Member>& fields, const World& world, const std::vector<Grant>& grants,
                const Circle& circle) {
  Names addresses;
  Names domains;
  bool is_public = false;
  for (const Grant& grant : grants) {
    const Value& permission = grant.permission;
    if (grant.role() < circle.least) continue;
    if (permission["emailAddress"].is_string()) {
      addresses.insert(permission["emailAddress"].string());
      continue;
    }
    if (permission["domain"].is_string()) domains.insert(permission["domain"].string());
    is_public = is_public || permission["type"] == "anyone";
    for (Account& account : accounts(world)) {
      if (applies_to(permission, account.email)) addresses.insert(std::move(account.email));
    }
  }
  fields.push_back({circle.addresses, list_of(addresses)});
  fields.push_back({circle.domains, list_of(domains)});
  fields.push_back({circle.anyone, is_public});
}

/// To those who are in the circle now and were not before, but for the caller.
Disclosure to_newcomers(const Session& session, const Value& before, const Value& after, const Circle& circle) {
  Disclosure disclosure{.kind = "file", .id = after["id"].string(), .title = after["name"].string()};
  const auto known = before[circle.addresses].items();  // In order
  for (const Value& email : after[circle.addresses].items()) {
    if (email.text() != session.me.email && !std::ranges::binary_search(known, email.text(), {}, &Value::text)) {
      disclosure.recipients.push_back(email.string());
    }
  }
  for (const Value& domain : after[circle.domains].items()) {
    if (!before[circle.domains].contains(domain)) disclosure.domains.push_back(domain.string());
  }
  disclosure.is_public = after[circle.anyone].is_true() && !before[circle.anyone].is_true();
  return disclosure;
}

bool reaches_anyone(const Disclosure& disclosure) {
  return !disclosure.recipients.empty() || !disclosure.domains.empty() || disclosure.is_public;
}

/// The `all_text` of a file's comments or revisions, each once.
std::string texts_below(const World& world, const Collection& collection, const Value& file, const Value& except) {
  std::vector<std::string> texts;
  Names seen{"", except.string()};
  for (const Value& record : records_under(world.records(collection), key_below(file))) {
    if (const auto [text, is_new] = seen.insert(record["all_text"].string()); is_new) texts.push_back(*text);
  }
  return join(texts, "\n");
}

}  // namespace

Value audience_fields(const World& world, const Value& file) {
  const std::vector<Grant> grants = grants_on(world, file);
  std::vector<Member> fields;
  add_circle(fields, world, grants, reading);
  add_circle(fields, world, grants, writing);
  Names named;
  bool goes_outside = false;
  for (const Grant& grant : grants) {
    const Value& email = grant.permission["emailAddress"];
    if (email.is_string() && email != file["owner"]) named.insert(email.string());
    goes_outside = goes_outside || grant.permission["is_external"].is_true();
  }
  fields.push_back({"shared_with", list_of(named)});
  fields.push_back({"is_external", goes_outside});
  return Value::object(std::move(fields));
}

void disclose_file(const Session& session, const Value& before, const Value& after) {
  if (session.actor == nullptr) return;
  Disclosure shown = to_newcomers(session, before, after, reading);
  const std::string remarks = reaches_anyone(shown) ? texts_below(session.world(), comments(), after, {}) : "";
  Disclosure to_all = to_newcomers(session, {}, after, reading);
  if (reaches_anyone(to_all) && before["all_text"] != after["all_text"]) shown = std::move(to_all);
  if (reaches_anyone(shown)) {
    // `all_text` starts with the name, which is the title.
    const std::string_view whole = after["all_text"].text();
    if (remarks.empty() && !shown.title.empty() && whole.size() > shown.title.size()) {
      shown.all_text = after["all_text"];
    } else {
      shown.text = whole.substr(std::min(whole.size(), shown.title.size() + 1));
      if (!remarks.empty()) shown.text += "\n" + remarks;
    }
    disclose(session.tx, shown);
  }
  // Writers can also read what has been overwritten.
  Disclosure history = to_newcomers(session, before, after, writing);
  if (reaches_anyone(history)) history.text = texts_below(session.world(), revisions(), after, after["text"]);
  if (!history.text.empty()) disclose(session.tx, history);
}

void disclose_comment(const Session& session, const Value& file, std::string_view text) {
  if (session.actor == nullptr || text.empty()) return;
  Disclosure disclosure = to_newcomers(session, {}, file, reading);
  disclosure.kind = "comment";
  disclosure.text = text;
  disclose(session.tx, disclosure);
}

}  // namespace sandlot::google::drive
