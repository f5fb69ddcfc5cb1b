// Runs the tests once on each instruction set.
#include <gtest/gtest.h>

#include <iostream>

#include "sonde/simd.hpp"

namespace {

class InstructionSets : public testing::EmptyTestEventListener {
 public:
  void OnTestIterationStart(const testing::UnitTest& /*tests*/, int iteration) override {
    const std::string& name = names_[static_cast<std::size_t>(iteration) % names_.size()];
    if (!sonde::use_instruction_set(name) || sonde::instruction_set() != name) {
      throw std::runtime_error("cannot switch to " + name);
    }
    std::cout << "On " << name << '\n';
  }

 private:
  std::vector<std::string> names_ = sonde::instruction_sets();
};

}  // namespace

int main(int argc, char** argv) {
  testing::GTEST_FLAG(repeat) = static_cast<int>(sonde::instruction_sets().size());
  testing::InitGoogleTest(&argc, argv);
  testing::UnitTest::GetInstance()->listeners().Append(new InstructionSets);
  return RUN_ALL_TESTS();
}
