#include "debug_draw.hpp"

#include <QtQuick3D/private/qquick3dmodel_p.h>
#include <QtQuick3D/private/qquick3dprincipledmaterial_p.h>

#include <algorithm>
#include <numbers>

#include "simulation.hpp"

namespace sonde::qml {
namespace {

constexpr int segmentsInHalfTurn = 16;
constexpr int planeCells = 10;  // Each way from the origin.

// Collects the two ends of each line of a shape's outline.
struct Pen {
  const Shape& shape;
  double planeCell;
  std::vector<QVector3D>& ends;
  Vec3 scale = effective_scale(shape.geometry, shape.scale);

  void scaledLine(const Vec3& from, const Vec3& to) const {
    for (const Vec3& end : {from, to}) {
      ends.push_back(toQt(shape.pose.position + shape.pose.rotation * end));
    }
  }

  void line(const Vec3& from, const Vec3& to) const { scaledLine(times(from, scale), times(to, scale)); }

  // From `centre + side` by way of `centre + top` to `centre - side`.
  void arch(const Vec3& centre, const Vec3& side, const Vec3& top) const {
    const auto at = [&](int i) {
      const double angle = std::numbers::pi * i / segmentsInHalfTurn;
      return centre + side * std::cos(angle) + top * std::sin(angle);
    };
    for (int i = 0; i < segmentsInHalfTurn; ++i) {
      scaledLine(at(i), at(i + 1));
    }
  }

  void triangle(const Vec3f& a, const Vec3f& b, const Vec3f& c) const {
    line(Vec3::from(a), Vec3::from(b));
    line(Vec3::from(b), Vec3::from(c));
    line(Vec3::from(c), Vec3::from(a));
  }

  void operator()(const Sphere& sphere) const { (*this)(Capsule{sphere.radius, 0}); }

  void operator()(const Capsule& capsule) const {
    const double radius = capsule.radius * std::abs(scale.x);
    const Vec3 x{radius, 0, 0};
    const Vec3 z{0, 0, radius};
    for (const double sign : {-1.0, 1.0}) {
      const Vec3 end{0, sign * capsule.half_height * std::abs(scale.y), 0};
      for (const Vec3& side : {x, z}) {
        arch(end, side, {0, sign * radius, 0});
        scaledLine(side * sign - end, side * sign + end);
      }
      arch(end, x, z);
      arch(end, x, -z);
    }
  }

  // QML has no such shape.
  void operator()(const Cylinder& /*cylinder*/) const {}

  void operator()(const Box& box) const {
    const auto [x, y, z] = box.half_extents;
    for (const double a : {-1.0, 1.0}) {
      for (const double b : {-1.0, 1.0}) {
        line({-x, a * y, b * z}, {x, a * y, b * z});
        line({a * x, -y, b * z}, {a * x, y, b * z});
        line({a * x, b * y, -z}, {a * x, b * y, z});
      }
    }
  }

  void operator()(const Plane& /*plane*/) const {
    const double reach = planeCells * planeCell;
    for (int i = -planeCells; i <= planeCells; ++i) {
      scaledLine({i * planeCell, 0, -reach}, {i * planeCell, 0, reach});
      scaledLine({-reach, 0, i * planeCell}, {reach, 0, i * planeCell});
    }
    scaledLine({}, {0, planeCell, 0});
  }

  void operator()(const ConvexHull& hull) const {
    for (const auto& [a, b, c] : hull.triangles()) {
      triangle(hull.vertices()[a], hull.vertices()[b], hull.vertices()[c]);
    }
  }

