// Prints values exactly, and inputs as C++ that can be pasted into a test that includes support/shapes.hpp.
#pragma once

#include <ostream>
#include <sstream>
#include <string>

#include "sonde/scene.hpp"

namespace sonde {

std::ostream& operator<<(std::ostream& out, const Vec3& v);
std::ostream& operator<<(std::ostream& out, const Pose& pose);
std::ostream& operator<<(std::ostream& out, BodyId body);
std::ostream& operator<<(std::ostream& out, const Shape& shape);
std::ostream& operator<<(std::ostream& out, const Ray& ray);
std::ostream& operator<<(std::ostream& out, const Volume& volume);
std::ostream& operator<<(std::ostream& out, const Sweep& sweep);
std::ostream& operator<<(std::ostream& out, const Point& point);
std::ostream& operator<<(std::ostream& out, const Filter& filter);
std::ostream& operator<<(std::ostream& out, const Hit& hit);
std::ostream& operator<<(std::ostream& out, const Result<Hit>& result);

namespace test {

/// The parts joined, with numbers in full.
template <class... Parts>
std::string text(const Parts&... parts) {
  std::ostringstream out;
  out.precision(17);
  (out << ... << parts);
  return out.str();
}

}  // namespace test
}  // namespace sonde
