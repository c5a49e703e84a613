#include "cli/console.hpp"

#include <unistd.h>

#include <cstdio>
#include <set>

#include "cli/settings.hpp"
#include "process/command.hpp"
#include "process/terminal.hpp"
#include "report/actions.hpp"

namespace sandlot::cli {
namespace {

void write_verbatim(std::FILE* stream, std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stream);
  std::fflush(stream);
}

void write(std::FILE* stream, std::string_view text) {
  if (setting("GITHUB_ACTIONS")) {
    write_verbatim(stream, report::without_workflow_commands(text));
  } else {
    write_verbatim(stream, text);
  }
}

Style style_of(int descriptor) {
  return {.color = process::is_terminal(descriptor) && !setting("NO_COLOR") && setting("TERM") != "dumb"};
}

}  // namespace

void print(std::string_view text) { write(stdout, text); }
void print_error(std::string_view text) { write(stderr, environment_mask().text(text)); }
void print_workflow_commands(std::string_view text) { write_verbatim(stdout, text); }

const Mask& environment_mask() {
  static const Mask mask(secrets_among(process::current_environment()));
  return mask;
}

Style output_style() { return style_of(STDOUT_FILENO); }
Style error_style() { return style_of(STDERR_FILENO); }

void print_diagnostics(std::span<const Diagnostic> diagnostics) {
  // Scenarios that share a faulty world each report it.
  std::set<std::string> shown;
  for (const Diagnostic& diagnostic : diagnostics) {
    const auto [text, is_new] = shown.insert(render(diagnostic, error_style()));
    if (is_new) print_error(*text + (diagnostic.source_line.empty() ? "" : "\n"));
  }
}

}  // namespace sandlot::cli
