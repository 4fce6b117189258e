#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "shell_registry/output/disk.hpp"

namespace shell_registry {

/// Keeps text that only grows. Its start and its end are in memory, and all of it is in the head file for as
/// long as that can grow. From then on the text goes round a second file, the ring, for which the head file
/// gives up its own end: what is lost is one stretch in the middle. `OutputView` reads it.
class Spool {
 public:
  /// How much text gathers before it is written, and so the distance between entries of the index.
  static constexpr std::size_t stride = 64 << 10;

  Spool(const std::shared_ptr<Disk>& disk, int command_id);

  /// Takes whole characters.
  void append(std::string_view text);
  /// Brings the head file up to date, and returns its path. `window` is written after the text, and is
  /// overwritten by the next write.
  std::optional<std::string> publish(std::string_view window);
  /// Whether a path has been given out, for a file that can still be kept up to date.
  [[nodiscard]] bool published() const { return published_ && !cut_; }
  /// For a long text that has stopped growing: gives back the room that writing in strides has taken.
  void shrink();
  /// Moves all but a few lines from memory to disk.
  void move_to_disk();
  /// Deletes the files.
  void discard();

  [[nodiscard]] std::uint64_t size() const { return recent_begin_ + recent_.size(); }
  [[nodiscard]] std::uint64_t newlines() const { return newlines_; }
  [[nodiscard]] bool ends_in_line() const { return !recent_.empty() && recent_.back() != '\n'; }
  [[nodiscard]] std::size_t memory() const { return first_.capacity() + recent_.capacity(); }
  [[nodiscard]] bool has_files() const { return !head_.path().empty() || !ring_.path().empty(); }

 private:
  friend class OutputView;

  struct Entry {
    std::uint64_t offset;
    std::uint64_t newlines_before;
    bool inside_line = false;
  };

  /// Moves the text to disk, apart from about this much at each of its ends.
  void keep_in_memory(std::size_t characters);
  /// Writes the new text to a file. Memory then keeps only the first `head` bytes and the text from `tail`
  /// on.
  void spill(std::size_t head, Entry tail);
  bool extend_head(std::string_view window);
  bool extend_ring();
  void shrink_head(std::uint64_t by);
  void add_entry(Entry entry);
  [[nodiscard]] std::uint64_t ring_capacity() const;
  [[nodiscard]] std::string_view recent_from(std::uint64_t offset) const;
  /// The last entry at or before `offset`.
  [[nodiscard]] std::vector<Entry>::const_iterator entry_at(std::uint64_t offset) const;

  std::shared_ptr<Disk> disk_;
  int command_id_;
  std::uint64_t newlines_ = 0;
  /// In order, and none inside the lost stretch. Every part that is kept starts on one.
  std::vector<Entry> index_{{0, 0}};

  std::string first_;
  std::string recent_;
  std::uint64_t recent_begin_ = 0;

  SpoolFile head_;
  std::uint64_t head_end_ = 0;
  bool published_ = false;
  /// The head file has stopped growing.
  bool cut_ = false;

  SpoolFile ring_;
  /// The offset that was written at the start of the ring file.
  std::uint64_t ring_origin_ = 0;
  std::uint64_t ring_begin_ = 0;
  std::uint64_t ring_end_ = 0;

  std::error_code error_;
};

}  // namespace shell_registry
