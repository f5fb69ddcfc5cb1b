// What is checked of each mesh format before Assimp sees it.
#include <algorithm>
#include <charconv>
#include <map>

#include "io/json.hpp"
#include "io/mesh_file.hpp"

namespace sonde::io::detail {
namespace {

using Folder = std::filesystem::path;

constexpr std::string_view blanks = " \t\r\n";

[[noreturn]] void truncated(const std::string& how) { throw Failure("the file is truncated: " + how); }

// Each of these removes what it returns from the front of `text`.

std::string_view take(std::string_view& text, std::size_t count) {
  const std::string_view front = text.substr(0, count);
  text.remove_prefix(front.size());
  return front;
}

std::string_view take_word(std::string_view& text) {
  take(text, text.find_first_not_of(blanks));
  return take(text, text.find_first_of(blanks));
}

std::string_view take_line(std::string_view& text) {
  const std::string_view line = take(text, text.find_first_of("\r\n"));
  take(text, text.starts_with("\r\n") ? 2 : 1);
  return line;
}

std::uint64_t binary_number(std::string_view bytes, bool big_endian = false) {
  std::uint64_t number = 0;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    number = number << 8U | static_cast<unsigned char>(bytes[big_endian ? i : bytes.size() - 1 - i]);
  }
  return number;
}

std::uint64_t text_count(std::string_view word) {
  std::uint64_t count = 0;
  if (std::from_chars(word.data(), word.data() + word.size(), count).ec != std::errc()) {
    throw Failure("expected a count, found " + cited(word));
  }
  return count;
}

// Assimp misreads a line that is indented or follows a byte-order mark, and miscounts blank ones.
std::string plain_lines(std::string_view text) {
  text = without_mark(text);
  std::string lines;
  lines.reserve(text.size() + 1);
  while (take(text, text.find_first_not_of(blanks)), !text.empty()) {
    lines.append(take_line(text)).push_back('\n');
  }
  if (lines.empty()) {
    throw Failure("the file is empty");
  }
  return lines;
}

// The words of an OBJ statement, less its comment. A backslash continues it on the next line of `text`.
void take_arguments(std::string_view line, std::string_view& text, std::vector<std::string_view>& words) {
  words.clear();
  for (std::string_view word = take_word(line); !word.empty() && word[0] != '#'; word = take_word(line)) {
    if (word == "\\") {
      line = take_line(text);
    } else {
      words.push_back(word);
    }
  }
}

// Assimp gets positions, faces and names only, in their plainest form. It would silently skip a vertex that has a
// colour or is written as ".5", and give the faces of a reopened object to another.
CheckedMesh checked_obj(std::string_view bytes, const Folder& /*folder*/) {
  std::string_view text = without_mark(bytes);
  std::string plain = "# Assimp refuses a very short file.\n";
  std::string name;  // Held back until a face needs it, since a named cloud of points would be dropped.
  std::vector<std::string_view> words;
  for (std::size_t number = 1; !text.empty(); ++number) {
    std::string_view line = take_line(text);
    const std::string_view statement = take_word(line);
    take_arguments(line, text, words);
    if (statement == "o" || statement == "g") {
      line.remove_suffix(line.size() - (line.find_last_not_of(blanks) + 1));
      name = words.empty() ? "g defaultobject\n" : "g " + std::string(line) + "\n";
    } else if (statement == "v" && words.size() >= 3) {
      plain += 'v';
      for (const std::string_view word : std::span(words).first(3)) {
        if (word.find_first_of("+-.0123456789") != 0) {
          throw Failure("line " + std::to_string(number) + ": expected a number, found " + cited(word));
        }
        plain.append(word.starts_with('.') ? " 0" : " ").append(word);
      }
      plain += '\n';
    } else if (statement == "f" && words.size() >= 3) {
      plain += std::exchange(name, {}) + 'f';
      for (const std::string_view word : words) {
        plain.append(" ").append(word.substr(0, word.find('/')));
      }
      plain += '\n';
    } else if (statement == "v" || (statement == "f" && text.empty())) {
      // The format has no counts and no end mark, so this is the only sign of a truncation.
      throw Failure("line " + std::to_string(number) + " is truncated: it needs three numbers");
    }
  }
  return {std::move(plain)};
}

CheckedMesh checked_stl(std::string_view bytes, const Folder& /*folder*/) {
  constexpr std::size_t header = 84;
  const std::uint64_t count = bytes.size() < header ? 0 : binary_number(bytes.substr(80, 4));
  const std::uint64_t binary_size = header + 50 * count;
  // Binary headers often start with "solid" too, but text holds no zero bytes and never spells so small a count.
  if (bytes.size() >= binary_size) {
    if (count == 0) {
      no_triangles();
    }
    return {std::string(bytes.substr(0, binary_size))};
  }
  if (bytes.find('\0') != std::string::npos) {
    truncated("its header claims " + std::to_string(count) + " triangles, in " + std::to_string(binary_size) +
              " bytes, and it has " + std::to_string(bytes.size()));
  }
  std::string text = plain_lines(bytes);
  const std::size_t end = text.rfind("\nendsolid");
  if (end == std::string::npos || text.find("\nfacet", end) != std::string::npos) {
    truncated("it does not end with \"endsolid\"");
  }
  return {std::move(text)};
}

struct PlyProperty {
  std::size_t count_size = 0;  // Of a list's length; 0 for a single value.
  std::size_t size = 0;
};

struct PlyElement {
  std::string_view name;
  std::uint64_t count = 0;
  std::vector<PlyProperty> properties{};
};

std::size_t ply_size(std::string_view type) {
  static const std::map<std::string_view, std::size_t> sizes{
      {"char", 1},  {"uchar", 1},   {"int8", 1},   {"uint8", 1},  {"short", 2}, {"ushort", 2},
      {"int16", 2}, {"uint16", 2},  {"int", 4},    {"uint", 4},   {"int32", 4}, {"uint32", 4},
      {"float", 4}, {"float32", 4}, {"double", 8}, {"float64", 8}};
  const auto found = sizes.find(type);
  if (found == sizes.end()) {
    throw Failure("unknown type of property " + cited(type));
  }
  return found->second;
}

// Takes one value, or a list of them, from the data. False if the data ends first.
bool take_property(std::string_view& data, const PlyProperty& property, std::string_view format) {
  if (data.empty()) {
    return false;
  }
  if (format == "ascii") {
    std::uint64_t count = property.count_size == 0 ? 1 : text_count(take_word(data));
    while (count > 0 && !take_word(data).empty()) {
      --count;
    }
    return count == 0;
  }
  const std::string_view length = take(data, property.count_size);
  const std::uint64_t count = property.count_size == 0 ? 1 : binary_number(length, format == "binary_big_endian");
  const bool fits = length.size() == property.count_size && count <= data.size() / property.size;
  take(data, count * property.size);
  return fits;
}

void check_ply_data(std::string_view data, const std::vector<PlyElement>& elements, std::string_view format) {
  for (const PlyElement& element : elements) {
    if (element.properties.empty() && element.count > 0) {
      throw Failure("the element " + cited(element.name) + " has no properties");
    }
    for (std::uint64_t i = 0; i < element.count; ++i) {
      std::string_view line = format == "ascii" ? take_line(data) : std::string_view();
      for (const PlyProperty& property : element.properties) {
        if (!take_property(format == "ascii" ? line : data, property, format)) {
          truncated("its header claims " + std::to_string(element.count) + " of " + cited(element.name) +
                    ", and number " + std::to_string(i + 1) + " is missing or incomplete");
        }
      }
    }
  }
}

CheckedMesh checked_ply(std::string_view bytes, const Folder& /*folder*/) {
  std::string_view rest = without_mark(bytes);
  if (take_word(rest) != "ply") {
    throw Failure("it does not start with \"ply\"");
  }
  std::string header = "ply\n";
  std::string_view format;
  std::vector<PlyElement> elements;
  for (std::string_view keyword; keyword != "end_header";) {
    if (rest.empty()) {
      truncated("its header has no \"end_header\"");
    }
    const std::string_view whole_line = take_line(rest);
    std::string_view line = whole_line;
    keyword = take_word(line);
    const std::string_view word = take_word(line);
    if (keyword == "format") {
      format = word;
    } else if (keyword == "element") {
      elements.push_back({word, text_count(take_word(line))});
    } else if (keyword == "property" && !elements.empty()) {
      const std::size_t count_size = word == "list" ? ply_size(take_word(line)) : 0;
      elements.back().properties.push_back({count_size, ply_size(word == "list" ? take_word(line) : word)});
    } else if (keyword != "end_header") {
      continue;
    }
    header += plain_lines(whole_line);
  }
  if (format != "ascii" && format != "binary_little_endian" && format != "binary_big_endian") {
    throw Failure("unknown format " + cited(format));
  }
  const std::string data = format == "ascii" && !rest.empty() ? plain_lines(rest) : std::string(rest);
  check_ply_data(data, elements, format);
  // Assimp takes a line feed after the header's last line for the rest of a CRLF, even if it is binary data.
  return {header.insert(header.size() - 1, "\r") + data};
}

// A node with two parents would multiply its subtree, and a cycle or a long chain would overflow the stack.
void check_gltf_nodes(const Field& root) {
  const std::vector<Field> nodes = root.items_at("nodes");
  std::vector<std::optional<std::size_t>> parents(nodes.size());
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    for (const Field& child : nodes[i].items_at("children")) {
      if (std::exchange(parents[child.whole(static_cast<std::uint32_t>(nodes.size() - 1))], i)) {
        child.fail("node " + child.dump() + " has two parents");
      }
    }
  }
  for (std::size_t i = 0; i < nodes.size(); ++i) {
    int depth = 1;
    for (auto above = parents[i]; above; above = parents[*above]) {
      if (++depth > limits::max_node_depth) {
        nodes[i].fail("nodes form a cycle, or nest deeper than the limit of " + std::to_string(limits::max_node_depth),
                      ErrorCode::limit_exceeded);
      }
    }
  }
}

