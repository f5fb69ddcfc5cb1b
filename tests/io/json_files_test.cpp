// Scene files, query files and answers.
#include "fuzz/readers.hpp"
#include "io/folder.hpp"
#include "io/json.hpp"

namespace sonde::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

Result<io::SceneDescription> parse(std::string_view text) { return io::load_scene({"level.json", text}); }

std::string with_shape(const std::string& shape) { return R"({"bodies": [{"shapes": [)" + shape + "]}]}"; }
std::string with_geometry(const std::string& geometry) { return with_shape(R"({"geometry": )" + geometry + "}"); }

TEST(SceneFile, GivesDefaultsToWhatIsLeftOut) {
  const auto scene = parse(R"({"bodies": [{}, {"shapes": [{"geometry": {"type": "plane"}}]}], "raycasters": [{}]})");
  const io::BodyDescription& second = scene->bodies.at(1);
  EXPECT_EQ(scene->bodies.at(0).body.name, "0");
  EXPECT_EQ(second.body.name, "1");
  EXPECT_EQ(second.body.type, BodyType::static_body);
  EXPECT_EQ(second.body.pose, Pose{});
  EXPECT_EQ(second.body.shapes.at(0).scale, (Vec3{1, 1, 1}));
  EXPECT_TRUE(second.simulated && !second.mass && !scene->world.gravity);
  EXPECT_EQ(scene->raycasters.at(0).direction, (Vec3{0, 0, -1}));
  EXPECT_EQ(scene->raycasters.at(0).max_distance, 100);
}

TEST(SceneFile, ReadsEveryField) {
  const auto scene = parse(R"({"version": 1,
    "world": {"gravity": [0, -1, 0], "fixed_time_step": 0.02, "max_sum_time_step": 0.25, "length_unit": 100},
    "geometries": {"can": {"type": "cylinder", "radius": 2, "half_height": 3}},
    "bodies": [{"name": "floor", "enabled": false},
      {"name": "hero", "type": "character", "position": [10000000.0001, 2, 3], "rotation": [0, 3, 0, 4], "layer": 31,
       "simulated": false, "collision_group": 4, "ignored_groups": [0, 31], "mass": 20, "friction": 0.25,
       "restitution": 0.75, "linear_velocity": [1, 0, 0], "angular_velocity": [0, 1, 0], "movement": [0, 0, 1],
       "shapes": [{"geometry": "can", "position": [4, 5, 6], "rotation": [1e300, 0, 0, 0], "scale": [1, -2, 1],
                   "filter_data": [1, 2, 3, 4294967295]}]}],
    "raycasters": [{"name": "probe", "body": "hero", "position": [0, 1, 0], "direction": [0, -1, 0], "max_distance": 9,
       "enabled": false, "include_static": false, "include_dynamic": false, "exclude_parent_body": false,
       "excluded_bodies": ["floor"]}]})");
  EXPECT_EQ(scene->world.gravity, (Vec3{0, -1, 0}));
  EXPECT_EQ(scene->world.fixed_time_step, 0.02);
  EXPECT_EQ(scene->world.max_sum_time_step, 0.25);
  EXPECT_EQ(scene->world.length_unit, 100);
  EXPECT_FALSE(scene->bodies.at(0).body.enabled);

  const io::BodyDescription& hero = scene->bodies.at(1);
  EXPECT_EQ(hero.body.type, BodyType::character);
  EXPECT_EQ(hero.body.pose, (Pose{{10000000.0001, 2, 3}, {0, 0.6, 0, 0.8}}));
  EXPECT_EQ(hero.body.layer, Layer(31));
  EXPECT_FALSE(hero.simulated);
  EXPECT_EQ(hero.collision_group, 4);
  EXPECT_EQ(hero.ignored_groups, 0x80000001U);
  EXPECT_THAT((std::array{hero.mass, hero.friction, hero.restitution}), ElementsAre(20, 0.25, 0.75));
  EXPECT_THAT((std::array{hero.linear_velocity, hero.angular_velocity, hero.movement}),
              ElementsAre(Vec3{1, 0, 0}, Vec3{0, 1, 0}, Vec3{0, 0, 1}));

  const Shape& shape = hero.body.shapes.at(0);
  EXPECT_EQ(std::get<Cylinder>(shape.geometry).radius, 2);
  EXPECT_EQ(std::get<Cylinder>(shape.geometry).half_height, 3);
  EXPECT_EQ(shape.pose, (Pose{{4, 5, 6}, {1, 0, 0, 0}}));
  EXPECT_EQ(shape.scale, (Vec3{1, -2, 1}));
  EXPECT_EQ(shape.filter_data, (FilterData{1, 2, 3, 0xFFFFFFFF}));

  const io::RaycasterDescription& probe = scene->raycasters.at(0);
  EXPECT_EQ(probe.name, "probe");
  EXPECT_EQ(probe.body, 1U);
  EXPECT_EQ(probe.pose.position, (Vec3{0, 1, 0}));
  EXPECT_EQ(probe.direction, (Vec3{0, -1, 0}));
  EXPECT_EQ(probe.max_distance, 9);
  EXPECT_FALSE(probe.enabled || probe.include_static || probe.include_dynamic || probe.exclude_parent_body);
  EXPECT_THAT(probe.excluded_bodies, ElementsAre(0U));
}

