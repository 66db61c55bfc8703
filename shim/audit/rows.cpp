// Builds the rows of a report: the flags of each build, and the GPUs that can run it.
#include <algorithm>
#include <map>

#include "audit/session.hpp"
#include "toolkit/releases.hpp"

namespace shim::audit {
namespace {

// A program needs all that is linked into it. Files that are loaded one by one, as PTX or cubins, are often
// alternatives for different GPUs.
std::vector<GpuSupport> how_build_runs(const Build& build, const std::vector<int>& gpus,
                                       std::vector<Target> Profile::*targets) {
  std::map<std::string_view, const Profile*> lists;
  for (const Build* part :
       build.linking.product == Product::static_library ? std::vector{&build} : linked_with(build)) {
    for (const Profile& profile : part->cuda_files) {
      if (profile.linked) lists.try_emplace(profile[architectures], &profile);
    }
  }

  std::vector<GpuSupport> result;
  for (const int gpu : gpus) {
    GpuSupport runs = lists.empty() ? GpuSupport::none : GpuSupport::native;
    for (const auto& [name, profile] : lists) runs = std::min(runs, support_for(profile->*targets, gpu));
    for (const Profile& profile : build.cuda_files) {
      if (lists.empty()) runs = std::max(runs, support_for(profile.*targets, gpu));
    }
    result.push_back(runs);
  }
  return result;
}

Row row_of(const Build& build, const std::vector<int>& gpus) {
  Row row{build.project, build.path, build.configuration, 0, build.rejected};
  if (build.cuda.known()) row.cuda.values = {to_string(build.cuda)};
  for (const Profile& profile : build.cuda_files) {
    row.files += profile.sources.size();
    for (std::size_t trait = 0; trait < trait_count; ++trait) {
      const std::string& value = profile.traits.at(trait).value;
      if (!value.empty()) add_once(row.traits.at(trait).values, value);
    }
  }
  row.gpus = how_build_runs(build, gpus, &Profile::targets);
  row.gpus_once_fixed = how_build_runs(build, gpus, &Profile::buildable_targets);
  return row;
}

// A cell is marked if its files differ, or if its value is not that of most rows of its configuration.
void mark_outliers(const std::vector<Cell*>& cells) {
  std::map<Words, std::size_t> counts;
  std::size_t known = 0;
  for (const Cell* cell : cells) {
    if (cell->values.empty()) continue;
    ++counts[cell->values];
    ++known;
  }

  for (Cell* cell : cells) {
    const bool is_rare = !cell->values.empty() && counts[cell->values] * 2 <= known;
    cell->outlier = is_rare || cell->values.size() > 1;
  }
}

// Maxwell and later GPUs are always shown, and older ones only if some code is built for them.
std::vector<int> gpus_worth_showing(const Builds& builds) {
  int oldest = 50;
  for (const Build& build : builds) {
    for (const Profile& profile : build.cuda_files) {
      for (const Target target : profile.targets) oldest = std::min(oldest, target.arch.number / 10 * 10);
    }
  }

  std::vector<int> gpus = all_gpus();
  std::erase_if(gpus, [&](int gpu) { return gpu < oldest; });

  // Each generation's GPUs are kept together, although the numbers of two generations may interleave.
  const std::vector<int> ascending = gpus;
  std::ranges::stable_sort(gpus, {},
                           [&](int gpu) { return *std::ranges::find(ascending, generation_of(gpu), generation_of); });
  gpus.push_back(future_gpu);
  return gpus;
}

}  // namespace

void add_rows(Report& report, const Builds& builds) {
  report.gpus = gpus_worth_showing(builds);

  std::vector<const Build*> shown;
  for (const Build& build : builds) {
    if (!build.cuda_files.empty() && !build.is_unused_32_bit) shown.push_back(&build);
  }
  std::ranges::stable_sort(shown, {}, [](const Build* build) { return std::tie(build->path, build->project); });
  report.rows.reserve(shown.size());
  for (const Build* build : shown) report.rows.push_back(row_of(*build, report.gpus));

  std::map<std::pair<std::string, std::size_t>, std::vector<Cell*>> columns;
  for (Row& row : report.rows) {
    const std::string configuration = lower(row.configuration);
    columns[{configuration, trait_count}].push_back(&row.cuda);
    for (std::size_t trait = 0; trait < trait_count; ++trait)
      columns[{configuration, trait}].push_back(&row.traits.at(trait));
  }
  for (const auto& [key, cells] : columns) mark_outliers(cells);
}

}  // namespace shim::audit
