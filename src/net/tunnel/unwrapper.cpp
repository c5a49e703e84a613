#include "net/tunnel/unwrapper.hpp"

#include <openssl/err.h>
#include <openssl/ssl.h>

#include <array>
#include <new>
#include <utility>

namespace sandlot::net {
namespace {

constexpr char handshake_record = 0x16;
constexpr std::size_t record_bytes = 16UL << 10U;

}  // namespace

bool Unwrapper::from_client(std::string_view bytes, Backlog& backlog) {
  if (bytes.empty()) return true;
  if (!std::exchange(has_begun_, true) && bytes.front() == handshake_record) start_tls();
  if (!tls_) return pass_to_server(bytes, backlog);
  ERR_clear_error();
  BIO_write(SSL_get_rbio(tls_.get()), bytes.data(), static_cast<int>(bytes.size()));
  std::array<char, record_bytes> plain{};
  for (std::size_t count = 0; SSL_read_ex(tls_.get(), plain.data(), plain.size(), &count) == 1;)
    backlog.for_server.append(plain.data(), count);
  const bool goes_on = SSL_get_error(tls_.get(), 0) == SSL_ERROR_WANT_READ;
  take_output(backlog);
  return goes_on;
}

bool Unwrapper::from_server(std::string_view bytes, Backlog& backlog) {
  if (!tls_) return pass_to_client(bytes, backlog);
  std::size_t count = 0;
  const bool goes_on =
      bytes.empty() ? SSL_shutdown(tls_.get()) >= 0 : SSL_write_ex(tls_.get(), bytes.data(), bytes.size(), &count) == 1;
  take_output(backlog);
  return goes_on;
}

void Unwrapper::start_tls() {
  tls_.reset(SSL_new(authority_.context_for(host_).get()), SSL_free);
  if (!tls_) throw std::bad_alloc();
  SSL_set_bio(tls_.get(), BIO_new(BIO_s_mem()), BIO_new(BIO_s_mem()));
  if (SSL_get_rbio(tls_.get()) == nullptr || SSL_get_wbio(tls_.get()) == nullptr) throw std::bad_alloc();
  SSL_set_accept_state(tls_.get());
}

void Unwrapper::take_output(Backlog& backlog) {
  BIO* output = SSL_get_wbio(tls_.get());
  const std::size_t known = backlog.for_client.size();
  const std::size_t count = BIO_ctrl_pending(output);
  backlog.for_client.resize(known + count);
  BIO_read(output, backlog.for_client.data() + known, static_cast<int>(count));
}

}  // namespace sandlot::net