TEST(SceneFile, ReadsAHeightFieldsRowsHolesAndDiagonals) {
  const std::string field = R"({"type": "height_field", "heights": [[0, 0, 0], [0, 4, 0]], "holes": [[1, 0]])";
  for (const auto& [flipped, height] : {std::pair{"false", 2.0}, {"true", 0.0}, {"[[0, 0]]", 0.0}, {"[]", 2.0}}) {
    const Scene scene = scene_of({"a.json", with_geometry(field + R"(, "flipped": )" + flipped + "}")});
    EXPECT_NEAR(scene.raycast(down_at(0.5, 0.5))->position.y, height, 1e-5) << flipped;
    EXPECT_FALSE(scene.raycast(down_at(1.5, 0.5)));
  }
}

TEST(SceneFile, FindsFilesFromItsOwnFolderAndSharesThem) {
  const Folder folder;
  const io::Source mesh = folder.write("mödels/tri.obj", "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n");
  const std::string relative = R"({"geometry": {"type": "triangle_mesh", "file": "../mödels/tri.obj"}})";
  const std::string absolute =
      R"({"geometry": {"type": "triangle_mesh", "double_sided": true, "file": ")" + mesh.path.string() + "\"}}";
  const auto scene =
      io::load_scene(folder.write("levels/a.json", with_shape(relative + "," + relative + "," + absolute)));
  const auto mesh_of = [&](std::size_t i) {
    return std::get<TriangleMesh>(scene->bodies[0].body.shapes.at(i).geometry);
  };
  EXPECT_EQ(&mesh_of(0).data(), &mesh_of(1).data());
  EXPECT_FALSE(mesh_of(0).is_double_sided());
  EXPECT_TRUE(mesh_of(2).is_double_sided());
}

TEST(SceneFile, ReadsTheSameAsWindowsSavesIt) {
  const auto scene = parse(windows_text("{\"bodies\": [\n{\"name\": \"Tür 門\",\n\"layer\": 3.0}]}\n"));
  EXPECT_EQ(scene->bodies.at(0).body.name, "Tür 門");
  EXPECT_EQ(scene->bodies.at(0).body.layer, Layer(3));
}

