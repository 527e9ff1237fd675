#include "host/geo/features.hpp"

#include <algorithm>

namespace firn {

std::vector<const OGRGeometry*> simple_parts(const OGRGeometry& shape) {
  if (shape.IsEmpty() != 0) return {};
  const OGRwkbGeometryType kind = wkbFlatten(shape.getGeometryType());
  if (kind == wkbPoint || kind == wkbLineString || kind == wkbPolygon || kind == wkbTriangle) return {&shape};
  std::vector<const OGRGeometry*> parts;
  if (OGR_GT_IsSubClassOf(kind, wkbGeometryCollection) == 0) return parts;
  for (const OGRGeometry* member : *shape.toGeometryCollection())
    std::ranges::copy(simple_parts(*member), std::back_inserter(parts));
  return parts;
}

std::vector<const OGRSimpleCurve*> curves_of(const OGRGeometry& part) {
  if (part.getDimension() == 1) return {part.toSimpleCurve()};
  std::vector<const OGRSimpleCurve*> rings;
  if (part.getDimension() == 2) {
    for (const OGRLinearRing* ring : *part.toPolygon()) rings.push_back(ring);
  }
  return rings;
}

void for_each_vertex(OGRGeometry& shape, const std::function<void(OGRPoint&)>& change) {
  for (const OGRGeometry* part : simple_parts(shape)) {
    if (part->getDimension() == 0) change(*const_cast<OGRPoint*>(part->toPoint()));
    for (const OGRSimpleCurve* curve : curves_of(*part)) {
      for (int index = 0; index < curve->getNumPoints(); ++index) {
        OGRPoint vertex;
        curve->getPoint(index, &vertex);
        change(vertex);
        const_cast<OGRSimpleCurve*>(curve)->setPoint(index, &vertex);
      }
    }
  }
}

Shape gathered(const std::vector<Shape>& parts) {
  if (parts.size() < 2) return parts.empty() ? nullptr : parts.front();
  const bool alike = std::ranges::all_of(
      parts, [&](const Shape& part) { return part->getDimension() == parts.front()->getDimension(); });
  Shape all(OGRGeometryFactory::createGeometry(alike ? OGR_GT_GetCollection(parts.front()->getGeometryType())
                                                     : wkbGeometryCollection));
  for (const Shape& part : parts) all->toGeometryCollection()->addGeometry(part.get());
  return all;
}

}  // namespace firn
