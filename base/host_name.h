#ifndef SPAR_BASE_HOST_NAME_H_
#define SPAR_BASE_HOST_NAME_H_

#include <unistd.h>

#include <array>
#include <climits>
#include <string>

namespace spar {

inline std::string HostName() {
  std::array<char, HOST_NAME_MAX + 1> name = {};
  return gethostname(name.data(), name.size() - 1) == 0 ? name.data()
                                                        : "localhost";
}

}  // namespace spar

#endif  // SPAR_BASE_HOST_NAME_H_
