// The commands `query`, `render` and `bench`.
#include "apps/command.hpp"

#include <stb_image.h>

#include "sonde/simd.hpp"

namespace sonde::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::StartsWith;

const std::string hits = R"({"query": "raycast", "mode": "any", "origin": [0, 0, 9], "direction": [0, 0, -1]})";
const std::string misses = replaced(hits, "-1", "1");
const std::string yes = R"({"hit": true})";
const std::string no = R"({"hit": false})";

struct Picture {
  int width = 0;
  int height = 0;
  std::vector<std::array<stbi_uc, 3>> pixels;

  explicit Picture(const std::filesystem::path& file) {
    stbi_uc* data = stbi_load(file.c_str(), &width, &height, nullptr, 3);
    for (int i = 0; data != nullptr && i < 3 * width * height; i += 3) {
      pixels.push_back({data[i], data[i + 1], data[i + 2]});
    }
    stbi_image_free(data);
  }

  // The sky is darker than anything that is lit.
  [[nodiscard]] bool is_lit(int x, int y) const {
    return pixels.at(static_cast<std::size_t>(std::ptrdiff_t{y} * width + x))[0] > 70;
  }
};

class Command : public testing::Test {
 protected:
  Command() {
    folder.write("scene.json", R"({"geometries": {"ball": {"type": "sphere", "radius": 1}}, "bodies": [
      {"name": "near", "shapes": [{"geometry": "ball"}]},
      {"name": "far", "position": [0, 0, -5], "shapes": [{"geometry": "ball"}]},
      {"name": "high", "position": [0, 3, 0], "shapes": [{"geometry": "ball"}]}]})");
    folder.write("two.jsonl", hits + "\n" + misses + "\n");
  }

  Ran run(const std::string& script) const { return run_in(folder, script); }
  Picture picture(const std::string& name) const { return Picture(folder.path() / name); }

  Folder folder;
};

TEST_F(Command, TellsItsVersion) { EXPECT_THAT(run("sonde --version").lines, ElementsAre("sonde " SONDE_VERSION)); }

TEST_F(Command, QueryAnswersAFileOrStandardInputInOrder) {
  folder.write("Fenêtres.jsonl", windows_text(hits + "\n" + misses));
  // A named pipe, since <(...) needs /proc, which a bare chroot lacks.
  run("mkfifo pipe; cat two.jsonl > pipe &");
  for (const std::string input : {"two.jsonl", "< two.jsonl", "- < two.jsonl", "Fenêtres.jsonl", "pipe"}) {
    const Ran ran = run("sonde query scene.json " + input);
    EXPECT_THAT(ran.lines, ElementsAre(yes, no)) << input;
    EXPECT_EQ(ran.status, 0) << ran.errors;
  }
}

TEST_F(Command, QueryAnswersALineBeforeTheNextArrives) {
  const Ran ran = run(R"(coproc sonde query scene.json
    while read -r query; do
      echo "$query" >&"${COPROC[1]}"
      read -r -t 300 -u "${COPROC[0]}" answer && echo "$answer"
    done < two.jsonl)");
  EXPECT_THAT(ran.lines, ElementsAre(yes, no));
}

TEST_F(Command, ABadQueryFailsAloneAndNamesItsLine) {
  folder.write("bad.jsonl", hits + "\n\n" + replaced(hits, "mode", "mod") + "\n" +
                                std::string(limits::max_line_bytes + 99, 'x') + "\n" + misses + "\n");
  const Ran ran = run("sonde query scene.json bad.jsonl");
  EXPECT_THAT(ran.lines, ElementsAre(yes, StartsWith(R"({"error": "bad.jsonl, line 3: unknown key \"mod\")"),
                                     HasSubstr("line 4: the line is longer"), no));
  EXPECT_THAT(ran.errors, HasSubstr("line 3"));
  EXPECT_EQ(ran.status, 1);
}

