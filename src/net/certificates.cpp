#include "net/certificates.hpp"

#include <openssl/pem.h>
#include <openssl/ssl.h>
#include <openssl/x509v3.h>

#include <map>
#include <mutex>
#include <utility>
#include <vector>

#include "base/diagnostic.hpp"
#include "base/encoding.hpp"
#include "base/hash.hpp"
#include "net/outbound/route.hpp"

namespace sandlot::net {
namespace {

using Key = std::shared_ptr<EVP_PKEY>;
using Certificate = std::shared_ptr<X509>;
using Extensions = std::vector<std::pair<int, std::string>>;

constexpr long day_seconds = 86'400;
/// Some clients refuse a certificate that lasts much longer.
constexpr long valid_days = 365;
/// A wildcard lets a client ask for any number of hosts.
constexpr std::size_t max_kept_contexts = 256;

void require(bool has_worked) {
  if (!has_worked) throw SystemFailure("cannot make a certificate for the proxy");
}

Key make_key() {
  Key key(EVP_PKEY_Q_keygen(nullptr, nullptr, "EC", "P-256"), EVP_PKEY_free);
  require(key != nullptr);
  return key;
}

Key derive_key(std::string_view secret) {
  std::string scalar = hmac_sha256(secret, "proxy authority");
  scalar[0] &= 0x7f;  // Below the curve's order
  // SEC 1's ECPrivateKey on P-256.
  const std::string der = *from_hex("30310201010420" + to_hex(scalar) + "a00a06082a8648ce3d030107");
  const auto* bytes = reinterpret_cast<const unsigned char*>(der.data());
  Key key(d2i_PrivateKey(EVP_PKEY_EC, nullptr, &bytes, static_cast<long>(der.size())), EVP_PKEY_free);
  require(key != nullptr);
  return key;
}

/// Without an `issuer`, it is its own. The key identifiers are for clients that verify strictly, as Python 3.13 does.
Certificate make_certificate(const std::string& name, const Key& key, Extensions extensions, X509* issuer,
                             const Key& issuers_key) {
  Certificate certificate(X509_new(), X509_free);
  X509* made = certificate.get();
  require(made != nullptr);
  if (issuer == nullptr) issuer = made;
  const auto* text = reinterpret_cast<const unsigned char*>(name.c_str());
  require(X509_set_version(made, X509_VERSION_3) == 1 &&
          ASN1_INTEGER_set_uint64(X509_get_serialNumber(made), stable_hash(random_bytes(8)) | 1U) == 1 &&
          X509_gmtime_adj(X509_getm_notBefore(made), -day_seconds) != nullptr &&
          X509_gmtime_adj(X509_getm_notAfter(made), valid_days * day_seconds) != nullptr &&
          X509_NAME_add_entry_by_txt(X509_get_subject_name(made), "CN", MBSTRING_ASC, text, -1, -1, 0) == 1 &&
          X509_set_issuer_name(made, X509_get_subject_name(issuer)) == 1 && X509_set_pubkey(made, key.get()) == 1);
  X509V3_CTX context{};
  X509V3_set_ctx(&context, issuer, made, nullptr, nullptr, 0);
  extensions.insert(extensions.end(),
                    {{NID_subject_key_identifier, "hash"}, {NID_authority_key_identifier, "keyid:always"}});
  for (const auto& [id, value] : extensions) {
    const std::shared_ptr<X509_EXTENSION> extension(X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()),
                                                    X509_EXTENSION_free);
    require(extension && X509_add_ext(made, extension.get(), -1) == 1);
  }
  require(X509_sign(made, issuers_key.get(), EVP_sha256()) > 0);
  return certificate;
}

}  // namespace

struct CertificateAuthority::Parts {
  // Its name is its own, so that a client which also trusts an earlier one finds the right key.
  explicit Parts(std::string_view secret)
      : key(derive_key(secret)),
        certificate(make_certificate(
            "Sandlot throwaway authority " + to_hex(hmac_sha256(secret, "proxy authority's name").substr(0, 4)), key,
            {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"}, {NID_key_usage, "critical,keyCertSign"}}, nullptr,
            key)) {}

  Key key;
  Certificate certificate;
  Key hosts_key = make_key();
  std::mutex mutex;
  std::map<std::string, std::shared_ptr<SSL_CTX>> contexts;
};

CertificateAuthority::CertificateAuthority(std::string_view secret) : parts_(std::make_unique<Parts>(secret)) {}

CertificateAuthority::~CertificateAuthority() = default;

std::string CertificateAuthority::pem() const {
  const std::shared_ptr<BIO> memory(BIO_new(BIO_s_mem()), BIO_free);
  require(memory && PEM_write_bio_X509(memory.get(), parts_->certificate.get()) == 1);
  std::string text(BIO_ctrl_pending(memory.get()), '\0');
  BIO_read(memory.get(), text.data(), static_cast<int>(text.size()));
  return text;
}

std::shared_ptr<SSL_CTX> CertificateAuthority::context_for(const std::string& host) const {
  const std::scoped_lock lock(parts_->mutex);
  if (const auto kept = parts_->contexts.find(host); kept != parts_->contexts.end()) return kept->second;
  const Certificate certificate =
      make_certificate("Sandlot proxy", parts_->hosts_key,
                       {{NID_basic_constraints, "critical,CA:FALSE"},
                        {NID_key_usage, "critical,digitalSignature"},
                        {NID_ext_key_usage, "serverAuth"},
                        {NID_subject_alt_name, (is_address_literal(host) ? "IP:" : "DNS:") + host}},
                       parts_->certificate.get(), parts_->key);
  std::shared_ptr<SSL_CTX> context(SSL_CTX_new(TLS_server_method()), SSL_CTX_free);
  require(context && SSL_CTX_use_certificate(context.get(), certificate.get()) == 1 &&
          SSL_CTX_use_PrivateKey(context.get(), parts_->hosts_key.get()) == 1);
  SSL_CTX_set_num_tickets(context.get(), 0);
  SSL_CTX_set_options(context.get(), SSL_OP_NO_RENEGOTIATION);
  if (parts_->contexts.size() == max_kept_contexts) parts_->contexts.clear();
  return parts_->contexts[host] = std::move(context);
}

}  // namespace sandlot::net
