#pragma once

#include <cstdint>
#include <functional>
#include <vector>

#include "world/service.hpp"

/// Turns a request below /upload into a call of the plain operation, with `media` among its arguments.
///
/// Of a resumable upload, the opening request is a call of `uploads.start`, and each part but the last one of
/// `uploads.continue`. The last is the plain operation's, with all the metadata and bytes. Its notes have `upload`.
namespace sandlot::google {

/// Of all the parts of a resumable upload together.
inline constexpr std::int64_t max_upload_bytes = std::int64_t{64} << 20U;

const Collection& upload_sessions();
std::vector<Operation> upload_operations();

bool is_upload(const WireRequest& request);
/// `decode` reads a request without media. Throws a Refusal.
void decode_upload(WireRequest request, Call& call, const std::function<void(const WireRequest&, Call&)>& decode);
/// The token in a resumable upload's address, which needs no other; empty if there is none.
std::string_view token_in_upload_id(const WireRequest& request);

/// The arguments of a call, with what came before if it ends a resumable upload.
Value with_earlier_parts(const World& world, const Call& call);
/// Refuses a part that is for no upload of the actor's, or that leaves a gap.
void admit_upload(const World& world, const Call& call, const Actor& actor);
/// Runs the handler for a last part. One that is sent again gets the same reply, and has no effect.
Reply finish_upload(Context& context, const std::function<Reply(Context&)>& handle);

}  // namespace sandlot::google
