#pragma once

#include <openssl/err.h>
#include <openssl/ssl.h>

/// OpenSSL's TLS, loaded at the first https request. Linked in, its relocations alone cost every start of Sandlot a
/// millisecond and most of a megabyte. For use inside this folder.
namespace sandlot::net {

/// The address of one of the library's functions. Throws ChannelFailure.
void* openssl_symbol(const char* name);

}  // namespace sandlot::net

/// `OPENSSL(SSL_new)(context)` calls that function, with its declared type.
#define OPENSSL(function) reinterpret_cast<decltype(&(function))>(::sandlot::net::openssl_symbol(#function))
