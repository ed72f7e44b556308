#include "native/machine_code.hpp"

namespace gavel::native {

std::unique_ptr<MachineCode> MachineCode::compile(const Tape& /*tape*/, Target /*target*/) {
  return nullptr;
}

}  // namespace gavel::native
