#include "properties/property.hpp"

#include <gtest/gtest.h>
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>

#include <cmath>
#include <cstdlib>
#include <iostream>

namespace sonde::test {
namespace {

std::uint64_t& query_count() {
  static std::uint64_t count = 0;
  return count;
}

double setting(const char* name) {
  const char* value = std::getenv(name);
  return value != nullptr ? std::stod(value) : 1;
}

// Gives `low` to `high` evenly, and shrinks toward `low`.
int draw(int low, int high) { return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(low, high + 1)); }

// 0, 1, -1, 2, -2...
int signed_by_magnitude(int n) { return n % 2 == 0 ? -n / 2 : (n + 1) / 2; }

Trial draw_trial() {
  const auto seed = *rc::gen::noShrink(rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint64_t>()));
  const bool aligned = draw(0, 2) == 2;
  const double target_size = std::ldexp(1.0, signed_by_magnitude(draw(0, 20)));
  const double other_size = std::ldexp(1.0, signed_by_magnitude(draw(0, 20)));
  const bool unlike = draw(0, 1) == 1;
  const bool far = draw(0, 3) == 3;
  Dice dice(seed, aligned);
  const Vec3 origin = dice.offset(far ? 0x1p23 : 0);
  return {dice, target_size, unlike ? other_size : target_size, origin};
}

}  // namespace

void count_query() { ++query_count(); }

void for_all(int cases, const std::function<void(Trial&)>& property) {
  const testing::TestInfo& test = *testing::UnitTest::GetInstance()->current_test_info();
  const std::string name = text(test.name(), setting("SONDE_PROPERTY_SEED"));
  rc::detail::TestParams params;
  for (const char letter : name) {
    params.seed = params.seed * 131 + static_cast<unsigned char>(letter);
  }
  params.maxSuccess = static_cast<int>(std::ceil(cases * setting("SONDE_PROPERTY_SCALE")));
  // By default RapidCheck would print a random seed that is not the one in use.
  rc::detail::TestListenerAdapter silent;
  const auto result = rc::detail::checkTestable(
      [&] {
        Trial trial = draw_trial();
        property(trial);
      },
      rc::detail::TestMetadata{}, params, silent, std::unordered_map<std::string, rc::detail::Reproduce>{});
  rc::detail::FailureResult failure;
  if (result.match(failure)) {
    ADD_FAILURE() << "In case " << failure.numSuccess + 1 << ": " << failure.description;
  } else {
    EXPECT_TRUE(result.is<rc::detail::SuccessResult>());
  }
}

}  // namespace sonde::test

int main(int argc, char** argv) {
  testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  std::cout << sonde::test::query_count() << " queries ran.\n";
  return status;
}