TEST_F(Command, AQueryFindsFilesFromItsOwnFolder) {
  folder.write("deep/hull.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\n");
  folder.write("deep/q.jsonl",
               R"({"query":"overlap","mode":"any","geometry":{"type":"convex_hull","file":"hull.obj"}})");
  EXPECT_THAT(run("sonde query scene.json deep/q.jsonl").lines, ElementsAre(yes));
}

TEST_F(Command, ABadCallOrSceneGivesStatusTwoAndNoResults) {
  folder.write("empty.jsonl", "");
  folder.write("typo.json", R"({"bodies": [{"shape": []}]})");
  const std::vector<std::array<std::string, 2>> cases{
      {"", "query"},
      {"quarry", "quarry"},
      {"query", "SCENE"},
      {"query gone.json", "gone.json: No such file"},
      {"query typo.json", "typo.json: bodies[0]: unknown key \"shape\""},
      {"query scene.json gone.jsonl", "gone.jsonl: No such file"},
      {"query scene.json empty.jsonl", "empty.jsonl: the file is empty"},
      {"query scene.json .", "directory"},
      {"query scene.json two.jsonl > /dev/full", "could not be written"},
      {"render scene.json", "-o"},
      {"render scene.json -o scene.json", "replace"},
      {"render scene.json --size 8,8 -o gone/a.png", "gone/a.png: No such file"},
      {"render scene.json -o a.png --size 99999,8", "--size"},
      {"render scene.json -o a.png --camera 1,2", "--camera"},
      {"render scene.json -o a.png --camera nan,0,0", "--camera"},
      {"render scene.json -o a.png --camera 1,2,3 --target 1,2,3", "--target"},
      {"render scene.json -o a.png --fov 180", "--fov"},
      {"render scene.json --pick 1280,0", "outside"},
      {"bench scene.json two.jsonl --threads 0", "--threads"},
      {"bench scene.json two.jsonl --simd MMX", "MMX"}};
  for (const auto& [arguments, cause] : cases) {
    const Ran ran = run("sonde " + arguments);
    EXPECT_EQ(ran.status, 2) << arguments;
    EXPECT_THAT(ran.errors, HasSubstr(cause)) << arguments;
    EXPECT_THAT(ran.lines, IsEmpty()) << arguments;
  }
}

TEST_F(Command, TheExampleIsAnsweredInWords) {
  const Ran ran = run(R"(sonde query "$SCENES/yard.json" "$SCENES/yard.jsonl" --text)");
  EXPECT_EQ(ran.status, 0) << ran.errors;
  EXPECT_THAT(ran.lines, Contains("     wall at 9.7: position (8.7, 1.3, 2), normal (-1, 0, 0), blocks"));
}

TEST_F(Command, RenderFramesTheWholeSceneWhereverItIs) {
  folder.write("distant.json", R"({"bodies": [{"position": [1e7, 0, 1e7],
    "shapes": [{"geometry": {"type": "box", "half_extents": [0.01, 0.01, 0.01]}}]}]})");
  ASSERT_EQ(run("sonde render --size 60,40 distant.json -o a.png").status, 0);
  const Picture seen = picture("a.png");
  ASSERT_EQ(seen.pixels.size(), 60U * 40U);
  EXPECT_TRUE(seen.is_lit(26, 8) && seen.is_lit(26, 30));
  for (int x = 0; x < seen.width; ++x) {
    EXPECT_FALSE(seen.is_lit(x, 0) || seen.is_lit(x, 39)) << x;
  }
}

TEST_F(Command, RenderSeesIntoARoomThroughItsCeiling) {
  folder.write("room.obj",
               "v 0 0 0\nv 0 0 9\nv 9 0 9\nv 9 0 0\nv 0 1 0\nv 0 1 9\nv 9 1 9\nv 9 1 0\n"
               "o ceiling\nf 8 7 6 5\no floor\nf 1 2 3 4\n");
  EXPECT_THAT(run("sonde render room.obj --pick 640,400").lines, ElementsAre(HasSubstr("\"floor\"")));
}

