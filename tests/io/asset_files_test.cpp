// Mesh files and height images, as people have them.
#include <stb_image_write.h>

#include <algorithm>
#include <bit>

#include "io/folder.hpp"

namespace sonde::test {
namespace {

using testing::AllOf;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::StartsWith;

template <class T>
std::string little(std::initializer_list<T> values) {
  static_assert(std::endian::native == std::endian::little);
  return {reinterpret_cast<const char*>(values.begin()), values.size() * sizeof(T)};
}

template <class T>
std::string big(std::initializer_list<T> values) {
  std::string bytes;
  for (const T value : values) {
    const std::string one = little({value});
    bytes.append(one.rbegin(), one.rend());
  }
  return bytes;
}

// Each format holds the same square: from 0 to 2 in X and Z, at height 1, facing up.

const std::string obj = "v 0 1 0\nv 0 1 2\nv 2 1 2\nv 2 1 0\nf 1 2 3\nf 1 3 4\n";

const std::string text_stl =
    "solid square\nfacet normal 0 1 0\n outer loop\n  vertex 0 1 0\n  vertex 0 1 2\n  vertex 2 1 2\n "
    "endloop\nendfacet\n"
    "facet normal 0 1 0\n outer loop\n  vertex 0 1 0\n  vertex 2 1 2\n  vertex 2 1 0\n endloop\nendfacet\nendsolid\n";

std::string binary_stl(std::uint32_t claimed = 2) {
  return "solid" + std::string(75, ' ') + little({claimed}) + little<float>({0, 1, 0, 0, 1, 0, 0, 1, 2, 2, 1, 2}) +
         "  " + little<float>({0, 1, 0, 0, 1, 0, 2, 1, 2, 2, 1, 0}) + "  ";
}

std::string ply_header(const std::string& format) {
  return "ply\nformat " + format +
         " 1.0\ncomment a square\nelement vertex 4\nproperty float x\nproperty float y\nproperty float z\n"
         "element face 1\nproperty list uchar int vertex_indices\nend_header\n";
}

const std::string text_ply = ply_header("ascii") + "0 1 0\n0 1 2\n2 1 2\n2 1 0\n4 0 1 2 3\n";

// The first byte of its data is `first`: the lowest bits of an x that is 0 but for them.
std::string binary_ply(char first = 0) {
  return ply_header("binary_little_endian") + first + little<float>({0, 1, 0, 0, 1, 2, 2, 1, 2, 2, 1, 0}).substr(1) +
         '\4' + little({0, 1, 2, 3});
}

const std::string gltf_buffer = little<float>({0, 1, 0, 0, 1, 2, 2, 1, 2, 2, 1, 0}) + little({0, 1, 2, 0, 2, 3});

std::string gltf(const std::string& nodes = R"({"mesh": 0})", const std::string& uri = R"("uri": "dätä%20A.bin", )") {
  return R"({"asset": {"version": "2.0"}, "scene": 0, "scenes": [{"nodes": [0]}], "nodes": [)" + nodes + R"(],
    "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1, "material": 0}]}],
    "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
    "textures": [{"source": 0}], "images": [{"uri": "missing.png"}],
    "accessors": [{"bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3"},
                  {"bufferView": 1, "componentType": 5125, "count": 6, "type": "SCALAR"}],
    "bufferViews": [{"buffer": 0, "byteLength": 48}, {"buffer": 0, "byteOffset": 48, "byteLength": 24}],
    "buffers": [{)" +
         uri + R"("byteLength": 72}]})";
}

std::string glb(const std::string& nodes = R"({"mesh": 0})") {
  std::string json = gltf(nodes, "");
  json.resize((json.size() + 3) / 4 * 4, ' ');
  const auto size = static_cast<int>(json.size());
  return "glTF" + little({2, 28 + size + 72, size}) + "JSON" + json + little({72}) + std::string("BIN\0", 4) +
         gltf_buffer;
}

class MeshFile : public testing::Test {
 protected:
  MeshFile() { folder.write("dätä A.bin", gltf_buffer); }

  void expect_square(const std::string& name, const std::string& bytes) {
    SCOPED_TRACE(name);
    const io::Source source = folder.write(name, bytes);
    const Result<TriangleMesh> mesh = io::load_triangle_mesh(source);
    ASSERT_TRUE(mesh) << mesh.error().message;
    EXPECT_EQ(mesh->triangles().size(), 2U);
    EXPECT_EQ(io::load_convex_hull(source)->vertices().size(), 4U);
    const Scene scene = scene_of(source);
    for (const Vec3 at : {Vec3{0.1, 1, 1}, Vec3{1.9, 1, 1}, Vec3{1, 1, 0.1}, Vec3{1, 1, 1.9}}) {
      expect_near(scene.raycast(down_at(at.x, at.z))->position, at);
      expect_near(raycast({*mesh}, down_at(at.x, at.z))->position, at);
    }
  }

  void expect_refused(const std::string& name, const std::string& bytes, const std::string& cause) {
    const io::Source source = folder.write(name, bytes);
    const auto names_both = AllOf(StartsWith(source.path.string() + ": "), HasSubstr(cause));
    EXPECT_THAT(io::load_triangle_mesh(source).error().message, names_both) << bytes.size() << " bytes";
    EXPECT_THAT(io::load_scene(source).error().message, names_both) << bytes.size() << " bytes";
  }

  static std::vector<std::string> names_in(const io::Source& source) {
    std::vector<std::string> names;
    const auto scene = io::load_scene(source);
    for (const io::BodyDescription& item : scene->bodies) {
      names.push_back(item.body.name);
    }
    return names;
  }

  Folder folder;
};

TEST_F(MeshFile, EachFormatGivesTheSameSurface) {
  expect_square("a.obj", obj);
  expect_square("text.stl", text_stl);
  expect_square("binary.stl", binary_stl());
  expect_square("text.ply", text_ply);
  expect_square("little.ply", binary_ply());
  expect_square("big.ply", ply_header("binary_big_endian") + big<float>({0, 1, 0, 0, 1, 2, 2, 1, 2, 2, 1, 0}) + '\4' +
                               big({0, 1, 2, 3}));
  expect_square("a.gltf", gltf());
  expect_square("a.glb", glb());
}

TEST_F(MeshFile, TheWayItWasSavedChangesNothing) {
  for (const auto& [extension, text] :
       {std::pair{"OBJ", obj}, {"Stl", text_stl}, {"PLY", text_ply}, {"glTF", gltf()}}) {
    expect_square(std::string("Windows.") + extension, windows_text(text));
    expect_square(std::string("indented.") + extension, replaced(text, "\n", " \n\t "));
    expect_square(std::string("unended.") + extension, text.substr(0, text.find_last_not_of('\n') + 1));
  }
  expect_square("quad.obj", replaced(obj, "f 1 2 3\nf 1 3 4", "vt 0 0\nvn 0 1 0\nf -4/1/1 -3/1/1 -2/1/1 -1/1/1"));
  expect_square("material.obj", "mtllib missing.mtl\n" + replaced(obj, "f 1 3 4", "usemtl other\nf 1 3 4"));
  expect_square("strays.obj", obj + "v 9 9 9\nv 8 8 9\nl 5 6\np 5\no wire\nl 1 5 6\n");
  expect_square("typed.obj",
                "# From C:\\models\\\nv .0 1 -.0 # a corner\nv 0 1 2 1 0 0 1\nv 2. +1 2e0\nv 2 1 \\\n0\n"
                "g\nf 1 2 3 # half\nf 1 3 \\\n 4\n");
  expect_square("padded.stl", binary_stl() + std::string(2, '\0'));
  expect_square("line feed.ply", binary_ply('\n'));
  expect_square("return.ply", binary_ply('\r'));
  expect_square("crlf.ply", replaced(binary_ply(), "\n", "\r\n"));
}

TEST_F(MeshFile, IsReadFromMemoryToo) {
  const std::string bytes = glb();
  EXPECT_EQ(io::load_mesh_arrays({":/nowhere/a.glb", bytes})->triangles.size(), 2U);
}

TEST_F(MeshFile, TrianglesKeepTheirNumbersAndOrderOfCorners) {
  const std::string text = replaced(obj, "f 1 3 4", "usemtl b\nf 1 1 2\ng second\nusemtl a\nf 4 1 3");
  const Result<Hit> hit = raycast({*io::load_triangle_mesh({"a.obj", text})}, down_at(1.5, 0.25));
  EXPECT_EQ(hit->triangle, 2U);
  expect_near({hit->barycentric[0], hit->barycentric[1], hit->barycentric[2]}, {0.625, 0.25, 0.125});
}

TEST_F(MeshFile, ACloudOfPointsGivesAHull) {
  EXPECT_EQ(
      io::load_convex_hull({"a.obj", "o cloud\nv 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nv .1 .1 .1\n"})->vertices().size(),
      4U);
  const std::string cloud = replaced(replaced(text_ply, "face 1", "face 0"), "4 0 1 2 3\n", "");
  EXPECT_EQ(io::load_convex_hull({"a.ply", cloud})->vertices().size(), 4U);
}

TEST_F(MeshFile, NodesBecomeBodiesWhereTheirAuthorPutThem) {
  // The root moves by 10 in X and stretches X by 2, so its turned child is sheared.
  const io::Source source = folder.write("nodes.glb", glb(R"(
    {"name": "root", "translation": [10, 0, 0], "scale": [2, 1, 1], "children": [1, 2, 4, 5]},
    {"name": "plain", "mesh": 0},
    {"translation": [0, 0, 10], "children": [3]},
    {"name": "mirrored", "mesh": 0, "scale": [-1, 3, 1]},
    {"name": "sheared", "mesh": 0, "translation": [0, 0, 20], "rotation": [0, 0, 0.3826834, 0.9238795], "scale": [1, 1, -1]},
    {"name": "hidden", "mesh": 0, "scale": [0, 0, 0]})"));
  EXPECT_THAT(names_in(source), ElementsAre("plain", "mirrored", "sheared"));

  const Scene scene = scene_of(source);
  const Shape flattened{*io::load_triangle_mesh(source)};
  const double root_2 = std::sqrt(2.0);
  for (const Vec3 at : {Vec3{13.5, 1, 1}, Vec3{6.5, 3, 11}, Vec3{10, root_2, 19}, Vec3{11, root_2 + 0.5, 18.5}}) {
    expect_near(scene.raycast(down_at(at.x, at.z))->position, at);
    expect_near(raycast(flattened, down_at(at.x, at.z))->position, at);
  }
  const auto data_of = [&](std::size_t i) {
    return &std::get<TriangleMesh>(scene.shape(scene.bodies().at(i), 0)->geometry).data();
  };
  EXPECT_EQ(data_of(0), data_of(1));
}

TEST_F(MeshFile, EveryBodyGetsANameOfItsOwn) {
  EXPECT_THAT(names_in({"level.obj", obj}), ElementsAre("level"));
  EXPECT_THAT(names_in({"level.ply", text_ply}), ElementsAre("level"));
  EXPECT_THAT(names_in({"level.stl", binary_stl()}), ElementsAre("level"));
  EXPECT_THAT(names_in({"a.obj", "o Tür\n" + replaced(obj, "f 1 3 4", "o 門\nf 1 3 4")}), ElementsAre("Tür", "門"));
  EXPECT_THAT(names_in({"a.obj", obj + "o big wall \nf 1 2 3\no door\nf 1 2 3\no big wall\nf 1 2 3\n"}),
              ElementsAre("a", "big wall", "door", "big wall#2"));
  EXPECT_THAT(names_in({"a.glb", glb(R"({"name": "w", "mesh": 0, "children": [1]}, {"name": "w", "mesh": 0})")}),
              ElementsAre("w", "w#2"));
}

TEST_F(MeshFile, EveryTruncationIsRefused) {
  for (const auto& [name, bytes] : {std::pair{"a.glb", glb()},
                                    {"a.gltf", gltf()},
                                    {"binary.stl", binary_stl()},
                                    {"text.stl", text_stl.substr(0, text_stl.size() - 1)},
                                    {"binary.ply", binary_ply()},
                                    {"text.ply", text_ply.substr(0, text_ply.size() - 1)}}) {
    for (std::size_t size = 0; size < bytes.size(); ++size) {
      EXPECT_THAT(io::load_mesh_arrays({name, bytes.substr(0, size)}).error().message, StartsWith(name)) << size;
    }
  }
  expect_refused("a.obj", obj.substr(0, obj.size() - 3), "truncated");
  folder.write("dätä A.bin", gltf_buffer.substr(0, 60));
  expect_refused("a.gltf", gltf(), "A.bin");
}

TEST_F(MeshFile, BadOnesAreNamedWithTheCause) {
  expect_refused("empty.obj", "", "empty");
  expect_refused("comment.obj", "# Exported with nothing selected\n", "no triangles");
  expect_refused("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n", "no triangles");
  expect_refused("none.stl", binary_stl(0).substr(0, 84), "no triangles");
  expect_refused("word.obj", replaced(obj, "v 0 1 2", "v 0 nan 2"), "line 2: expected a number, found \"nan\"");
  expect_refused("index.obj", obj + "f 1 2 9\n", "index");
  expect_refused("index.ply", replaced(text_ply, "4 0 1 2 3", "4 0 1 2 99"), "99");
  expect_refused("lost.gltf", replaced(gltf(), "dätä", "lost"), "lost");
  expect_refused("packed.gltf",
                 replaced(gltf(), "\"scene\"", R"("extensionsUsed": ["KHR_mesh_quantization"], "scene")"),
                 "KHR_mesh_quantization");
  expect_refused("a.fbx", "Kaydara", ".gltf, .glb, .obj");
}

TEST_F(MeshFile, AGltfIndexOutOfRangeLosesNoTriangleUnseen) {
  const auto in_mode = [](const std::string& mode) {
    return replaced(gltf(), "\"indices\"", "\"mode\": " + mode + ", \"indices\"");
  };
  for (const char* mode : {"4", "5", "6"}) {
    folder.write("dätä A.bin", gltf_buffer);
    EXPECT_TRUE(io::load_triangle_mesh(folder.write("a.gltf", in_mode(mode)))) << mode;
    folder.write("dätä A.bin", replaced(gltf_buffer, little({2, 3}), little({2, 4})));
    expect_refused("a.gltf", in_mode(mode), "an index beyond its 4 vertices");
  }
  expect_refused("a.glb", replaced(glb(), little({2, 3}), little({2, 4})), "an index beyond its 4 vertices");
  EXPECT_TRUE(io::load_triangle_mesh(folder.write("plain.gltf", replaced(gltf(), "\"indices\": 1, ", ""))));
}

TEST_F(MeshFile, AbsurdSizesAndNestingAreRefused) {
  expect_refused("huge.stl", binary_stl(4'000'000'000), "4000000000");
  expect_refused("huge.ply", replaced(text_ply, "vertex 4", "vertex 2000000000"), "2000000000");
  expect_refused("huge.ply", replaced(binary_ply(), "face 1", "face 2000000000"), "2000000000");
  expect_refused("list.ply", replaced(replaced(binary_ply(), "uchar int", "uint int"), "\4", "\xFF\xFF\xFF\x7F"),
                 "truncated");
  expect_refused("huge.gltf", replaced(gltf(), "\"count\": 4", "\"count\": 2000000000"), "accessors[0].count");
  expect_refused("buffer.gltf", replaced(gltf(), "\"byteLength\": 72", "\"byteLength\": 4000000000"), "A.bin");
  expect_refused("deep.gltf", std::string(1'000'000, '['), "limit of 64");
  expect_refused("cycle.gltf", gltf(R"({"children": [1]}, {"children": [0]})"), "cycle");
  expect_refused("doubling.gltf", gltf(R"({"children": [1, 1]}, {"mesh": 0})"), "two parents");

  const auto chain = [](int depth) {
    std::string nodes;
    for (int i = 1; i < depth; ++i) {
      nodes += "{\"children\": [" + std::to_string(i) + "]},";
    }
    return gltf(nodes + R"({"mesh": 0})");
  };
  expect_square("deepest.gltf", chain(limits::max_node_depth));
  expect_refused("chain.gltf", chain(limits::max_node_depth + 1), "limit of");
}

std::string png_chunk(const std::string& type, const std::string& data) {
  std::uint32_t crc = ~0U;
  for (const char byte : type + data) {
    crc ^= static_cast<unsigned char>(byte);
    for (int bit = 0; bit < 8; ++bit) {
      crc = (crc >> 1U) ^ ((crc & 1U) * 0xEDB88320U);
    }
  }
  return big({static_cast<std::uint32_t>(data.size())}) + type + data + big({~crc});
}

// stb writes no PNG of 16 bits, so this does, without compression. Every channel but alpha holds the level.
std::string png(const std::vector<std::vector<std::uint16_t>>& rows, int bits, int channels, int claimed_side = 0) {
  std::string raw;
  for (const auto& row : rows) {
    raw += '\0';
    for (const std::uint16_t level : row) {
      for (int channel = 1; channel <= channels; ++channel) {
        const bool is_alpha = channel == channels && channels % 2 == 0;
        raw += big<std::uint16_t>({is_alpha ? std::uint16_t{0x8000} : level}).substr(0, bits == 16 ? 2 : 1);
      }
    }
  }
  std::uint32_t sum = 1;
  std::uint32_t sums = 0;
  for (const char byte : raw) {
    sum = (sum + static_cast<unsigned char>(byte)) % 65521;
    sums = (sums + sum) % 65521;
  }
  const auto size = static_cast<std::uint16_t>(raw.size());
  const std::string sides = claimed_side > 0 ? big({claimed_side, claimed_side})
                                             : big({static_cast<int>(rows[0].size()), static_cast<int>(rows.size())});
  const char colour_type = std::array<char, 4>{0, 4, 2, 6}.at(static_cast<std::size_t>(channels - 1));
  return "\x89PNG\r\n\x1A\n" +
         png_chunk("IHDR", sides + little<char>({static_cast<char>(bits), colour_type, 0, 0, 0})) +
         png_chunk("IDAT",
                   "\x78\1\1" + little({size, static_cast<std::uint16_t>(~size)}) + raw + big({sums << 16U | sum})) +
         png_chunk("IEND", "");
}

const std::vector<std::vector<std::uint16_t>> fifths{{0, 0x3333, 0x6666}, {0x9999, 0xCCCC, 0xFFFF}};

TEST(HeightImage, DepthAndColourChangeNothing) {
  for (const int bits : {8, 16}) {
    for (const int channels : {1, 2, 3, 4}) {
      const Result<HeightGrid> grid = io::load_height_grid({"a.png", png(fifths, bits, channels)});
      EXPECT_EQ(grid->columns, 3U);
      EXPECT_THAT(grid->heights, ElementsAre(0.0F, 0.2F, 0.4F, 0.6F, 0.8F, 1.0F)) << bits << " bits, " << channels;
    }
  }
}

TEST(HeightImage, KeepsAllSixteenBits) {
  for (const int channels : {1, 3}) {
    EXPECT_THAT(io::load_height_grid({"a.png", png({{0, 1}, {256, 65534}}, 16, channels)})->heights,
                ElementsAre(0.0F, 1 / 65535.0F, 256 / 65535.0F, 65534 / 65535.0F));
  }
}

TEST(HeightImage, ItsTopRowIsAtTheLeastZ) {
  const Folder folder;
  folder.write("MAP.PNG", png(fifths, 16, 1));
  const Scene scene = scene_of(folder.write(
      "a.json", R"({"bodies": [{"shapes": [{"geometry": {"type": "height_field", "file": "MAP.PNG"}}]}]})"));
  expect_near(scene.raycast(down_at(1.5, 0.25))->position, {1.5, 0.45, 0.25});
}

TEST(HeightImage, ATruncatedOneIsRefusedInEachFormat) {
  const std::vector<std::uint8_t> grey(std::size_t{64} * 64, 102);
  const auto append = [](void* to, void* data, int size) {
    static_cast<std::string*>(to)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
  };
  std::array<std::string, 4> files;
  stbi_write_png_to_func(append, files.data(), 64, 64, 1, grey.data(), 0);
  stbi_write_bmp_to_func(append, &files[1], 64, 64, 1, grey.data());
  stbi_write_tga_to_func(append, &files[2], 64, 64, 1, grey.data());
  stbi_write_jpg_to_func(append, &files[3], 64, 64, 1, grey.data(), 100);
  for (const std::string& file : files) {
    EXPECT_THAT(io::load_height_grid({"whole", file})->heights, testing::Each(0.4F));
    for (const std::size_t size : {std::size_t{0}, std::size_t{20}, file.size() / 2, file.size() - 20}) {
      EXPECT_THAT(io::load_height_grid({"cut", file.substr(0, size)}).error().message, StartsWith("cut: ")) << size;
    }
  }
}

TEST(HeightImage, ASizeThatCannotBeIsRefusedFromTheHeader) {
  const auto error = [](const std::string& bytes) { return io::load_height_grid({"a.png", bytes}).error().message; };
  EXPECT_THAT(error(png(fifths, 8, 1, 20'000)), HasSubstr("20000 by 20000"));
  EXPECT_THAT(error(png(fifths, 8, 1, 16'000)), HasSubstr("truncated"));
  EXPECT_THAT(error(png(fifths, 8, 1, 2'000'000'000)), HasSubstr("too large"));
  EXPECT_THAT(error(png({{1, 2}}, 8, 1)), HasSubstr("2 by 1"));
}

}  // namespace
}  // namespace sonde::test
