// A sheet's tasks, and how a rank does them.
#pragma once

#include "host/paint/render.hpp"
#include "sheets/plan.hpp"
#include "sheets/queue.hpp"
#include "sheets/standpoint.hpp"

namespace firn {

/// Each standpoint and each winter once, and then one task for each of the plan's cells.
std::vector<Task> sheet_tasks(const SheetPlan& plan, const std::string& backend);

/// A cell's scene, with its camera.
Settings framed(const Settings& cell, const Outlook& outlook);

/// What a cell's task returns.
struct Painted {
  std::string png;
  Outlook outlook;
  Json facts;  ///< for the manifest

  static Painted from(const std::string& result);
};

/// It holds one site and one winter, so its memory does not grow with the sheet.
class Studio {
 public:
  explicit Studio(Context context) : context_(std::move(context)) {}

  std::string work(const Order& order);

 private:
  std::string paint(const Settings& cell, const Outlook& outlook);

  Context context_;
  std::string site_key_;
  std::optional<Site> site_;
};

}  // namespace firn
