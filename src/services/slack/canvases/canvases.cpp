#include "services/slack/canvases/canvases.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "base/text.hpp"
#include "services/common/objects.hpp"
#include "services/common/paging.hpp"
#include "services/slack/canvases/markdown.hpp"
#include "services/slack/files/access.hpp"
#include "services/slack/records.hpp"

namespace sandlot::slack {
namespace {

constexpr std::size_t max_canvas_bytes = std::size_t{8} << 20U;

std::vector<Value> tabs_of(const World& world, const Value& channel) {
  const PageQuery query{.keys = KeyRange::starting_with(key_in(channel["id"].text(), ""))};
  return read_page(world.index(canvases(), "tab"), query).records;
}

std::string joined_markdown(const std::vector<Value>& sections) {
  std::string markdown;
  Value previous_style;
  for (const Value& section : sections) {
    const Value& style = section["list_style"];
    if (!markdown.empty()) markdown += !style.is_null() && style == previous_style ? "\n" : "\n\n";
    markdown += section["markdown"].text();
    previous_style = style;
  }
  return markdown;
}

/// The text of those sections whose markup divides it, as in "pass**word**".
std::string divided_text(const std::vector<Value>& sections) {
  std::string lines;
  for (const Value& section : sections) {
    const std::string_view text = section["text"].text();
    if (!section["markdown"].text().ends_with(text)) lines.append(lines.empty() ? "" : "\n").append(text);
  }
  return lines;
}

/// Slack marks an item that is done with a class, and has no boxes.
std::string section_html(const Value& section) {
  std::string html = replace_all(section["html"].text(), R"(<li><input type="checkbox" checked="" disabled="" /> )",
                                 "<li class='checked'>");
  html = replace_all(html, R"(<input type="checkbox" disabled="" /> )", "");
  const std::string_view line_class = section["type"] == "paragraph" ? " class='line'" : "";
  return html.insert(std::min(html.find_first_of(" >"), html.size()),
                     fmt::format(" id='{}'{}", section["id"].text(), line_class));
}

std::string list_start(const Value& style) {
  return fmt::format("<div data-section-style='{}'><ul>", style == "bulleted" ? 5 : style == "numbered" ? 6 : 7);
}

}  // namespace

Value require_canvas(const Context& context, const Value& user, FileAccess needed) {
  return require_document(context.tx.world(), canvases(), context.args["canvas_id"], user, needed);
}

Value new_canvas(std::string_view id, const Value& owner, std::string_view title, Time created) {
  return new_file(id, owner, created)
      .with(Value::object({{"title", title.empty() ? "Untitled" : title},
                           {"mode", "quip"},
                           {"filetype", "quip"},
                           {"mimetype", "application/vnd.slack-docs"},
                           {"access", Value::object()},
                           {"last_editor", owner["id"]},
                           {"is_channel_space", false}}));
}

Value tabbed_in(const Value& canvas, const Value& channel) {
  return canvas.with("linked_channel_id", channel["id"])
      .with("access", canvas["access"].with(channel["id"].text(), "write"));
}

std::vector<Value> new_sections(Transaction& tx, const Value& canvas, std::string_view markdown, const char* code) {
  const auto blocks = read_markdown(markdown);
  if (!blocks) {
    if (blocks.error().is_unsupported) throw Refusal(Reason::unsupported, blocks.error().message);
    const std::string detail = "'content' error: " + blocks.error().message;
    throw Refusal(code, detail, Value::object({{"detail", detail}}));
  }
  // Counted for each canvas, so that those of a world file are the same for every seed.
  const std::int64_t batch = tx.next("slack.sections " + canvas["id"].string());
  std::vector<Value> sections;
  for (const MarkdownBlock& block : *blocks) {
    const std::string hex = to_hex(sha256(fmt::format("{} {} {}", canvas["id"].text(), batch, sections.size())));
    sections.push_back(compact({{"id", "temp:C:" + hex.substr(0, 28)},
                                {"type", block.type},
                                {"list_style", only_if(!block.list_style.empty(), block.list_style)},
                                {"markdown", block.markdown},
                                {"text", block.text},
                                {"html", block.html}}));
  }
  return sections;
}

Value sections_of(const World& world, const Value& canvas) {
  return world.find(file_contents(), canvas["id"].text())["sections"];
}

Value save_canvas(Transaction& tx, const Value& canvas, const std::vector<Value>& sections) {
  const Value markdown = joined_markdown(sections);
  if (markdown.text().size() > max_canvas_bytes) {
    throw Refusal("canvas_too_large", fmt::format("a canvas holds at most {} MiB", max_canvas_bytes >> 20U));
  }
  tx.put(file_contents(), canvas["id"], Value::object({{"sections", Value::list(sections)}}));
  const Value& title = canvas["title"];
  return save_file(tx, canvas.with(Value::object({{"name", replace_all(title.text(), " ", "_")},
                                                  {"size", markdown.text().size()},
                                                  {"text", markdown},
                                                  {"all_text", lines_of({title, markdown, divided_text(sections)})}})));
}

std::string canvas_html(const World& world, const Value& canvas) {
  constexpr std::string_view list_end = "</ul></div>\n";
  std::string html = R"(<div class="quip-canvas-content">)" + html_heading(canvas["title"].text()) + "\n";
  const Value sections = sections_of(world, canvas);
  Value open_list;
  for (const Value& section : sections.items()) {
    if (const Value& style = section["list_style"]; style != open_list) {
      if (!open_list.is_null()) html += list_end;
      if (!style.is_null()) html += list_start(style);
      open_list = style;
    }
    html.append(section_html(section)).append("\n");
  }
  return html.append(open_list.is_null() ? "" : list_end).append("</div>");
}

Value channel_canvas(const World& world, const Value& channel) {
  const auto tabs = tabs_of(world, channel);
  const auto own = std::ranges::find_if(tabs, [](const Value& canvas) { return canvas["is_channel_space"].is_true(); });
  return own != tabs.end() ? *own : Value();
}

Value canvas_properties(const World& world, const Value& channel) {
  Value tabs;
  for (const Value& canvas : tabs_of(world, channel)) {
    tabs = tabs.appended(Value::object({{"id", "Ct" + canvas["id"].string().substr(1)},
                                        {"label", canvas["title"]},
                                        {"type", "canvas"},
                                        {"data", Value::object({{"file_id", canvas["id"]}})}}));
  }
  if (tabs.is_null()) return {};
  const Value own = channel_canvas(world, channel);
  const Value summary = Value::object({{"file_id", own["id"]}, {"is_empty", own["text"] == ""}});
  return compact({{"canvas", only_if(!own.is_null(), summary)}, {"tabs", tabs}});
}

}  // namespace sandlot::slack