void check_gltf_accessors(const Field& root) {
  // An accessor with no view stands for that many zeros or compressed values, which the file's size does not bound.
  constexpr std::uint32_t max_unbacked = 1U << 24U;
  const std::vector<Field> views = root.items_at("bufferViews");
  for (const Field& accessor : root.items_at("accessors")) {
    std::uint32_t room = max_unbacked;
    if (const auto view = accessor.find("bufferView")) {
      room = view->whole() < views.size() ? views[view->whole()].at("byteLength").whole() : 0;
    }
    if (const Field count = accessor.at("count"); count.number() > room) {
      count.fail(count.dump() + " is more than its data can hold");
    }
  }
}

void check_gltf_buffers(const Field& root, const Folder& folder) {
  for (const Field& buffer : root.items_at("buffers")) {
    if (const auto uri = buffer.find("uri"); uri && !uri->text().starts_with("data:")) {
      const std::filesystem::path file = folder / name_in_uri(uri->text());
      std::error_code error;
      if (std::filesystem::file_size(file, error) < buffer.at("byteLength").whole() || error) {
        buffer.fail(file.string() + ": " + (error ? error.message() : "the file is truncated"));
      }
    }
  }
}

TriangleCounts gltf_triangle_counts(const Field& root) {
  constexpr std::uint32_t list_mode = 4;  // Lower modes are points and lines; higher ones, strips and fans.
  const std::vector<Field> accessors = root.items_at("accessors");
  TriangleCounts counts;
  for (const Field& mesh : root.items_at("meshes")) {
    for (const Field& primitive : mesh.items_at("primitives")) {
      std::optional<Field> corners = primitive.find("indices");
      corners = corners ? corners : primitive.at("attributes").find("POSITION");
      const std::optional<Field> given = primitive.find("mode");
      if (const std::uint32_t mode = given ? given->whole() : list_mode;
          mode >= list_mode && corners && corners->whole() < accessors.size()) {
        const std::uint32_t count = accessors[corners->whole()].at("count").whole();
        counts.insert(mode == list_mode ? count / 3 : std::max(count, 2U) - 2);
      }
    }
  }
  return counts;
}

