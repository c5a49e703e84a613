#include "services/google/frame/scopes.hpp"

#include <fmt/core.h>

#include <set>
#include <utility>

#include "base/text.hpp"
#include "services/google/frame/vendor.hpp"

namespace sandlot::google {
namespace {

constexpr std::string_view usual_start = "https://www.googleapis.com/auth/";
constexpr std::string_view mail_scope = "https://mail.google.com/";

}  // namespace

const std::vector<std::string>& known_scopes() {
  static const auto scopes = [] {
    const auto others = split(
        "openid userinfo.email userinfo.profile cloud-platform contacts contacts.readonly tasks tasks.readonly "
        "presentations presentations.readonly",
        ' ');
    std::set<std::string_view> names(others.begin(), others.end());
    for (const std::string_view route : vendor_routes()) {
      const auto words = split(route, ' ');
      names.insert(words.begin() + 5, words.end());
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
