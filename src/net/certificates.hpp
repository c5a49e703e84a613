#pragma once

#include <array>
#include <memory>
#include <string>
#include <string_view>

struct ssl_ctx_st;

namespace sandlot::net {

/// Where systems keep the authorities that they trust. OpenSSL knows only the places of the one that built it.
inline constexpr std::array system_bundles = {
    "/etc/ssl/certs/ca-certificates.crt",                 // Debian, Ubuntu, Alpine, Arch
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem",  // Fedora, Red Hat, Amazon
    "/etc/ssl/ca-bundle.pem",                             // SUSE
    "/etc/ssl/cert.pem",                                  // macOS
};

/// Vouches for any host. Its key is made at construction and never leaves memory. Safe to use from several threads.
class CertificateAuthority {
 public:
  /// Whoever trusts one authority trusts all that are made from the same secret. Throws SystemFailure.
  explicit CertificateAuthority(std::string_view secret);
  ~CertificateAuthority();
  CertificateAuthority(const CertificateAuthority&) = delete;
  CertificateAuthority& operator=(const CertificateAuthority&) = delete;

  /// Its own certificate, for clients to trust.
  std::string pem() const;

  /// For a TLS server that poses as this name or address. Throws SystemFailure.
  std::shared_ptr<ssl_ctx_st> context_for(const std::string& host) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace sandlot::net
