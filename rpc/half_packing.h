#ifndef SPAR_RPC_HALF_PACKING_H_
#define SPAR_RPC_HALF_PACKING_H_

#include <string>
#include <string_view>

// A lossless packing, which halves bytes that are mostly floats of half
// precision. ModelChunk in service.proto defines it.

namespace spar::rpc {

// The nearest such float. One that is too large or too small stays as it is.
float RoundToHalf(float value);

// The length must be a multiple of four.
std::string PackHalves(std::string_view bytes);

// Appends to `bytes`. False if the input ends in the middle of a word.
bool UnpackHalves(std::string_view packed, std::string& bytes);

}  // namespace spar::rpc

#endif  // SPAR_RPC_HALF_PACKING_H_
