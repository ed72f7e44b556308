#pragma once

#include <cstddef>
#include <memory>
#include <new>

namespace gavel {

/// So that no vector straddles two cache lines.
inline constexpr std::align_val_t alignment{64};

struct AlignedDelete {
  void operator()(void* memory) const { ::operator delete(memory, alignment); }
};

template <class T>
using Aligned = std::unique_ptr<T, AlignedDelete>;

template <class T>
Aligned<T> allocate(std::size_t count) {
  return Aligned<T>(static_cast<T*>(::operator new(count * sizeof(T), alignment)));
}

}  // namespace gavel
