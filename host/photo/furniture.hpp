// Caption bars, borders and print mounts round a picture.
#pragma once

#include "firn/photo.hpp"

namespace firn {

struct Furniture {
  Region clear;        ///< what it leaves of the file
  Region picture;      ///< what the camera took: the whole file, if the bars were drawn over it
  std::string note{};  ///< empty if there is none
};

/// A band along an edge is furniture if it ends in a straight line, and is of one colour or evenly tinted.
Furniture find_furniture(const Photo& photo);

/// The user's region wins if the two hardly meet.
Region clear_part(const Region& asked, const Region& clear);

}  // namespace firn
