#include "input.hpp"

#include <cerrno>
#include <fstream>
#include <iostream>
#include <limits>
#include <system_error>

#include "commands.hpp"

namespace sonde::app {
namespace {

// Lines that are cut one byte past the limit, so that an endless one takes no memory and is still seen to be too long.
class Lines {
 public:
  explicit Lines(std::istream& stream) : stream_(&stream) {}

  std::optional<std::string_view> next() {
    stream_->getline(buffer_->data(), static_cast<std::streamsize>(buffer_->size()));
    const auto count = static_cast<std::size_t>(stream_->gcount());
    bytes_ += count;
    if (count == 0) {
      return std::nullopt;
    }
    const bool has_line_break = stream_->good();
    if (stream_->rdstate() == std::ios::failbit) {
      stream_->clear();
      stream_->ignore(std::numeric_limits<std::streamsize>::max(), '\n');
    }
    return std::string_view(buffer_->data(), has_line_break ? count - 1 : count);
  }

  [[nodiscard]] std::size_t bytes_read() const { return bytes_; }

 private:
  using Buffer = std::array<char, limits::max_line_bytes + 2>;

  std::istream* stream_;
  std::unique_ptr<Buffer> buffer_ = std::make_unique_for_overwrite<Buffer>();
  std::size_t bytes_ = 0;
};

}  // namespace

Scene make_scene(const io::SceneDescription& description) {
  Scene scene;
  scene.set_error_handler({});
  must(io::add_bodies(scene, description));
  return scene;
}

QueryFile::QueryFile(const std::string& path, const Queries& scene, const io::NamedGeometries& geometries)
    : path_(path == "-" ? "" : path),
      scene_(&scene),
      format_(scene, geometries, std::filesystem::path(path).parent_path()) {}

std::size_t QueryFile::answer_each(const std::function<void(Result<AnsweredQuery>)>& receive) {
  std::ifstream file;
  if (!path_.empty() && (file.open(path_, std::ios::binary), !file)) {
    throw std::system_error(errno, std::generic_category(), path_);
  }
  // Standard input is tied to standard output, so each answer is sent before the next line is waited for.
  std::istream& stream = path_.empty() ? std::cin : file;
  const std::string name = path_.empty() ? "standard input" : path_;
  std::error_code no_size;
  const std::uintmax_t size = std::filesystem::file_size(path_, no_size);
  Progress progress("answering " + name);

  Lines lines(stream);
  std::size_t good = 0;
  std::size_t bad = 0;
  for (std::size_t number = 1; const auto line = lines.next(); ++number) {
    Result<io::Query> query = format_.read(*line);
    Result<io::Answer> answer = query ? io::ask(*scene_, *query) : query.error();
    if (answer) {
      ++good;
      receive(AnsweredQuery{number, *std::move(query), *std::move(answer)});
    } else if (const Error& error = answer.error()) {
      ++bad;
      receive(Error{error.code, name + ", line " + std::to_string(number) + ": " + error.message});
    }
    if (!no_size) {
      progress.update(lines.bytes_read(), size);
    }
  }
  if (stream.bad()) {
    throw std::system_error(errno, std::generic_category(), name);
  }
  if (good + bad == 0 && !path_.empty()) {
    throw std::runtime_error(name + ": the file is empty");
  }
  return bad;
}

std::vector<AnsweredQuery> QueryFile::answer_all(int& status) {
  std::vector<AnsweredQuery> queries;
  answer_each([&](Result<AnsweredQuery> item) {
    if (item) {
      queries.push_back(*std::move(item));
    } else {
      std::cerr << "sonde: " + item.error().message + "\n";
      status = exit_bad_queries;
    }
  });
  return queries;
}

void Progress::update(std::size_t done, std::size_t total) {
  const auto now = std::chrono::steady_clock::now();
  if (now - last_ >= std::chrono::seconds(1) && done < total) {
    last_ = now;
    std::cerr << "sonde: " + work_ + ": " + std::to_string(100 * done / total) + "%\n";
  }
}

}  // namespace sonde::app
