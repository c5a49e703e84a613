#include "catalog/dashboard.hpp"

#include <algorithm>
#include <array>
#include <cstdlib>
#include <filesystem>

#include "base/diagnostic.hpp"
#include "base/files.hpp"

namespace sandlot {
namespace {

constexpr auto file_names = std::to_array<std::string_view>({"index.html", "app.js", "app.css", "icon.svg"});
constexpr std::size_t max_file_bytes = 64U << 20U;

std::string_view folder_in_use() {
  const char* folder = std::getenv("SANDLOT_DASHBOARD_DIR");  // NOLINT(concurrency-mt-unsafe): set only at the start
  return folder == nullptr ? "" : folder;
}

}  // namespace

bool has_dashboard() { return !folder_in_use().empty() || !embedded_dashboard_file("index.html").empty(); }

std::optional<std::string> dashboard_file(std::string_view name) {
  if (!has_dashboard() || std::ranges::find(file_names, name) == file_names.end()) return {};
  const std::string_view folder = folder_in_use();
  if (folder.empty()) return std::string(embedded_dashboard_file(name));
  auto contents = read_file(std::filesystem::path(folder) / name, max_file_bytes);
  if (!contents) throw SystemFailure("SANDLOT_DASHBOARD_DIR: " + contents.error().message);
  return std::move(*contents);
}

}  // namespace sandlot
