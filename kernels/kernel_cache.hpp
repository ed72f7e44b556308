#pragma once

#include <filesystem>
#include <functional>
#include <string>
#include <string_view>

namespace gavel {

/// `gavel` within the user's cache folder; empty if there is none.
[[nodiscard]] std::filesystem::path usual_cache_folder();

/// What `make` gave for this key before, or else what it gives now. A damaged entry is made again.
/// A folder that cannot be written, or that is open to other users, is passed over.
[[nodiscard]] std::string cached(const std::filesystem::path& folder, std::string_view key,
                                 const std::function<std::string()>& make);

}  // namespace gavel
