#pragma once

// Boost.Compute does not compile in Boost 1.86: it gives Boost.Uuid five words for a digest that
// is now 20 bytes. This mends that one call, and so must come before Boost.Compute's headers.

#include <boost/version.hpp>

#if BOOST_VERSION / 100 == 1086
#include <boost/uuid/detail/sha1.hpp>

#define get_digest(words) get_digest(reinterpret_cast<unsigned char(&)[sizeof(words)]>(words))
#include <boost/compute/detail/sha1.hpp>
#undef get_digest
#endif
