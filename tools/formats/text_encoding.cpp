#include <unicode/ucnv.h>
#include <unicode/unistr.h>

#include <algorithm>
#include <utility>

#include "lines.hpp"

namespace formats {

std::string decode_text(std::string bytes) {
  const auto size = static_cast<std::int32_t>(std::min<std::size_t>(bytes.size(), 1U << 30U));
  std::int32_t mark = 0;
  UErrorCode status = U_ZERO_ERROR;
  const char* const encoding = ucnv_detectUnicodeSignature(bytes.data(), size, &mark, &status);
  if (encoding == nullptr || encoding == std::string_view{"UTF-8"})
    return std::move(bytes.erase(0, static_cast<std::size_t>(mark)));
  if (std::cmp_greater(bytes.size(), size)) refuse(encoding, " is read up to 1 GiB; use UTF-8");

  const icu::UnicodeString text{bytes.data() + mark, size - mark, encoding};
  if (text.isBogus()) refuse("cannot decode it as ", encoding);
  bytes.clear();
  return std::move(text.toUTF8String(bytes));
}

}  // namespace formats
