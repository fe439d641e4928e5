#include "rpc/certificates.h"

#include <openssl/err.h>
#include <openssl/pem.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <array>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace spar::rpc {
namespace {

// For machines whose clocks are behind.
constexpr absl::Duration kBackdating = absl::Hours(24);
constexpr absl::Duration kValidity = absl::Hours(24 * 3653);

template <auto kFree>
struct FreeWith {
  void operator()(auto* object) const { kFree(object); }
};

template <typename T, auto kFree>
using Owned = std::unique_ptr<T, FreeWith<kFree>>;
using Key = Owned<EVP_PKEY, EVP_PKEY_free>;
using Certificate = Owned<X509, X509_free>;
using Buffer = Owned<BIO, BIO_free>;

struct Party {
  Key key;
  Certificate certificate;
};

using Extensions = std::vector<std::pair<int, std::string>>;

absl::Status OpenSslFailure() {
  std::array<char, 256> cause = {};
  ERR_error_string_n(ERR_get_error(), cause.data(), cause.size());
  return absl::InternalError(
      absl::StrCat("cannot make credentials: ", cause.data()));
}

bool AddExtensions(X509* certificate, X509* issuer,
                   const Extensions& extensions) {
  X509V3_CTX context = {};
  X509V3_set_ctx(&context, issuer, certificate, nullptr, nullptr, 0);
  for (const auto& [id, value] : extensions) {
    const Owned<X509_EXTENSION, X509_EXTENSION_free> extension(
        X509V3_EXT_conf_nid(nullptr, &context, id, value.c_str()));
    if (!extension || X509_add_ext(certificate, extension.get(), -1) != 1)
      return false;
  }
  return true;
}

// A party without an issuer signs for itself.
absl::StatusOr<Party> NewParty(const std::string& name, const Party* issuer,
                               const Extensions& extensions, absl::Time now) {
  Party party = {Key(EVP_EC_gen("P-256")), Certificate(X509_new())};
  if (!party.key || !party.certificate) return OpenSslFailure();
  X509* const certificate = party.certificate.get();
  const Party& signer = issuer != nullptr ? *issuer : party;
  const bool made =
      X509_set_version(certificate, X509_VERSION_3) == 1 &&
      ASN1_INTEGER_set(X509_get_serialNumber(certificate),
                       issuer != nullptr ? 2 : 1) == 1 &&
      ASN1_TIME_set(X509_getm_notBefore(certificate),
                    absl::ToTimeT(now - kBackdating)) != nullptr &&
      ASN1_TIME_set(X509_getm_notAfter(certificate),
                    absl::ToTimeT(now + kValidity)) != nullptr &&
      X509_NAME_add_entry_by_NID(
          X509_get_subject_name(certificate), NID_commonName, MBSTRING_ASC,
          reinterpret_cast<const unsigned char*>(name.c_str()), -1, -1,
          0) == 1 &&
      X509_set_issuer_name(
          certificate, X509_get_subject_name(signer.certificate.get())) == 1 &&
      X509_set_pubkey(certificate, party.key.get()) == 1 &&
      AddExtensions(certificate, signer.certificate.get(), extensions) &&
      X509_sign(certificate, signer.key.get(), EVP_sha256()) > 0;
  if (!made) return OpenSslFailure();
  return party;
}

absl::StatusOr<std::string> RandomHex(size_t count) {
  std::string bytes(count, '\0');
  if (RAND_bytes(reinterpret_cast<unsigned char*>(bytes.data()), count) != 1)
    return OpenSslFailure();
  return absl::BytesToHexString(bytes);
}

// What `write` writes to a buffer.
absl::StatusOr<std::string> Written(const auto& write) {
  const Buffer buffer(BIO_new(BIO_s_mem()));
  if (!buffer || write(buffer.get()) != 1) return OpenSslFailure();
  char* text = nullptr;
  const size_t size = BIO_get_mem_data(buffer.get(), &text);
  return std::string(text, size);
}

absl::StatusOr<std::string> PemOf(const Certificate& certificate) {
  return Written(
      [&](BIO* out) { return PEM_write_bio_X509(out, certificate.get()); });
}

absl::StatusOr<std::string> PemOf(const Key& key) {
  return Written([&](BIO* out) {
    return PEM_write_bio_PrivateKey(out, key.get(), nullptr, nullptr, 0,
                                    nullptr, nullptr);
  });
}

Buffer Reading(const std::string& text) {
  return Buffer(BIO_new_mem_buf(text.data(), text.size()));
}

// Without it, OpenSSL would ask the terminal.
int NoPassword(char* /*out*/, int /*size*/, int /*writing*/, void* /*data*/) {
  return -1;
}

std::vector<Certificate> CertificatesIn(const std::string& pem) {
  std::vector<Certificate> certificates;
  const Buffer in = Reading(pem);
  while (X509* next = PEM_read_bio_X509(in.get(), nullptr, NoPassword, nullptr))
    certificates.emplace_back(next);
  return certificates;
}

// As a worker will verify the learner's chain.
absl::Status VerifyChain(const std::vector<Certificate>& chain,
                         const std::vector<Certificate>& authorities,
                         absl::Time now) {
  const Owned<X509_STORE, X509_STORE_free> store(X509_STORE_new());
  for (const Certificate& each : authorities)
    X509_STORE_add_cert(store.get(), each.get());
  STACK_OF(X509)* const links = sk_X509_new_null();
  const absl::Cleanup free_links = [links] { sk_X509_free(links); };
  for (const Certificate& each : chain) sk_X509_push(links, each.get());
  const Owned<X509_STORE_CTX, X509_STORE_CTX_free> check(X509_STORE_CTX_new());
  if (X509_STORE_CTX_init(check.get(), store.get(), chain[0].get(), links) != 1)
    return OpenSslFailure();
  X509_STORE_CTX_set_time(check.get(), 0, absl::ToTimeT(now));
  if (X509_verify_cert(check.get()) == 1) return absl::OkStatus();
  return BadInput(
      "ca.pem does not vouch for learner.pem (",
      X509_verify_cert_error_string(X509_STORE_CTX_get_error(check.get())),
      ")");
}

}  // namespace

