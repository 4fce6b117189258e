#include "shell_registry/sandbox/view.hpp"

#include <algorithm>
#include <map>
#include <system_error>

namespace shell_registry {
namespace {

namespace fs = std::filesystem;

class ViewPlanner {
 public:
  explicit ViewPlanner(const ViewRequest& request) {
    mount({Mount::Kind::read_only, "/", "/"});
    mount({Mount::Kind::devices, "/dev"});
    mount({Mount::Kind::writable, tmp_, resolve_links(request.tmp).target});
    for (const fs::path& folder : request.needed) show(Mount::Kind::read_only, follow(folder));
    for (const fs::path& folder : request.writable)
      show(Mount::Kind::writable, writable_.emplace_back(follow(folder)));

    for (const fs::path& path : request.denied) hide(resolve_links(path));
    for (const auto& [place, stand_in] : request.stand_ins) hide({place}, stand_in);
    for (const fs::path& path : request.credentials) hide(resolve_links(path));
    const fs::path home = follow(request.home);
    if (std::error_code ignored; is_replaced(home) && fs::is_directory(home, ignored) &&
                                 !lies_in_any(home, {hidden_.begin(), hidden_.end()}))
      show(Mount::Kind::read_only, home);
    for (const fs::path& link : followed_) {
      if (std::error_code ignored; is_replaced(link))
        mount({Mount::Kind::link, link, fs::read_symlink(link, ignored)});
    }
    separate_from_tmp();

    for (const fs::path& path : request.protected_files) {
      const ResolvedPath resolved = resolve_links(path);
      protect(resolved.target);
      for (const fs::path& link : resolved.links) protect(link);
    }
  }

  [[nodiscard]] View view() const {
    View view{.covers = covers_};
    for (const auto& [place, mount] : mounts_) view.mounts.push_back(mount);
    return view;
  }

 private:
  void mount(const Mount& mount) { mounts_.insert_or_assign(mount.place, mount); }

  void show(Mount::Kind kind, const fs::path& folder) {
    mount({kind, folder, folder});
    shown_.push_back(folder);
  }

  /// Returns the target, and notes the links, which the shell needs too.
  fs::path follow(const fs::path& path) {
    const ResolvedPath resolved = resolve_links(path);
    followed_.insert(followed_.end(), resolved.links.begin(), resolved.links.end());
    return resolved.target;
  }

  [[nodiscard]] const Mount& mount_around(fs::path place) const {
    while (!mounts_.contains(place)) place = place.parent_path();
    return mounts_.at(place);
  }

  /// Whether a folder above it shows something other than the real one.
  [[nodiscard]] bool is_replaced(const fs::path& place) const {
    const Mount& around = mount_around(place);
    return around.source != around.place && around.place != place;
  }

  /// Only the first call for a place counts.
  void hide(const ResolvedPath& path, const fs::path& stand_in = {}) {
    // Protect the links that lead there. If a command removed one, the next shell would not know what to
    // hide.
    for (const fs::path& link : path.links) protect(link);
    const fs::path& place = path.target;
    // The real /tmp is out of sight anyway.
    if (place == tmp_ || !hidden_.insert(place).second) return;
    pin_folders_above(place);
    if (std::ranges::any_of(shown_, [&](const fs::path& folder) { return lies_in(folder, place); })) {
      mount({Mount::Kind::empty, place});
    } else {
      covers_.insert({Cover::Kind::unreadable, place, stand_in});
    }
  }

  void protect(const fs::path& place) {
    if (!lies_in_any(place, writable_)) return;
    covers_.insert({Cover::Kind::read_only, place});
    pin_folders_above(place);
  }

  /// Keeps the folders above `place` from being renamed. Otherwise `mv .git old` would make room for another
  /// .git/hooks.
  void pin_folders_above(const fs::path& place) {
    for (fs::path folder = place.parent_path();
         folder.has_relative_path() && lies_in_any(folder.parent_path(), writable_);
         folder = folder.parent_path()) {
      covers_.insert({Cover::Kind::pinned, folder});
    }
  }

  /// Puts an empty folder of this shell's own between /tmp and each mount below it. Other shells can write in
  /// /tmp, and could otherwise change the way to the mount.
  void separate_from_tmp() {
    for (const auto& [place, each] : std::map(mounts_)) {
      if (place == tmp_ || !lies_in(place, tmp_) || mounts_.at(tmp_).source == tmp_) continue;
      const fs::path first = tmp_ / *place.lexically_relative(tmp_).begin();
      mounts_.try_emplace(first, Mount{Mount::Kind::empty, first});
    }
  }

  const fs::path tmp_ = resolve_links("/tmp").target;
  Paths writable_;
  Paths shown_;
  std::set<fs::path> hidden_;
  Paths followed_;
  std::map<fs::path, Mount> mounts_;
  std::set<Cover> covers_;
};

}  // namespace

View plan_view(const ViewRequest& request) {
  return ViewPlanner(request).view();
}

}  // namespace shell_registry
