#include "services/common/oauth/pages.hpp"
#include "services/common/html.hpp"

#include <fmt/core.h>

namespace sandlot::oauth {
namespace {

constexpr std::string_view style =
    "body{font:16px/1.5 system-ui,sans-serif;max-width:34rem;margin:3rem auto;padding:0 1rem}"
    "h1{font-size:1.4rem}h2{font-size:1rem}select,button{font:inherit;padding:.3rem .8rem}";

Reply page(int status, std::string_view title, std::string_view html) {
  Reply reply;
  reply.status = status;
  reply.headers = {{"Content-Type", "text/html; charset=utf-8"},
                   {"Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'"},
                   {"Cache-Control", "no-store"}};
  reply.text = fmt::format(
      "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n"
      "<meta name=\"viewport\" content=\"width=device-width\">\n<title>{0}</title>\n<style>{1}</style>\n"
      "<h1>{0}</h1>\n{2}<p><small>This is Sandlot. No real account is involved.</small></p>\n</html>\n",
      escape_html(title), style, html);
  return reply;
}

}  // namespace

Reply consent_page(const Consent& consent) {
  std::string html;
  for (const auto& [heading, names] : consent.scopes) {
    if (names.size() == 0) continue;
    html += fmt::format("<h2>{}</h2>\n<ul>\n", escape_html(heading));
    for (const Value& name : names.items()) html += fmt::format("<li><code>{}</code></li>\n", escape_html(name.text()));
    html += "</ul>\n";
  }
  html += "<form method=\"post\">\n<p><label>You are <select name=\"person\">\n";
  for (const Person& person : consent.people) {
    html += fmt::format("<option value=\"{}\">{} ({})</option>\n", escape_html(person.handle), escape_html(person.name),
                        escape_html(person.email));
  }
  html +=
      "</select></label></p>\n<button name=\"decision\" value=\"allow\">Allow</button>\n"
      "<button name=\"decision\" value=\"cancel\">Cancel</button>\n</form>\n";
  return page(200, fmt::format("{} asks for access to {}", consent.app, consent.place), html);
}

Reply error_page(int status, std::string_view code, std::string_view detail) {
  Reply reply = page(status, "The app cannot be authorized",
                     fmt::format("<p><code>{}</code></p>\n<p>{}</p>\n", escape_html(code), escape_html(detail)));
  reply.error = code;
  return reply;
}

}  // namespace sandlot::oauth