TEST(SceneFile, ErrorsNameTheFileThePlaceAndTheCause) {
  const std::string geometry = "bodies[0].shapes[0].geometry";
  const std::vector<std::array<std::string, 3>> cases{
      {"", "", "empty"},
      {"{\"bodies\": [\n{", "", "line 2"},
      {std::string("\xFF\xFE{\0}\0", 6), "", "UTF-16"},
      {std::string("{\"bodies\": []}\0{", 16), "", "byte 15"},
      {"{\"bodies\": [{\"name\": \"T\xFCr\"}]}", "", "UTF-8"},
      {std::string(1'000'000, '['), "", "limit of 64"},
      {"[]", "", "an object"},
      {"{}", "", "\"bodies\" is missing"},
      {R"({"bodies": [], "bodys": []})", "", "unknown key \"bodys\""},
      {R"({"version": 2, "novelty": 1})", "version", "only version 1"},
      {R"({"bodies": [], "world": {"fixed_time_step": 0}})", "world.fixed_time_step", "above 0"},
      {R"({"bodies": [{}, {"layer": 1, "layer": 2}]})", "bodies[1]", "\"layer\" appears twice"},
      {R"({"bodies": [{"layer": 32}]})", "bodies[0].layer", "32"},
      {R"({"bodies": [{"layer": 1.5}]})", "bodies[0].layer", "1.5"},
      {R"({"bodies": [{"type": "Dynamic"}]})", "bodies[0].type", "kinematic"},
      {R"({"bodies": [{"position": [1, 2]}]})", "bodies[0].position", "3 numbers"},
      {R"({"bodies": [{"position": [1, "2", 3]}]})", "bodies[0].position[1]", "\"2\""},
      {R"({"bodies": [{"position": [1e999, 2, 3]}]})", "", "1e999"},
      {R"({"bodies": [{"rotation": [0, 0, 0, 0]}]})", "bodies[0].rotation", "zero"},
      {R"({"bodies": [{"movement": [0, 0, 0]}]})", "bodies[0].movement", "character"},
      {R"({"bodies": [{"name": "a"}, {"name": "a"}]})", "bodies[1]", "bodies[0]"},
      {R"({"bodies": [], "raycasters": [{"body": "x"}]})", "raycasters[0].body", "\"x\""},
      {R"({"bodies": [], "geometries": {"g": {"type": "sphere", "radius": -3}}})", "geometries.g", "-3"},
      {with_shape("{}"), "bodies[0].shapes[0]", "\"geometry\" is missing"},
      {with_shape(R"({"geometry": {"type": "sphere", "radius": 1}, "scale": [1, 0, 1]})"), "bodies[0]", "scale"},
      {with_geometry("\"rock\""), geometry, "\"rock\""},
      {with_geometry(R"({"type": "sphere", "radius": 1, "half_height": 1})"), geometry, "\"half_height\""},
      {with_geometry(R"({"type": "convex_hull"})"), geometry, R"("points" or "file")"},
      {with_geometry(R"({"type": "convex_hull", "points": [[1e39, 0, 0]]})"), geometry + ".points[0][0]", "1e+39"},
      {with_geometry(R"({"type": "triangle_mesh", "file": "gone.obj"})"), geometry, "gone.obj: No such file"},
      {with_geometry(R"({"type": "triangle_mesh", "vertices": [[0, 0, 0]], "triangles": [[0, 0, 77]]})"), geometry,
       "77"},
      {with_geometry(R"({"type": "height_field", "heights": [[0, 0], [0]]})"), geometry + ".heights[1]", "2 numbers"},
      {with_geometry(R"({"type": "height_field", "file": "."})"), geometry, "folder"}};
  for (const auto& [text, place, cause] : cases) {
    EXPECT_THAT(parse(text).error().message, AllOf(StartsWith("level.json: " + place), HasSubstr(cause)))
        << text.substr(0, 200);
  }
}

TEST(SceneFile, RefusesAFilePastTheLimitWithoutReadingIt) {
  const Folder folder;
  const io::Source source = folder.write("huge.json", "{");
  std::filesystem::resize_file(source.path, limits::max_file_bytes + 1);
  EXPECT_EQ(io::load_scene(source).error().code, ErrorCode::limit_exceeded);
}

TEST(SceneFile, AddsNoBodyIfOneIsBad) {
  Scene scene;
  scene.set_error_handler({});
  const auto ids = io::add_bodies(scene, *parse(R"({"bodies": [{}, {"position": [1e13, 0, 0]}]})"));
  EXPECT_THAT(ids.error().message, StartsWith("level.json: bodies[1]: "));
  EXPECT_EQ(scene.body_count(), 0U);
}

// Along X: a ball at 2, a character at 6, a box at 10, and a triangle at 14 that faces away.
class QueryFile : public testing::Test {
 protected:
  std::string answer(const std::string& line) {
    const Result<io::Query> query = format.read(line);
    const Result<io::Answer> found = query ? io::ask(scene, *query) : query.error();
    return found ? format.write(*query, *found) : io::QueryFormat::write(found.error());
  }

