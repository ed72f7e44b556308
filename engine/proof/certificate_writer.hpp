#pragma once

#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <string_view>

#include "gavel/result.hpp"
#include "proof/relaxation.hpp"

namespace gavel {

/// Streams a certificate into a file beside the one asked for, whose place it takes only once it is
/// whole. A failure to write never stops the proof.
class CertificateWriter {
 public:
  /// Throws `InputError` if the file cannot be written, or holds something other than a
  /// certificate.
  explicit CertificateWriter(const Options& options);
  ~CertificateWriter();
  CertificateWriter(const CertificateWriter&) = delete;
  CertificateWriter& operator=(const CertificateWriter&) = delete;

  /// Forgets any earlier proof.
  void begin(const Model& model, const Relaxation& relaxation);
  /// Returns false once the certificate has been given up.
  bool append(std::string_view tree_bytes);
  /// Call it once, with any verdict. `coordinates` are those of the result's point.
  [[nodiscard]] CertificateReport finish(const Model& model, const Result& result,
                                         std::span<const double> coordinates);

 private:
  void give_up(std::string reason);
  void discard();

  std::filesystem::path path_;
  std::filesystem::path partial_;
  std::uint64_t most_bytes_;
  double gap_;
  std::ofstream file_;
  std::uint64_t bytes_ = 0;
  std::uint64_t tree_start_ = 0;
  std::string failure_;
};

}  // namespace gavel
