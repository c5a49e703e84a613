#include "net/outbound/openssl.hpp"

#include <dlfcn.h>
#include <fmt/core.h>

#include "net/outbound/channel.hpp"

namespace sandlot::net {

void* openssl_symbol(const char* name) {
  static void* const library = dlopen("libssl.so.3", RTLD_NOW | RTLD_LOCAL);
  if (library == nullptr) throw ChannelFailure("https needs OpenSSL 3's libssl.so.3, which is not installed", true);
  void* const symbol = dlsym(library, name);
  if (symbol == nullptr) throw ChannelFailure(fmt::format("libssl.so.3 has no {}", name), true);
  return symbol;
}

}  // namespace sandlot::net
