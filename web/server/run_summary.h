#ifndef SPAR_WEB_SERVER_RUN_SUMMARY_H_
#define SPAR_WEB_SERVER_RUN_SUMMARY_H_

#include <cstdint>
#include <string>

#include "proto/service.pb.h"
#include "web/boards/board_view.h"

namespace spar::web {

// The files know nothing of workers, nor of training since the checkpoint.
enum class StatusSource : uint8_t { kLearner, kFiles };

// What the run is doing or waiting for, in a sentence or two.
std::string Headline(const v1::RunStatus& status, StatusSource source);

// As a Run of web/page/types.d.ts, less its history.
Json Summarise(const v1::RunStatus& status, StatusSource source);

}  // namespace spar::web

#endif  // SPAR_WEB_SERVER_RUN_SUMMARY_H_
