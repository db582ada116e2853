#include "front_table.hpp"

#include <span>

#include "file_bytes.hpp"
#include "lines.hpp"
#include "surge.hpp"

namespace cli {

double FrontTable::interval() { return 0.05 * scenes::surge_time_unit(); }

void FrontTable::add(const scenes::FluidScene& dam_break, double time,
                     std::span<const bifold::Point3f> positions) {
  const scenes::Surge surge = scenes::surge_of(dam_break, positions);
  text_ += formats::number_text(time / scenes::surge_time_unit(), 8) + ',' +
           formats::number_text(surge.front, 6) + ',' + formats::number_text(surge.height, 6) +
           '\n';
}

void FrontTable::write(const std::filesystem::path& path) const {
  formats::write_file(path, std::as_bytes(std::span{text_}));
}

}  // namespace cli
