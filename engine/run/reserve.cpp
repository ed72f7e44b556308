#include "run/reserve.hpp"

namespace gavel {

Devices open_cards() {
  int count = 0;
  try {
    count = count_cuda_devices();
  } catch (const BackendError& error) {
    throw NoCard(error.what());
  }
  Devices cards;
  for (int number = 0; number < count; ++number) cards.push_back(open_cuda_device(number));
  return cards;
}

const Devices& Reserve::cards() {
  if (!was_called_ && seconds_since(start_) >= policy_.seconds_before_opening) {
    was_called_ = true;
    opening_ = std::async(std::launch::async, policy_.open);
  }
  if (opening_.valid() && opening_.wait_for(Clock::duration()) == std::future_status::ready) {
    try {
      cards_ = opening_.get();
    } catch (const NoCard&) {
      cards_.clear();
    } catch (const BackendError& error) {
      retire(error.what());
    }
  }
  static const Devices none;
  return fault_.empty() ? cards_ : none;
}

/// The cards stay open, since they have to outlast their memory.
void Reserve::retire(std::string_view cause) {
  if (fault_.empty()) fault_ = cause;
}

}  // namespace gavel