  template <class Surface>
  void operator()(const Surface& surface) const {
    for (const auto& [corners, number] : surface.triangles()) {
      triangle(corners[0], corners[1], corners[2]);
    }
  }
};

bool asksForOutline(const PhysicsNode::Part& part) { return part.node && part.node->enableDebugDraw(); }

void fill(QQuick3DGeometry& geometry, const PhysicsNode& body, bool whole, double planeCell) {
  std::vector<QVector3D> ends;
  for (const auto& part : body.parts()) {
    if (whole || asksForOutline(part)) {
      std::visit(Pen{part.shape, planeCell, ends}, part.shape.geometry);
    }
  }
  const float reach = std::ranges::max(ends, {}, &QVector3D::lengthSquared).length();
  geometry.clear();
  geometry.setPrimitiveType(QQuick3DGeometry::PrimitiveType::Lines);
  geometry.setStride(sizeof(QVector3D));
  geometry.addAttribute(QQuick3DGeometry::Attribute::PositionSemantic, 0, QQuick3DGeometry::Attribute::F32Type);
  geometry.setVertexData(
      {reinterpret_cast<const char*>(ends.data()), static_cast<qsizetype>(ends.size() * sizeof(QVector3D))});
  geometry.setBounds({-reach, -reach, -reach}, {reach, reach, reach});
  geometry.update();
}

QRgb colourOf(const PhysicsNode& body, const World& world) {
  switch (body.type()) {
    case BodyType::static_body:
      return 0x7fff00;
    case BodyType::trigger:
      return 0xff3030;
    case BodyType::character:
      return 0xb060ff;
    default:
      return *world.is_sleeping(body.entity()) ? 0xffa07a : 0x00ffff;
  }
}

}  // namespace

void DebugDraw::clear() {
  outlines_.clear();
  materials_.clear();
  delete std::exchange(root_, nullptr);
}

QQuick3DMaterial* DebugDraw::material(QRgb colour) {
  QQuick3DMaterial*& known = materials_[colour];
  if (!known) {
    auto* made = new QQuick3DPrincipledMaterial(root_);
    made->setLighting(QQuick3DPrincipledMaterial::NoLighting);
    made->setBaseColor(QColor::fromRgb(colour));
    made->setLineWidth(2);
    known = made;
  }
  return known;
}

void DebugDraw::update(Simulation& simulation, const Members<PhysicsNode>& bodies) {
  const auto& settings = simulation.settings();
  QQuick3DNode* const stage = settings.viewport ? settings.viewport : settings.scene;
  const auto wanted = [&](const auto& entry) {
    const auto& parts = entry.second->parts();
    return settings.debugDraw ? !parts.empty() : std::ranges::any_of(parts, asksForOutline);
  };
  if (!stage || std::ranges::none_of(bodies, wanted)) {
    clear();
    return;
  }
  if (!root_) {
    clear();
    root_ = new QQuick3DNode;
  }

  std::erase_if(outlines_, [&](const auto& entry) {
    const auto body = bodies.find(entry.first);
    const bool stale = body == bodies.end() || !wanted(*body);
    if (stale) {
      delete entry.second.model;
    }
    return stale;
  });
  const World& world = simulation.world();
  const Placement frame = placementOf(stage);
  const Vec3 scale = frame.scale();
  for (const auto& entry : bodies) {
    if (!wanted(entry)) {
      continue;
    }
    const PhysicsNode& body = *entry.second;
    Outline& outline = outlines_[entry.first];
    if (!outline.model) {
      outline.model = new QQuick3DModel(root_);
      outline.model->setCastsShadows(false);
      outline.model->setGeometry(new QQuick3DGeometry(outline.model));
    }
    if (outline.parts != body.partsSerial() || outline.whole != settings.debugDraw) {
      outline.parts = body.partsSerial();
      outline.whole = settings.debugDraw;
      fill(*outline.model->geometry(), body, outline.whole, world.length_unit());
    }
    if (const QRgb colour = colourOf(body, world); std::exchange(outline.colour, colour) != colour) {
      auto materials = outline.model->materials();
      materials.clear(&materials);
      materials.append(&materials, material(colour));
    }
    const Pose pose = frame.fromScene(*world.pose(world.body_of(body.entity())));
    outline.model->setPosition(toQt(pose.position));
    outline.model->setRotation(toQt(pose.rotation));
    outline.model->setScale(toQt(Vec3{1 / scale.x, 1 / scale.y, 1 / scale.z}));
  }
  // Last, since it runs the handlers of the stage's `children`.
  root_->setParentItem(stage);
}

}  // namespace sonde::qml
