#ifndef SPAR_EXPORT_ONNX_RULED_OUT_LOGIT_H_
#define SPAR_EXPORT_ONNX_RULED_OUT_LOGIT_H_

namespace spar::exports {

// The contract's logit for an outcome that the position rules out. Its chance
// comes to exactly 0, and unlike minus infinity it can be written in JSON.
inline constexpr float kRuledOutLogit = -10'000;

}  // namespace spar::exports

#endif  // SPAR_EXPORT_ONNX_RULED_OUT_LOGIT_H_
