#include "io/json.hpp"

#include <algorithm>
#include <cmath>
#include <nlohmann/json.hpp>

namespace sonde::io::detail {
namespace {

using Json = nlohmann::json;

std::string dumped(const Json& value) { return value.dump(-1, ' ', false, Json::error_handler_t::replace); }

// Searching for a value only when it fails keeps the bookkeeping out of reading.
std::optional<std::string> path_to(const Json& target, const Json& from) {
  if (&target == &from) {
    return "";
  }
  if (from.is_structured()) {
    for (const auto& item : from.items()) {
      if (const auto rest = path_to(target, item.value())) {
        return (from.is_array() ? "[" + item.key() + "]" : "." + abridged(item.key())) + *rest;
      }
    }
  }
  return std::nullopt;
}

std::string listed(Words words, Words more = {}) {
  std::string list;
  for (const Words& part : {words, more}) {
    for (const std::string_view word : part) {
      list.append(list.empty() ? "" : ", ").append(word);
    }
  }
  return list;
}

// The library's own builder takes any depth, and lets a repeated key silently replace the first.
class StrictBuilder final : public nlohmann::json_sax<Json> {
 public:
  explicit StrictBuilder(Json& root) : root_(&root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(Json::value_t::object); }
  bool start_array(std::size_t /*size*/) override { return open(Json::value_t::array); }
  bool end_object() override { return close(); }
  bool end_array() override { return close(); }

  bool key(string_t& name) override {
    const auto [member, is_new] = open_.back()->get_ref<Json::object_t&>().try_emplace(name);
    if (!is_new) {
      Field(*root_, *open_.back()).fail("the key " + cited(name) + " appears twice");
    }
    member_ = &member->second;
    return true;
  }

  bool parse_error(std::size_t /*offset*/, const std::string& /*token*/, const Json::exception& error) override {
    const std::string_view what = error.what();
    throw Failure(abridged(what.substr(what.find("] ") + 2), 240));  // Past the library's "[json.exception...] ".
  }

 private:
  Json& next_slot() {
    if (open_.empty()) {
      return *root_;
    }
    return open_.back()->is_array() ? open_.back()->emplace_back() : *member_;
  }

  bool add(Json value) {
    next_slot() = std::move(value);
    return true;
  }

  bool open(Json::value_t type) {
    if (open_.size() == limits::max_nesting) {
      throw Failure("lists and objects are nested deeper than the limit of " + std::to_string(limits::max_nesting),
                    ErrorCode::limit_exceeded);
    }
    open_.push_back(&(next_slot() = type));
    return true;
  }

  bool close() {
    open_.pop_back();
    return true;
  }