absl::StatusOr<Credentials> NewCredentials(absl::Time now) {
  SPAR_ASSIGN_OR_RETURN(const std::string label, RandomHex(8));
  SPAR_ASSIGN_OR_RETURN(
      const Party authority,
      NewParty("Spar authority " + label, nullptr,
               {{NID_basic_constraints, "critical,CA:TRUE,pathlen:0"},
                {NID_key_usage, "critical,keyCertSign"},
                {NID_subject_key_identifier, "hash"}},
               now));
  SPAR_ASSIGN_OR_RETURN(
      const Party learner,
      NewParty(kLearnerName, &authority,
               {{NID_basic_constraints, "critical,CA:FALSE"},
                {NID_key_usage, "critical,digitalSignature"},
                {NID_ext_key_usage, "serverAuth"},
                {NID_authority_key_identifier, "keyid"},
                {NID_subject_alt_name, absl::StrCat("DNS:", kLearnerName)}},
               now));
  Credentials made;
  SPAR_ASSIGN_OR_RETURN(made.authority, PemOf(authority.certificate));
  SPAR_ASSIGN_OR_RETURN(made.token, RandomHex(32));
  SPAR_ASSIGN_OR_RETURN(made.certificate, PemOf(learner.certificate));
  SPAR_ASSIGN_OR_RETURN(made.key, PemOf(learner.key));
  return made;
}

absl::Status CheckCertificates(const Credentials& credentials,
                               Credentials::Holder holder, absl::Time now) {
  // gRPC would take what is left in this thread's queue for its own errors.
  const absl::Cleanup forget = [] { ERR_clear_error(); };
  const auto authorities = CertificatesIn(credentials.authority);
  if (authorities.empty()) return BadInput("ca.pem holds no PEM certificate");
  if (holder == Credentials::Holder::kWorker) return absl::OkStatus();

  const auto chain = CertificatesIn(credentials.certificate);
  if (chain.empty()) return BadInput("learner.pem holds no PEM certificate");
  const Key key(PEM_read_bio_PrivateKey(Reading(credentials.key).get(), nullptr,
                                        NoPassword, nullptr));
  if (!key) return BadInput("learner.key holds no unencrypted PEM key");
  if (X509_check_private_key(chain[0].get(), key.get()) != 1)
    return BadInput("learner.key is not the key of learner.pem");
  if (X509_check_host(chain[0].get(), kLearnerName, 0, 0, nullptr) != 1)
    return BadInput("learner.pem is not for the name ", kLearnerName);
  return VerifyChain(chain, authorities, now);
}

bool AreSameSecret(std::string_view a, std::string_view b) {
  return a.size() == b.size() &&
         CRYPTO_memcmp(a.data(), b.data(), a.size()) == 0;
}

}  // namespace spar::rpc
