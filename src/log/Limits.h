#pragma once

#include <cstddef>
#include <cstdint>

/// docs/reference.md states these to users.
namespace culprit::limits {

/// The rest of a longer line is dropped.
constexpr size_t lineLength = size_t{1} << 20;
/// Of one failure's output, the start and the end are kept.
constexpr size_t blockBytes = size_t{8} << 20;
constexpr size_t failures = 20'000;
/// Once the failures kept hold this much text, further ones are left out.
constexpr size_t failureBytes = size_t{32} << 20;
/// Archives and e-mails inside one another.
constexpr int containerDepth = 4;
/// The parts of one e-mail inside one another.
constexpr int mailParts = 16;
/// Elements inside one another in XML and JSON.
constexpr int documentDepth = 64;
/// Unpacked data may exceed `freelyUnpacked` only while it is within `packingRatio` of its source.
constexpr std::uint64_t freelyUnpacked = std::uint64_t{256} << 20;
constexpr std::uint64_t packingRatio = 500;
constexpr std::uint64_t unpackedBytes = std::uint64_t{16} << 30;
/// An e-mail is decoded in memory, and so is each string of a JSON file.
constexpr size_t inMemoryBytes = size_t{32} << 20;
/// A shorter text may be a paste, which is searched for the line breaks of a terminal.
constexpr size_t pastedBytes = size_t{64} << 10;
/// What a report keeps of one line.
constexpr size_t fieldLength = 2000;
/// And of the command that crashed, which is of use only whole.
constexpr size_t crashCommandLength = size_t{16} << 10;

} // namespace culprit::limits
