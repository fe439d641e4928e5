#ifndef SPAR_ENGINE_PROCESS_PROCESS_GUARD_H_
#define SPAR_ENGINE_PROCESS_PROCESS_GUARD_H_

#include <array>

namespace spar::engine {

// How a guarded program ended.
struct ProgramEnd {
  bool exited = false;  // Rather than was killed.
  int number = 0;       // Its exit status, or the signal.
};

struct GuardDescriptors {
  std::array<int, 3> streams;  // The program's input, output and errors.
  int failure;                 // Gets errno if the program cannot be run.
  // A socket, which gets a ProgramEnd. Its other end closes when we are done
  // with the program or are ourselves killed, however that happens.
  int lifeline;
};

// Turns a process that has just been forked into the parent of a program, in a
// process group of their own. Once the program ends or the lifeline closes, it
// kills the program and all that it started, even what has left the group.
[[noreturn]] void GuardProgram(char* const* argv,
                               const GuardDescriptors& descriptors);

}  // namespace spar::engine

#endif  // SPAR_ENGINE_PROCESS_PROCESS_GUARD_H_
