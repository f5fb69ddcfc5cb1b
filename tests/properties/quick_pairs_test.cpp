// The quick ways for some pairs, held against the general searches, which get a triangle as a flat hull.
#include <gtest/gtest.h>

#include "collide/pair.hpp"
#include "collide/polytope_pairs.hpp"
#include "collide/separating_axes.hpp"
#include "collide/triangle_pairs.hpp"
#include "properties/property.hpp"
#include "support/shapes.hpp"

namespace sonde::test {
namespace {

using detail::Contact;
using detail::Convex;
using detail::dmat3;
using detail::dvec3;
using detail::to_glm;

// Some hulls have more vertices than the quick ways take.
Volume volume_of(Kind kind, double size, Dice& dice) {
  Volume volume = dice.volume(kind, size, dice.offset(size));
  if (kind == Kind::hull && dice.one_in(8)) {
    volume.geometry = dice.round_hull(size, dice.one_in(4) ? 150 : 50);
  }
  return volume;
}

Convex convex_of(const Volume& volume, const dvec3& near) {
  detail::Form form;
  require(!detail::make_form(volume.geometry, volume.scale, form), "a bad volume");
  return Convex::of(form, detail::matrix_of(volume.pose.rotation), near + to_glm(volume.pose.position));
}

// A solid that is aimed from nearby at a triangle, or at another solid in its place.
class Approach {
 public:
  Approach(Kind kind, std::optional<Kind> solid, Trial& trial, const ConvexHull& triangle)
      : hull_(triangle),
        corners_(to_glm(hull_.vertices()[0]), to_glm(hull_.vertices()[1]), to_glm(hull_.vertices()[2])),
        size_(std::max(trial.query_size, trial.target_size)),
        heading_(detail::Heading::along(to_glm(trial.dice.direction()))),
        mover_(volume_of(kind, trial.query_size, trial.dice)),
        tolerance_(1e-6 * std::min(trial.query_size, trial.target_size) + 1e-15 * size_),
        limit_(trial.dice.below(2) == 0 ? unlimited : trial.query_size) {
    const dvec3 spot = corners_ * dvec3(0.5, 0.5, 0) + (corners_[2] - corners_[1]) * (0.25 * trial.dice.below(3));
    query_ = convex_of(mover_, spot - heading_.direction * (trial.query_size * trial.dice.below(4)));
    if (solid) {
      solid_ = volume_of(*solid, trial.target_size, trial.dice);
    }
  }

  // These return whether the quick way gave an answer.

  [[nodiscard]] bool check_closed_form() const {
    return check_first_contact(quick_first_contact(query_, corners_, heading_, tolerance_), unlimited);
  }

  [[nodiscard]] bool check_polytopes() const {
    return check_first_contact(first_contact_of_polytopes(query_, quick_target(), heading_, tolerance_, limit_),
                               limit_);
  }

  [[nodiscard]] bool check_separation() const {
    const auto measure = [&](double least) {
      return solid_ || query_.kind == detail::Kind::hull ? separation_by_axes(query_, quick_target(), least)
                                                         : quick_separation(query_, corners_, least);
    };
    const std::optional<Contact> quick = measure(-unlimited);
    const std::optional<Contact> rough = measure(unlimited);
    const double gap = general_separation(query_, target()).distance;
    if (rough) {
      require(std::abs(std::min(rough->distance, 0.0) - std::min(gap, 0.0)) <= error(), "the wrong depth");
    }
    if (quick) {
      require(std::abs(quick->distance - gap) <= error(), quick->distance, " apart and not ", gap);
      check_touch(*quick, quick->normal * -quick->distance);
    }
    return quick.has_value();
  }

 private:
  [[nodiscard]] double error() const { return 1e-11 * size_; }
  [[nodiscard]] Convex quick_target() const { return solid_ ? target() : Convex::triangle(corners_); }
  [[nodiscard]] Convex target() const {
    return solid_ ? convex_of(*solid_, dvec3(0))
                  : Convex::of({dvec3(1), &hull_.data(), detail::Kind::hull}, dmat3(1), dvec3(0));
  }

  [[nodiscard]] bool check_first_contact(const std::optional<Contact>& quick, double limit) const {
    if (!quick) {
      return false;
    }
    const std::optional<Contact> general = general_first_contact(query_, target(), heading_, tolerance_, unlimited);
    if (quick->distance == unlimited) {
      require(!general || general->distance > limit, "it misses what is hit");
      return true;
    }
    require(general.has_value(), "it hits what is missed");
    if (general && std::max(general->distance, quick->distance) > 0) {
      const double lag = (quick->distance - general->distance) * glm::dot(quick->normal, heading_.direction);
      require(std::abs(lag) <= error(), "at ", quick->distance, " and not at ", general->distance);
    }
    if (quick->distance > 0) {
      check_touch(*quick, heading_.direction * quick->distance);
    }
    return true;
  }

