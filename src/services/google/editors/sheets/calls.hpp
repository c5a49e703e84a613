#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "services/google/core/part.hpp"
#include "services/google/drive/native.hpp"
#include "services/google/editors/sheets/areas.hpp"
#include "services/google/frame/masks.hpp"

/// What the handlers of Sheets share.
namespace sandlot::google::sheets {

/// A spreadsheet that the caller may use.
struct Session {
  Context& context;
  std::string title;
  Book book;
};

Session open_session(Context& context, std::string_view id, drive::Need need);
/// The one that the call's path names.
Session open_session(Context& context, drive::Need need);
void commit(Session& session);
/// Numbers and dates are read and shown in one way only.
void require_usual_locale(const Book& book);

/// `ranges`: one, or a list.
std::vector<Area> read_ranges(const Book& book, const Value& ranges);
/// Sets cells from a list of RowData, from the start of an area. Refuses more than fit into it.
void write_rows(Book& book, const Area& area, const Value& rows, const Mask& mask);

/// These carry out one request of a batchUpdate; see `editors::apply_requests`.
std::optional<Value> change_layout(Session& session, std::string_view kind, const Value& request);
std::optional<Value> change_cells(Session& session, std::string_view kind, const Value& request);

Endpoints value_endpoints();

}  // namespace sandlot::google::sheets
