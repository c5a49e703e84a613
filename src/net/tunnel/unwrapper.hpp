#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/splice.hpp"
#include "net/certificates.hpp"

struct ssl_st;

namespace sandlot::net {

/// The filters of a splice whose client may speak TLS, and whose server does not. The client's first byte tells. For
/// use inside this folder.
class Unwrapper {
 public:
  Unwrapper(const CertificateAuthority& authority, std::string host) : authority_(authority), host_(std::move(host)) {}

  bool from_client(std::string_view bytes, Backlog& backlog);
  bool from_server(std::string_view bytes, Backlog& backlog);

 private:
  void start_tls();
  void take_output(Backlog& backlog);

  const CertificateAuthority& authority_;
  std::string host_;
  bool has_begun_ = false;
  std::shared_ptr<ssl_st> tls_;
};

}  // namespace sandlot::net