TEST_F(Command, PickAgreesWithThePicture) {
  const std::string render = "sonde render scene.json --size 41,41 --camera 0,0,10 --target 0,0,0 --fov 60 -o a.png";
  EXPECT_THAT(run(render + " --pick 20,20").lines, ElementsAre(HasSubstr(R"("near", "shape": 0, "distance": 9,)")));
  EXPECT_THAT(run(render + " --pick 20,9").lines, ElementsAre(HasSubstr("\"high\"")));
  EXPECT_THAT(run(render + " --pick 20,31").lines, ElementsAre(StartsWith("{\"hit\": false")));
  const Picture seen = picture("a.png");
  EXPECT_TRUE(seen.is_lit(20, 20) && seen.is_lit(20, 9) && !seen.is_lit(20, 31));
}

TEST_F(Command, RenderDrawsQueriesAndHitsWhereTheyAre) {
  folder.write("side.jsonl", R"({"query": "raycast", "origin": [-5, 0, 0], "direction": [1, 0, 0]}
    {"query": "sweep", "geometry": "ball", "position": [5, 0, 0], "direction": [-1, 0, 0]})");
  // 15 pixels to the metre, at the depth of the queries.
  ASSERT_EQ(run("sonde render scene.json --queries side.jsonl -o a.png --size 201,150 --camera 0,0,5 --target 0,0,0 "
                "--fov 90")
                .status,
            0);
  const Picture seen = picture("a.png");
  const auto at = [&](std::size_t x, std::size_t y) { return seen.pixels.at(y * 201 + x); };
  const auto high = testing::Gt(110);
  const auto low = testing::Lt(100);
  EXPECT_THAT(at(30, 75), ElementsAre(high, high, low));   // The ray, in yellow.
  EXPECT_THAT(at(60, 75), ElementsAre(low, high, low));    // Its hit's normal, in green.
  EXPECT_THAT(at(85, 75), ElementsAre(high, low, low));    // Its hit, in red.
  EXPECT_THAT(at(132, 66), ElementsAre(low, high, high));  // The ball where it stopped, in cyan.
}

TEST_F(Command, BenchCountsTheSameHitsHoweverItRuns) {
  folder.write("mixed.jsonl", hits + "\n" + misses + "\n" + replaced(hits, "any", "all") + "\n" +
                                  replaced(hits, "\"any\"", R"("all", "exclude": ["near"])") + R"(
    {"query": "sweep", "geometry": "ball", "position": [0, 9, 0], "direction": [0, -1, 0]}
    {"query": "overlap", "geometry": "ball", "scale": [9, 9, 9]}
    {"query": "closest_point", "position": [9, 9, 9]})");
  for (const std::string& options :
       {std::string(), std::string("--threads 2"), "--simd " + instruction_sets().back()}) {
    const Ran ran = run("sonde bench scene.json two.jsonl mixed.jsonl --json " + options);
    EXPECT_THAT(ran.lines, ElementsAre(testing::MatchesRegex(R"(\{"file": "two", "hits": 1, "ns_per_query": [0-9.]+, )"
                                                             R"("build_ms": [0-9.]+\})"),
                                       StartsWith(R"({"file": "mixed", "hits": 9, )")));
    EXPECT_EQ(ran.status, 0) << ran.errors;
  }
}

TEST_F(Command, BenchAndRenderGoOnPastABadQuery) {
  folder.write("bad.jsonl", "{}\n" + hits);
  const Ran bench = run("sonde bench scene.json bad.jsonl");
  EXPECT_THAT(bench.lines, Contains(testing::MatchesRegex("bad +1 +1 +[0-9.]+")));
  for (const Ran& ran : {bench, run("sonde render scene.json --queries bad.jsonl --size 9,9 -o a.png")}) {
    EXPECT_THAT(ran.errors, AllOf(HasSubstr("bad.jsonl, line 1"), HasSubstr("query")));
    EXPECT_EQ(ran.status, 1);
  }
  EXPECT_EQ(picture("a.png").width, 9);
}

}  // namespace
}  // namespace sonde::test
