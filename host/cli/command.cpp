#include "host/cli/command.hpp"

#include <fmt/core.h>

#include "cuda/core/errors.hpp"

namespace firn::cli {

Cache Job::cache() const {
  if (scene.run.no_cache) return Cache();
  return Cache(scene.run.cache_dir.empty() ? Cache::default_folder() : Path(scene.run.cache_dir));
}

Context Job::context() const {
  return {choose_backend(scene.run.backend, scene.run.threads > 0 ? scene.run.threads : ranks.threads(),
                         ranks.local_rank()),
          cache(), report};
}

Path Job::out(const std::string& fallback) const {
  Path path = std::filesystem::absolute(scene.run.out.empty() ? fallback : scene.run.out).lexically_normal();
  refuse_overwriting_input(path);
  return path;
}

void Job::refuse_overwriting_input(const Path& output) const {
  const Settings inputs = settings.without_run();
  for (const Option& option : all_options()) {
    if (option.kind != Option::Kind::path || !inputs.has(option.key)) continue;
    for (const std::string& input : inputs.texts().at(option.key)) {
      if (std::error_code absent; std::filesystem::equivalent(input, output, absent)) {
        throw InputError(
            fmt::format("{} is an input, and would be overwritten; choose another output", output.string()));
      }
    }
  }
}

}  // namespace firn::cli