  // Moved by `way`, the solid shares the contact's point with the target, and the normal's plane parts them.
  void check_touch(const Contact& contact, const dvec3& way) const {
    Convex moved = query_;
    moved.centre += way;
    const Convex point{.centre = contact.point};
    require(std::abs(glm::length(contact.normal) - 1) <= 1e-12, "the normal is no unit");
    for (const Convex& shape : {target(), moved}) {
      const double off = separation(point, shape).distance;
      require(off <= error(), "the point is ", off / size_, " sizes off a shape of kind ",
              static_cast<int>(shape.kind));
    }
    const double gap = glm::dot(contact.normal, moved.support(-contact.normal) - target().support(contact.normal));
    require(std::abs(gap - moved.radius) <= error(), "the normal does not part them");
  }

  ConvexHull hull_;
  dmat3 corners_;
  double size_;
  detail::Heading heading_;
  Volume mover_;
  std::optional<Volume> solid_;
  double tolerance_;
  double limit_;
  Convex query_;
};

// The share of cases that a quick way answers.
double share_answered(Kind kind, bool (Approach::*check)() const, std::optional<Kind> solid = {}) {
  double tried = 0;
  double answered = 0;
  for_all(2000, [&](Trial& trial) {
    std::array<Vec3f, 3> corners{};
    for (Vec3f& corner : corners) {
      corner = narrow(trial.dice.offset(trial.target_size));
    }
    const Result<ConvexHull> triangle = ConvexHull::make(corners);
    for (int i = 0; triangle && i < 16; ++i) {
      count_query();
      tried += 1;
      answered += (Approach(kind, solid, trial, *triangle).*check)() ? 1 : 0;
    }
  });
  return answered / tried;
}

TEST(TrianglePairs, MeetWhereTheGeneralSearchDoes) {
  for (const Kind kind : {Kind::sphere, Kind::capsule, Kind::box}) {
    EXPECT_GT(share_answered(kind, &Approach::check_closed_form), 0.8) << static_cast<int>(kind);
  }
}

TEST(Polytopes, MeetWhereTheGeneralSearchDoes) {
  for (const Kind kind : {Kind::box, Kind::hull}) {
    for (const std::optional<Kind> solid : {std::optional<Kind>(), {Kind::box}, {Kind::hull}}) {
      EXPECT_GT(share_answered(kind, &Approach::check_polytopes, solid), 0.8) << static_cast<int>(kind);
    }
  }
}

// The line runs through an edge of the simplex, on which the general search stalls.
TEST(Polytopes, ATinyHullGoesAllTheWayToAHugeFlatOne) {
  constexpr float a = 0.0009765625F;
  constexpr float b = 0.00069053395F;
  constexpr float c = 0.0005638186F;
  const Volume tiny{hull_of({{a, 0, 0},
                             {0, 0, a},
                             {-a, 0, 0},
                             {b, b, 0},
                             {b, 0, -b},
                             {c, -c, -c},
                             {0, a, 0},
                             {c, c, c},
                             {b, -b, 0},
                             {0, -b, -b},
                             {-b, b, 0},
                             {-b, -b, 0}}),
                    {{-58.637371061587835, -96.34667174185833, 229.82379689729132},
                     {-0.11226744909564018, 0.1963036297653233, -0.47090306477978694, -0.8527081613280834}}};
  const Volume flat{hull_of({{24, 0, 0}, {-32, 0, 8}, {0, 0, -32}}),
                    {{0, 0, 0}, {-0.11226744894452538, 0.19630362887647382, -0.47090306629117457, -0.852708160717948}},
                    {1.5, -1.5, -1.5}};
  const auto heading = detail::Heading::along({0.22904524073770352, 0.3763427013199973, -0.8977218103948321});
  const std::optional<Contact> hit =
      general_first_contact(convex_of(tiny, dvec3(0)), convex_of(flat, dvec3(0)), heading, 1e-5, unlimited);
  EXPECT_NEAR(hit.value_or(Contact{}).distance, 208.007352132356, 1e-10);
}

TEST(TrianglePairs, AreAsFarApartAsTheGeneralSearchFinds) {
  EXPECT_GT(share_answered(Kind::sphere, &Approach::check_separation), 0.8);
  EXPECT_GT(share_answered(Kind::capsule, &Approach::check_separation), 0.8);
  // A box and a triangle are often nearest along no separating axis.
  EXPECT_GT(share_answered(Kind::box, &Approach::check_separation), 0.4);
  // So are a hull and a triangle, and many hulls are flat or stretched.
  EXPECT_GT(share_answered(Kind::hull, &Approach::check_separation), 0.2);
}

TEST(Polytopes, AreAsFarApartAsTheGeneralSearchFinds) {
  EXPECT_GT(share_answered(Kind::box, &Approach::check_separation, Kind::box), 0.4);
  EXPECT_GT(share_answered(Kind::box, &Approach::check_separation, Kind::hull), 0.2);
  EXPECT_GT(share_answered(Kind::hull, &Approach::check_separation, Kind::box), 0.2);
}

}  // namespace
}  // namespace sonde::test
