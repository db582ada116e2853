#include "json.hpp"

#include <nlohmann/json.hpp>

namespace cli {

using Value = nlohmann::ordered_json;

Json::Json(bool value) : value_{std::make_shared<Value>(value)} {}

Json::Json(std::uint64_t value) : value_{std::make_shared<Value>(value)} {}

Json::Json(double value) : value_{std::make_shared<Value>(value)} {}

Json::Json(std::string_view value) : value_{std::make_shared<Value>(value)} {}

Json::Json(const std::vector<Json>& items) {
  const auto list = std::make_shared<Value>(Value::array());
  for (const Json& item : items) list->push_back(*item.value_);
  value_ = list;
}

Json Json::object(const Fields& fields) {
  const auto object = std::make_shared<Value>(Value::object());
  for (const auto& [name, field] : fields) (*object)[name] = *field.value_;
  Json made;
  made.value_ = object;
  return made;
}

std::string Json::text() const {
  return value_->dump(2, ' ', false, Value::error_handler_t::replace) + '\n';
}

}  // namespace cli