  Json* root_;
  Json* member_ = nullptr;
  std::vector<Json*> open_;
};

}  // namespace

Document::Document(std::string_view text) : root_(std::make_shared<Json>()) {
  text = without_mark(text);
  // The parser would take it for the end of the text, and drop what follows.
  if (const std::size_t zero = text.find('\0'); zero != std::string_view::npos) {
    throw Failure("byte " + std::to_string(zero + 1) + " is zero, so this is not JSON in UTF-8");
  }
  StrictBuilder builder(*root_);
  Json::sax_parse(text, &builder);
}

std::string json_string(std::string_view text) { return dumped(text); }

void Field::fail(const std::string& message, ErrorCode code) const {
  std::string place = path_to(*value_, *root_).value_or("");
  place.erase(0, place.starts_with('.') ? 1 : 0);
  throw Failure(located(place, {code, message}).message, code);
}

void Field::expected(const std::string& what) const { fail("expected " + what + ", found " + abridged(dump())); }

bool Field::is_text() const { return value_->is_string(); }
bool Field::is_boolean() const { return value_->is_boolean(); }
std::string Field::dump() const { return dumped(*value_); }

bool Field::boolean() const {
  if (!is_boolean()) {
    expected("true or false");
  }
  return value_->get<bool>();
}

double Field::number() const {
  if (!value_->is_number()) {
    expected("a number");
  }
  return value_->get<double>();
}

double Field::positive() const {
  if (number() <= 0) {
    expected("a number above 0");
  }
  return number();
}

double Field::not_negative() const {
  if (number() < 0) {
    expected("a number that is not negative");
  }
  return number();
}

std::uint32_t Field::whole(std::uint32_t max) const {
  const double value = value_->is_number() ? number() : -1;
  if (value < 0 || value > max || value != std::floor(value)) {
    expected("a whole number from 0 to " + std::to_string(max));
  }
  return static_cast<std::uint32_t>(value);
}

const std::string& Field::text() const {
  if (!is_text()) {
    expected("text in quotes");
  }
  return value_->get_ref<const std::string&>();
}

std::size_t Field::one_of(Words words) const {
  const auto* found = is_text() ? std::ranges::find(words, std::string_view(text())) : words.end();
  if (found == words.end()) {
    expected((words.size() > 1 ? "one of " : "") + listed(words));
  }
  return static_cast<std::size_t>(found - words.begin());
}

Vec3 Field::vec3() const {
  const std::vector<Field> v = items(3);
  return {v[0].number(), v[1].number(), v[2].number()};
}

Quat Field::rotation() const {
  const std::vector<Field> list = items(4);
  const Quat given{list[0].number(), list[1].number(), list[2].number(), list[3].number()};
  const double largest = std::max({std::abs(given.x), std::abs(given.y), std::abs(given.z), std::abs(given.w)});
  if (largest == 0) {
    expected("a quaternion that is not zero");
  }
  // Dividing by the largest first keeps the squares within range.
  const Quat q{given.x / largest, given.y / largest, given.z / largest, given.w / largest};
  const double norm = std::sqrt(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
  return {q.x / norm, q.y / norm, q.z / norm, q.w / norm};
}

std::uint32_t Field::bit_set() const {
  std::uint32_t bits = 0;
  for (const Field& item : items()) {
    bits |= 1U << item.whole(31);
  }
  return bits;
}

std::vector<Field> Field::items() const {
  if (!value_->is_array()) {
    expected("a list");
  }
  std::vector<Field> list;
  list.reserve(value_->size());
  for (const Json& item : *value_) {
    list.emplace_back(*root_, item);
  }
  return list;
}

std::vector<Field> Field::items(std::size_t count) const {
  if (!value_->is_array() || value_->size() != count) {
    expected("a list of " + std::to_string(count) + " numbers");
  }
  return items();
}

std::vector<std::pair<std::string_view, Field>> Field::members() const {
  if (!value_->is_object()) {
    expected("an object");
  }
  std::vector<std::pair<std::string_view, Field>> list;
  list.reserve(value_->size());
  for (const auto& [key, value] : value_->get_ref<const Json::object_t&>()) {
    list.emplace_back(key, Field(*root_, value));
  }
  return list;
}

void Field::allow(Words keys, Words more) const {
  for (const auto& [key, value] : members()) {
    if (std::ranges::find(keys, key) == keys.end() && std::ranges::find(more, key) == more.end()) {
      fail("unknown key " + cited(key) + "; the keys here are " + listed(keys, more));
    }
  }
}

std::optional<Field> Field::find(std::string_view key) const {
  if (!value_->is_object()) {
    expected("an object");
  }
  const auto member = value_->find(std::string(key));
  return member == value_->end() ? std::nullopt : std::optional(Field(*root_, *member));
}

Field Field::at(std::string_view key) const {
  const auto member = find(key);
  if (!member) {
    fail("the key " + cited(key) + " is missing");
  }
  return *member;
}

std::vector<Field> Field::items_at(std::string_view key) const {
  const auto member = find(key);
  return member ? member->items() : std::vector<Field>{};
}

Pose Field::pose() const {
  Pose result;
  read("position", result.position, &Field::vec3);
  read("rotation", result.rotation, &Field::rotation);
  return result;
}

}  // namespace sonde::io::detail
