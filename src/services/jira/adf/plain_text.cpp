#include "base/text.hpp"
#include "services/jira/adf/nodes.hpp"

namespace sandlot::jira::adf {
namespace {

struct PlainText {
  const NameOf& name_of;
  std::string prose = {};
  std::string asides = {};  ///< What can be followed or hovered over

  void end_line() {
    if (!prose.empty() && prose.back() != '\n') prose += '\n';
  }

  void add_asides(const Value& value, std::string_view shown) {
    if (!value.text().empty() && value.text() != shown) asides.append(value.text()).append("\n");
    for (const Value& item : value.items()) add_asides(item, shown);
    for (const Member& member : value.members()) add_asides(member.value, shown);
  }

  void add(const Value& node, bool is_inline) {
    const std::string_view type = type_of(node);
    const std::string label = label_of(node, name_of);
    if (!is_inline) end_line();
    prose += label;
    for (const auto& [key, value] : node["attrs"].members()) {
      const bool is_prose = is_listed(key.text(), "text url alt shortName data datasource parameters panelIconText");
      if (is_prose || (type == "mention" && key == "id")) add_asides(value, label);
    }
    for (const Value& mark : node["marks"].items()) {
      add_asides(mark["attrs"]["href"], label);
      add_asides(mark["attrs"]["title"], label);
    }
    const bool has_inlines = node["content"].size() > 0 && may_contain(type, "text");
    for (const Value& child : node["content"].items()) add(child, has_inlines);
  }
};

}  // namespace

std::string to_plain_text(const Value& document, const NameOf& name_of) {
  PlainText text{name_of};
  text.add(document, false);
  text.end_line();
  return std::string(trim(text.prose + text.asides));
}

}  // namespace sandlot::jira::adf
