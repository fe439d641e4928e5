// CLI11's own functions, compiled here once and not in every subcommand.

#include "CLI/impl/App_inl.hpp"
#include "CLI/impl/Argv_inl.hpp"
#include "CLI/impl/Config_inl.hpp"
#include "CLI/impl/Encoding_inl.hpp"
#include "CLI/impl/ExtraValidators_inl.hpp"
#include "CLI/impl/Formatter_inl.hpp"
#include "CLI/impl/Option_inl.hpp"
#include "CLI/impl/Split_inl.hpp"
#include "CLI/impl/StringTools_inl.hpp"
#include "CLI/impl/TypeTools_inl.hpp"
#include "CLI/impl/Validators_inl.hpp"
