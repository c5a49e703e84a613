#pragma once

struct ssl_ctx_st;

namespace sandlot::net {

/// Trusts what SSL_CERT_FILE and SSL_CERT_DIR name, or else the machine's certificates, wherever its distribution keeps
/// them. Throws ChannelFailure if there are none. For use inside this folder.
void trust_system_roots(ssl_ctx_st* context);

}  // namespace sandlot::net
