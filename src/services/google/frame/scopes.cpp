#include "services/google/frame/scopes.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/google/frame/additions.hpp"
#include "services/google/frame/vendor.hpp"

namespace sandlot::google {
namespace {

constexpr std::string_view usual_start = "https://www.googleapis.com/auth/";
constexpr std::string_view mail_scope = "https://mail.google.com/";
/// Those of identity, and the usual ones of Workspace's other APIs, which an agent may ask for along with these.
constexpr std::string_view other_scopes =
    "openid userinfo.email userinfo.profile cloud-platform contacts contacts.readonly contacts.other.readonly "
    "directory.readonly tasks tasks.readonly presentations presentations.readonly forms forms.body forms.body.readonly "
    "forms.responses.readonly chat.bot chat.memberships chat.memberships.readonly chat.messages chat.messages.create "
    "chat.messages.readonly chat.spaces chat.spaces.create chat.spaces.readonly meetings.space.created "
    "meetings.space.readonly meetings.space.settings script.deployments script.deployments.readonly script.metrics "
    "script.processes script.projects script.projects.readonly drive.activity drive.activity.readonly keep "
    "keep.readonly "
    "admin.directory.group admin.directory.group.readonly admin.directory.user admin.directory.user.readonly";

}  // namespace

const std::vector<std::string>& known_scopes() {
  static const auto scopes = [] {
    const auto others = split(other_scopes, ' ');
    std::set<std::string_view> names(others.begin(), others.end());
    for (const std::string_view route : vendor_routes()) {
      const auto words = split(route, ' ');
      const auto added = added_scopes(words.front());
      names.insert(words.begin() + 5, words.end());
      names.insert(added.begin(), added.end());
    }
    return std::vector<std::string>(names.begin(), names.end());
  }();
  return scopes;
}

const Value& full_scopes() {
  static const Value scopes =
      Value::list({"mail", "gmail.settings.basic", "gmail.settings.sharing", "calendar", "drive", "spreadsheets",
                   "documents", "openid", "userinfo.email", "userinfo.profile"});
  return scopes;
}

std::string short_scope(std::string_view scope) {
  if (scope == mail_scope) return "mail";
  if (scope == "email" || scope == "profile") return fmt::format("userinfo.{}", scope);
  if (scope.starts_with("https://spreadsheets.google.com/feeds")) return "spreadsheets";
  return std::string(scope.substr(scope.starts_with(usual_start) ? usual_start.size() : 0));
}

Value short_scopes(const Value& scopes) {
  std::vector<Value> names;
  names.reserve(scopes.size());
  for (const Value& scope : scopes.items()) names.emplace_back(short_scope(scope.text()));
  return Value::list(std::move(names));
}

std::string long_scope(std::string_view scope) {
  if (scope == "mail") return std::string(mail_scope);
  return fmt::format("{}{}", scope == "openid" ? "" : usual_start, scope);
}

std::string scope_text(const Value& scopes) {
  std::vector<std::string> names;
  names.reserve(scopes.size());
  for (const Value& scope : scopes.items()) names.push_back(long_scope(scope.text()));
  return join(names, " ");
}

}  // namespace sandlot::google
