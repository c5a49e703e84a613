#include "cli/html_page.hpp"

#include <fmt/core.h>

#include "base/diagnostic.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "catalog/dashboard.hpp"
#include "value/json.hpp"

namespace sandlot::cli {
namespace {

constexpr std::string_view page = R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; script-src 'sha256-{0}'; style-src 'sha256-{1}'; img-src data:; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'; trusted-types 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<meta name="referrer" content="no-referrer">
<title>Sandlot</title>
<link rel="icon" href="data:image/svg+xml;base64,{2}">
<style>{3}</style>
</head>
<body>
<noscript>This report needs JavaScript.</noscript>
<script type="application/json" id="sandlot-report">{4}</script>
<script>{5}</script>
</body>
</html>
)";

/// A browser hashes what it has parsed, in which lines end with "\n" alone.
std::string inline_text(std::string_view name) { return replace_all(dashboard_file(name).value_or(""), "\r", ""); }

}  // namespace

void require_dashboard() {
  if (!has_dashboard())
    throw InvalidInput(fmt::format("--html cannot be written: {}", no_dashboard_reason),
                       std::string(no_dashboard_hint));
}

std::string html_page(const Value& data) {
  require_dashboard();
  // The bundler escapes "</script". After "<!--", a parser would pass over one of those for each "<script" too.
  const std::string script = replace_all(inline_text("app.js"), "<script", "\\x3Cscript");
  const std::string style = inline_text("app.css");
  // JSON has "<" only within strings, so no text of the agent's can end its element.
  return fmt::format(page, to_base64(sha256(script)), to_base64(sha256(style)), to_base64(inline_text("icon.svg")),
                     style, replace_all(to_json(data), "<", "\\u003c"), script);
}

}  // namespace sandlot::cli
