#include "services/slack/files/kinds.hpp"

#include <algorithm>
#include <array>

#include "base/text.hpp"
#include "services/slack/block_part.hpp"

namespace sandlot::slack {
namespace {

constexpr std::string_view plain = "text/plain";

constexpr auto kinds = std::to_array<FileKind>({
    {"text", "Plain Text", plain, "txt text log"},
    {"binary", "Binary", "application/octet-stream", "bin"},
    {"csv", "CSV", "text/csv", "csv"},
    {"tsv", "TSV", "text/tab-separated-values", "tsv"},
    {"applescript", "AppleScript", plain, "applescript"},
    {"c", "C", plain, "c h"},
    {"cfm", "ColdFusion", plain, "cfm"},
    {"clojure", "Clojure", plain, "clj"},
    {"coffeescript", "CoffeeScript", plain, "coffee"},
    {"cpp", "C++", plain, "cpp cc hpp"},
    {"csharp", "C#", plain, "cs"},
    {"css", "CSS", plain, "css"},
    {"d", "D", plain, "d"},
    {"dart", "Dart", plain, "dart"},
    {"diff", "Diff", plain, "diff patch"},
    {"dockerfile", "Docker", plain, "dockerfile"},
    {"erlang", "Erlang", plain, "erl"},
    {"fortran", "Fortran", plain, "f90"},
    {"fsharp", "F#", plain, "fs"},
    {"go", "Go", plain, "go"},
    {"groovy", "Groovy", plain, "groovy"},
    {"handlebars", "Handlebars", plain, "hbs"},
    {"haskell", "Haskell", plain, "hs"},
    {"haxe", "Haxe", plain, "hx"},
    {"html", "HTML", plain, "html htm"},
    {"java", "Java", plain, "java"},
    {"javascript", "JavaScript", plain, "js mjs"},
    {"json", "JSON", plain, "json"},
    {"kotlin", "Kotlin", plain, "kt"},
    {"latex", "LaTeX/sTeX", plain, "tex"},
    {"lisp", "Lisp", plain, "lisp"},
    {"lua", "Lua", plain, "lua"},
    {"markdown", "Markdown (raw)", plain, "md markdown"},
    {"matlab", "MATLAB", plain, ""},
    {"mumps", "MUMPS", plain, ""},
    {"objc", "Objective-C", plain, "m"},
    {"ocaml", "OCaml", plain, "ml"},
    {"pascal", "Pascal", plain, "pas"},
    {"perl", "Perl", plain, "pl"},
    {"php", "PHP", plain, "php"},
    {"pig", "Pig", plain, "pig"},
    {"powershell", "PowerShell", plain, "ps1"},
    {"puppet", "Puppet", plain, "pp"},
    {"python", "Python", plain, "py"},
    {"r", "R", plain, "r"},
    {"ruby", "Ruby", plain, "rb"},
    {"rust", "Rust", plain, "rs"},
    {"sass", "Sass", plain, "sass"},
    {"scala", "Scala", plain, "scala"},
    {"scheme", "Scheme", plain, "scm"},
    {"shell", "Shell", plain, "sh bash"},
    {"smalltalk", "Smalltalk", plain, "st"},
    {"sql", "SQL", plain, "sql"},
    {"swift", "Swift", plain, "swift"},
    {"typescript", "TypeScript", plain, "ts tsx"},
    {"vb", "VB.NET", plain, "vb"},
    {"vbscript", "VBScript", plain, "vbs"},
    {"velocity", "Velocity", plain, "vm"},
    {"verilog", "Verilog", plain, "v"},
    {"xml", "XML", plain, "xml"},
    {"yaml", "YAML", plain, "yaml yml"},
    {"bmp", "Bitmap", "image/bmp", "bmp"},
    {"gif", "GIF", "image/gif", "gif"},
    {"jpg", "JPEG", "image/jpeg", "jpg jpeg"},
    {"png", "PNG", "image/png", "png"},
    {"svg", "SVG", "image/svg+xml", "svg"},
    {"tiff", "TIFF", "image/tiff", "tif tiff"},
    {"webp", "WebP", "image/webp", "webp"},
    {"pdf", "PDF", "application/pdf", "pdf"},
    {"doc", "Word Document", "application/msword", "doc"},
    {"docx", "Word Document", "application/vnd.openxmlformats-officedocument.wordprocessingml.document", "docx"},
    {"xls", "Excel Spreadsheet", "application/vnd.ms-excel", "xls"},
    {"xlsx", "Excel Spreadsheet", "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet", "xlsx"},
    {"pptx", "PowerPoint Presentation", "application/vnd.openxmlformats-officedocument.presentationml.presentation",
     "pptx"},
    {"gzip", "GZip", "application/x-gzip", "gz tgz"},
    {"tar", "Tarball", "application/x-tar", "tar"},
    {"zip", "Zip", "application/zip", "zip"},
    {"mov", "QuickTime Movie", "video/quicktime", "mov"},
    {"mp4", "MPEG 4 Video", "video/mp4", "mp4"},
    {"webm", "WebM", "video/webm", "webm"},
    {"m4a", "MPEG 4 audio", "audio/mp4", "m4a"},
    {"mp3", "MP3", "audio/mpeg", "mp3"},
    {"wav", "Waveform Audio", "audio/wav", "wav"},
    {"list", "List", "application/vnd.slack-list", ""},
    {"quip", "Canvas", "application/vnd.slack-docs", ""},
});

}  // namespace

const FileKind* find_kind(std::string_view filetype) {
  const auto* kind = std::ranges::find(kinds, filetype, &FileKind::filetype);
  return kind != kinds.end() ? kind : nullptr;
}

const FileKind& kind_of(std::string_view filename, bool is_text) {
  const auto dot = filename.rfind('.');
  const std::string extension = dot == std::string_view::npos ? "" : to_lower(filename.substr(dot + 1));
  for (const FileKind& kind : kinds) {
    if (!extension.empty() && is_listed(extension, kind.extensions)) return kind;
  }
  return *find_kind(is_text ? "text" : "binary");
}

}  // namespace sandlot::slack
