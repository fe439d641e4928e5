// A source for nsswitch.conf, as LDAP is one, in which every host is 127.0.0.1.

#include <netdb.h>
#include <netinet/in.h>
#include <nss.h>

#include <array>

// NOLINTNEXTLINE(bugprone-reserved-identifier,readability-identifier-naming)
extern "C" nss_status _nss_spar_gethostbyname2_r(
    const char* name, int family, hostent* host, char* /*buffer*/,
    size_t /*size*/, int* /*error*/, int* host_error) {
  static in_addr loopback = {htonl(INADDR_LOOPBACK)};
  static std::array<char*, 2> addresses = {reinterpret_cast<char*>(&loopback)};
  if (family != AF_INET) {
    *host_error = NO_DATA;
    return NSS_STATUS_NOTFOUND;
  }
  *host = {.h_name = const_cast<char*>(name),
           .h_aliases = &addresses[1],
           .h_addrtype = AF_INET,
           .h_length = sizeof loopback,
           .h_addr_list = addresses.data()};
  return NSS_STATUS_SUCCESS;
}