  // The first letters of the bodies that a ray along X hits.
  std::string hit_by_ray(const std::string& options) {
    const io::detail::Document document(answer(ray + options + "}"));
    std::string letters;
    for (const io::detail::Field& hit : document.root().at("hits").items()) {
      letters += hit.at("body").text().front();
    }
    return letters;
  }

  const std::string ray = R"({"query": "raycast", "origin": [0, 0, 0], "direction": [2, 0, 0], )";
  Scene scene = scene_of({"row.json", R"({"bodies": [
    {"name": "a \"ball\"\n\\é", "position": [2, 0, 0], "shapes": [{"geometry": {"type": "sphere", "radius": 1}}]},
    {"name": "b", "type": "character", "position": [6, 0, 0], "layer": 2,
     "shapes": [{"geometry": {"type": "capsule", "radius": 1, "half_height": 1}}]},
    {"name": "c", "position": [10, 0, 0],
     "shapes": [{"geometry": {"type": "box", "half_extents": [1, 1, 1]}, "filter_data": [0, 4, 0, 0]}]},
    {"name": "d", "position": [14, 0, 0], "shapes": [{"geometry":
     {"type": "triangle_mesh", "vertices": [[0, -1, -1], [0, 3, -1], [0, -1, 3]], "triangles": [[0, 1, 2]]}}]}]})"});
  io::QueryFormat format{scene, {{"unit", Sphere{1}}}};
};

TEST_F(QueryFile, WritesEachFormOfAnswer) {
  EXPECT_EQ(answer(ray + R"("mode": "any"})"), R"({"hit": true})");
  EXPECT_EQ(answer(ray + R"("mode": "any", "max_distance": 0.5})"), R"({"hit": false})");
  EXPECT_EQ(answer(ray + R"("max_distance": 0.5})"), R"({"hit": false, "hits": []})");
  EXPECT_EQ(answer(R"({"query": "overlap", "geometry": "unit", "position": [4, 0, 0], "scale": [2, 2, 2]})"),
            R"({"hit": true, "hits": [{"body": "a \"ball\"\n\\é", "shape": 0}, {"body": "b", "shape": null}]})");
  EXPECT_EQ(answer(R"({"query": "raycast", "origin": [16, 0, 0], "direction": [-1, 0, 0]})"),
            R"({"hit": true, "hits": [{"body": "d", "shape": 0, "distance": 2, "position": [14, 0, 0], )"
            R"("normal": [1, 0, 0], "surface_normal": [1, 0, 0], "triangle": 0, "barycentric": [0.5, 0.25, 0.25], )"
            R"("initial_overlap": false, "blocking": true, "back_face": false}]})");
  EXPECT_THAT(answer(ray + R"("explain": "c"})"), AllOf(HasSubstr("\"explanation\": "), HasSubstr("\"behind\"}")));
}

TEST_F(QueryFile, AsksSweepsAndClosestPoints) {
  const auto distance = [&](const std::string& line) {
    return io::ask(scene, *format.read(line))->hits.at(0).distance;
  };
  const std::string sweep = R"({"query": "sweep", "geometry": "unit", "direction": [1, 0, 0], "position": )";
  EXPECT_NEAR(distance(sweep + "[-3, 0, 0]}"), 3, 1e-5);
  EXPECT_NEAR(distance(sweep + "[0.5, 0, 0]}"), -0.5, 1e-5);
  EXPECT_EQ(distance(sweep + R"([0.5, 0, 0], "mtd": false})"), 0);
  EXPECT_NEAR(distance(sweep + R"([0.5, 0, 0], "ignore_initial_overlap": true})"), 3.5, 1e-5);
  EXPECT_NEAR(distance(R"({"query": "closest_point", "position": [10, 3, 0]})"), 2, 1e-5);
}

