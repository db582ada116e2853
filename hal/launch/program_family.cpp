#include <bifold/error.hpp>
#include <bifold/program_family.hpp>

#include <map>
#include <mutex>
#include <optional>
#include <string>
#include <utility>

#include "hal/runtime/device_state.hpp"
#include "hal/support/text.hpp"
#include "hal/support/type_name.hpp"

namespace bifold {

class detail::FamilyState {
 public:
  FamilyState(const Source& source, const ProgramOptions& options)
      : source_{source}, options_{options} {}

  Program program(const Device& device, const Type& element) {
    const std::shared_ptr<Slot> slot = slot_for(device, element);
    const std::scoped_lock building{slot->building};
    std::optional<Program>& kept = slot->program;
    return kept ? *kept : kept.emplace(build(device, element));
  }

 private:
  struct Slot {
    std::mutex building;
    std::optional<Program> program;
  };

  std::shared_ptr<Slot> slot_for(const Device& device, const Type& element) {
    const std::shared_ptr<DeviceState>& state = Access::shared_state(device);
    const std::scoped_lock lock{mutex_};
    std::erase_if(slots_, [&](const auto& entry) {
      return entry.first.first != state && entry.first.first->is_disowned();
    });
    std::shared_ptr<Slot>& slot = slots_[{state, type_name(element)}];
    if (!slot) slot = std::make_shared<Slot>();
    return slot;
  }

  [[nodiscard]] Program build(const Device& device, const Type& element) const {
    const bool complex = element.kind == Kind::complex;
    const std::string real = type_name({Kind::floating, 1, element.size / (complex ? 2 : 1)});
    if (real == "f64" && !device.info().fp64) {
      throw Unsupported{cat("ProgramFamily: ", source_.name, " cannot be built for ",
                            type_name(element), ", as ", device.info().name,
                            " has no double precision; use float or another device")};
    }
    ProgramOptions options = options_;
    options.defines.insert(options.defines.begin(),
                           {{"Element", type_name(element)},
                            {"Real", real},
                            {"BIFOLD_ELEMENT_IS_COMPLEX", complex ? "1" : "0"}});
    return {device, source_, options};
  }

  Source source_;
  ProgramOptions options_;
  std::mutex mutex_;
  std::map<std::pair<std::shared_ptr<DeviceState>, std::string>, std::shared_ptr<Slot>> slots_;
};

ProgramFamily::ProgramFamily(const Source& source, const ProgramOptions& options)
    : state_{std::make_shared<detail::FamilyState>(source, options)} {
  if (options.language == Language::native) {
    throw InvalidArgument{
        "ProgramFamily: the text must be in the dialect; for native text, make a Program for each "
        "type"};
  }
}

Program ProgramFamily::program(const Device& device, const detail::Type& element) const {
  return state_->program(device, element);
}

}  // namespace bifold