TriangleCounts check_gltf_json(std::string_view text, const Folder& folder) {
  const Document document(text);
  const Field root = document.root();
  if (const Field version = root.at("asset").at("version"); !version.text().starts_with('2')) {
    version.fail("only glTF 2 can be read, and this is " + cited(version.text()));
  }
  // Assimp ignores these, and would give wrong or missing triangles.
  for (const Field& name : root.items_at("extensionsUsed")) {
    if (name.text() == "KHR_mesh_quantization" || name.text().ends_with("_meshopt_compression") ||
        name.text() == "EXT_mesh_gpu_instancing") {
      name.fail(cited(name.text()) + " is not supported: export the file without it", ErrorCode::unsupported);
    }
  }
  check_gltf_nodes(root);
  check_gltf_accessors(root);
  check_gltf_buffers(root, folder);
  return gltf_triangle_counts(root);
}

CheckedMesh checked_gltf(std::string_view bytes, const Folder& folder) {
  return {std::string(without_mark(bytes)), check_gltf_json(bytes, folder)};
}

CheckedMesh checked_glb(std::string_view bytes, const Folder& folder) {
  std::string_view rest = bytes;
  const std::string_view header = take(rest, 12);
  if (!header.starts_with("glTF")) {
    throw Failure("it does not start with \"glTF\"");
  }
  if (rest.empty() || binary_number(header.substr(8)) > bytes.size()) {
    truncated("it is shorter than its header claims");
  }
  CheckedMesh checked{std::string(bytes)};
  // The JSON, then the buffer.
  for (int chunk = 0; chunk < 2 && !rest.empty(); ++chunk) {
    const std::uint64_t size = binary_number(take(rest, 8).substr(0, 4));
    if (size > rest.size()) {
      truncated("a chunk claims " + std::to_string(size) + " bytes, and " + std::to_string(rest.size()) + " follow");
    }
    if (const std::string_view contents = take(rest, size); chunk == 0) {
      // Some writers pad with zeros.
      checked.triangle_counts = check_gltf_json(contents.substr(0, contents.find('\0')), folder);
    }
  }
  return checked;
}

