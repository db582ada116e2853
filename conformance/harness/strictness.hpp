#pragma once

namespace conformance {

/// Whether the device's floats can be held to the host's bits: its driver says that they are
/// strict, or a sample of hard operations comes out exactly. That is no proof, but the [strict]
/// cases compare every result with the host's, so a device that only seems strict fails them.
bool has_strict_arithmetic();

}  // namespace conformance
