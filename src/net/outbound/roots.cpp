#include "net/outbound/roots.hpp"

#include <openssl/ssl.h>

#include <cstdlib>
#include <filesystem>

#include "net/certificates.hpp"
#include "net/outbound/channel.hpp"

namespace sandlot::net {
namespace {

bool has_content(const char* path) {
  std::error_code error;
  return !std::filesystem::is_empty(path, error) && !error;
}

}  // namespace

void trust_system_roots(SSL_CTX* context) {
  const bool is_chosen = std::getenv("SSL_CERT_FILE") != nullptr || std::getenv("SSL_CERT_DIR") != nullptr;
  const bool has_default = has_content(X509_get_default_cert_file()) || has_content(X509_get_default_cert_dir());
  if ((is_chosen || has_default) && SSL_CTX_set_default_verify_paths(context) == 1) return;
  for (const char* bundle : system_bundles) {
    if (has_content(bundle) && SSL_CTX_load_verify_file(context, bundle) == 1) return;
  }
  throw ChannelFailure("this machine has no trusted certificates: install ca-certificates, or set SSL_CERT_FILE", true);
}

}  // namespace sandlot::net
