// Part of the static binary alone. The host's configuration can name modules for glibc and OpenSSL to load, and those
// are built for the host's C library, not for the one inside this program.

#include <nss.h>
#include <openssl/crypto.h>

namespace {

[[gnu::constructor]] void load_no_modules() {
  // These two are built into glibc, and read /etc/hosts and /etc/resolv.conf as musl does.
  ::__nss_configure_lookup("hosts", "files dns");
  ::OPENSSL_init_crypto(OPENSSL_INIT_NO_LOAD_CONFIG, nullptr);
}

}  // namespace

namespace sandlot {

// In place of the weak one in history/postgresql/client.cpp.
bool can_load_libraries() { return false; }  // NOLINT(misc-use-internal-linkage)

}  // namespace sandlot

// The link sends the start-up code's calls here: see cmake/Programs.cmake.
extern "C" void __wrap___register_frame_info(const void*, void*) {}
extern "C" void* __wrap___deregister_frame_info(const void*) { return nullptr; }