using Check = CheckedMesh (*)(std::string_view, const Folder&);

Check check_for(const std::filesystem::path& path) {
  static const std::map<std::string, Check> checks{{".gltf", checked_gltf},
                                                   {".glb", checked_glb},
                                                   {".obj", checked_obj},
                                                   {".stl", checked_stl},
                                                   {".ply", checked_ply}};
  const auto found = checks.find(extension_of(path));
  return found == checks.end() ? nullptr : found->second;
}

}  // namespace

std::string name_in_uri(std::string_view uri) {
  std::string name;
  while (!uri.empty()) {
    const char* digits = uri.data() + 1;
    std::uint8_t byte = 0;
    const bool is_escape =
        uri.size() >= 3 && uri[0] == '%' && std::from_chars(digits, digits + 2, byte, 16).ptr == digits + 2;
    name += is_escape ? static_cast<char>(byte) : uri[0];
    uri.remove_prefix(is_escape ? 3 : 1);
  }
  return name;
}

bool is_mesh_file(const std::filesystem::path& path) { return check_for(path) != nullptr; }

CheckedMesh read_checked_mesh(const Source& source) {
  const Check check = check_for(source.path);
  if (check == nullptr) {
    throw Failure(std::string("a mesh must be ") + mesh_formats, ErrorCode::unsupported);
  }
  return check(read_bytes(source), source.path.parent_path());
}

}  // namespace sonde::io::detail
