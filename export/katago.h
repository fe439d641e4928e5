#ifndef SPAR_EXPORT_KATAGO_H_
#define SPAR_EXPORT_KATAGO_H_

#include "absl/status/status.h"
#include "base/files.h"
#include "net/model.h"

namespace spar {

// Writes a Go network as a KataGo model of version 8. As in KataGo, the name's
// ending selects the encoding: .bin, .txt, .bin.gz or .txt.gz.
absl::Status ExportKataGo(const Model& trained, const Path& path);

}  // namespace spar

#endif  // SPAR_EXPORT_KATAGO_H_