TEST_F(QueryFile, AppliesEachOption) {
  const std::string all = R"("mode": "all", )";
  EXPECT_EQ(hit_by_ray(R"("mode": "all")"), "abc");
  EXPECT_EQ(hit_by_ray(all + R"("include_static": false)"), "b");
  EXPECT_EQ(hit_by_ray(all + R"("include_dynamic": false)"), "ac");
  EXPECT_EQ(hit_by_ray(all + R"("layers": [2, 5])"), "b");
  EXPECT_EQ(hit_by_ray(all + R"("layers": [])"), "");
  EXPECT_EQ(hit_by_ray(all + R"("exclude": ["c", "b"])"), "a");
  EXPECT_EQ(hit_by_ray(all + R"("filter_data": [0, 6, 0, 0])"), "c");
  EXPECT_EQ(hit_by_ray(all + R"("both_sides": true)"), "abcd");
  EXPECT_EQ(hit_by_ray(all + R"("all_crossings": true)"), "aabbcc");
  EXPECT_EQ(hit_by_ray(all + R"("verdicts": {"b": "block"})"), "ab");
  EXPECT_EQ(hit_by_ray(all + R"("verdicts": {"b": "ignore"})"), "ac");
  EXPECT_EQ(hit_by_ray(R"("verdicts": {"a \"ball\"\n\\é": "touch"})"), "b");
}

TEST_F(QueryFile, KeepsAFilterOnlyForALineWithOptions) {
  EXPECT_FALSE(format.read(ray + R"("mode": "all"})")->options);
  EXPECT_TRUE(format.read(ray + R"("both_sides": true})")->filter().both_sides);
}

TEST_F(QueryFile, ABlankLineIsNeitherAQueryNorAnError) {
  for (const char* line : {"", " \t\r", "\xEF\xBB\xBF\r"}) {
    const Result<io::Query> query = format.read(line);
    EXPECT_FALSE(query || query.error());
  }
}

TEST_F(QueryFile, BadLinesNameTheCause) {
  const std::vector<std::array<std::string, 2>> cases{
      {"{\"query\": ", "\"column 11: "},
      {"\xFF\xC0", "column 1"},
      {R"({"query": "ray"})", "closest_point"},
      {R"({"query": "raycast", "origin": [0, 0, 0]})", "direction"},
      {R"({"query": "raycast", "origin": [0, 0, 0], "direction": [0, 0, 0]})", "direction"},
      {ray + R"("exlude": ["b"]})", "exlude"},
      {ray + R"("exclude": ["nobody"]})", "exclude[0]"},
      {ray + R"("exclude": "b"})", "a list"},
      {ray + R"("verdicts": {"nobody": "touch"}})", "nobody"},
      {ray + R"("verdicts": {"b": "stop"}})", "verdicts.b"},
      {ray + R"("explain": "nobody"})", "nobody"},
      {ray + R"("layers": [32]})", "32"},
      {ray + R"("max_distance": -1})", "-1"},
      {R"({"query": "overlap", "geometry": "unit", "mode": "closest"})", "any, all"},
      {R"({"query": "overlap", "geometry": "unit", "max_distance": 1})", "max_distance"},
      {R"({"query": "overlap", "geometry": {"type": "plane"}})", "plane"},
      {R"({"query": "closest_point", "position": [0, 0, 0], "mode": "all"})", "mode"}};
  for (const auto& [line, cause] : cases) {
    const std::string written = answer(line);
    EXPECT_THAT(written, AllOf(StartsWith("{\"error\": "), HasSubstr(cause))) << line;
    EXPECT_NO_THROW(io::detail::Document{written});
  }
}

TEST(Answers, NumbersReadBackExactly) {
  for (const double distance : {0.1, 1.0 / 3, 10000000.000100002, 5e-324, 1.7976931348623157e308, -2.5e-7, 1e21}) {
    const io::detail::Document document(io::to_json({.distance = distance}, "body"));
    EXPECT_EQ(document.root().at("distance").number(), distance);
  }
}

// The target aborts if an answer is not one line of JSON, or an error has no message.
TEST(Fuzzing, TheCorpusAndItsTruncationsPass) {
  std::size_t files = 0;
  for (const auto& entry : std::filesystem::directory_iterator(SONDE_FUZZ_CORPUS)) {
    const std::string input = contents_of(entry.path());
    for (std::size_t cut = 0; cut < input.size(); cut += 37) {
      LLVMFuzzerTestOneInput(reinterpret_cast<const std::uint8_t*>(input.data()), input.size() - cut);
    }
    ++files;
  }
  EXPECT_GT(files, 0U);
}

}  // namespace
}  // namespace sonde::test
