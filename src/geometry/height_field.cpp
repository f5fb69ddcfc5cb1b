#include <algorithm>

#include "geometry/form.hpp"

namespace sonde {

using namespace detail;

namespace {

std::string cell_text(Cell cell) { return "(" + std::to_string(cell.x) + ", " + std::to_string(cell.z) + ")"; }

Error check(const HeightGrid& grid) {
  const std::string size = std::to_string(grid.columns) + " by " + std::to_string(grid.rows);
  if (const bool small = std::min(grid.columns, grid.rows) < 2;
      small || std::max(grid.columns, grid.rows) > limits::max_field_side) {
    return invalid("the height field", size, "from 2 to " + std::to_string(limits::max_field_side) + " samples a side",
                   small ? ErrorCode::invalid_argument : ErrorCode::limit_exceeded);
  }
  if (grid.heights.size() != std::size_t{grid.columns} * grid.rows) {
    return invalid("the number of heights", std::to_string(grid.heights.size()), size);
  }
  for (std::uint32_t i = 0; i < grid.heights.size(); ++i) {
    if (const double height = grid.heights[i]; !within({height}, limits::max_size)) {
      return invalid("the height at " + cell_text(Cell{i % grid.columns, i / grid.columns}), text(height),
                     "within " + text(limits::max_size) + " of 0");
    }
  }
  for (const auto* cells : {&grid.holes, &grid.flipped}) {
    for (const Cell cell : *cells) {
      if (cell.x >= grid.columns - 1 || cell.z >= grid.rows - 1) {
        return invalid(cells == &grid.holes ? "a hole" : "a flipped cell", cell_text(cell),
                       "a cell of a field of " + size + " samples");
      }
    }
  }
  return {};
}

void store_cells(const HeightGrid& grid, FieldData& field) {
  FieldData::Level& tiles = field.levels.emplace_back();
  tiles.columns = grid.columns / 2;
  tiles.rows = grid.rows / 2;
  field.stride = 2 * std::size_t{tiles.columns} + 1;
  field.heights.resize(field.stride * (2 * tiles.rows + 3));
  field.tiles.assign(std::size_t{tiles.columns} * tiles.rows, grid.flip_all ? 0x0F : 0);
  for (std::uint32_t z = 0; z < grid.rows; ++z) {
    for (std::uint32_t x = 0; x < grid.columns; ++x) {
      field.heights[z * field.stride + x] = grid.heights[std::size_t{z} * grid.columns + x];
      if (x + 1 < grid.columns && z + 1 < grid.rows) {
        field.tiles[field.tile_of({x, z})] |= static_cast<std::uint8_t>(FieldData::bit_of({x, z}) << 4U);
      }
    }
  }
  for (const Cell cell : grid.holes) {
    field.tiles[field.tile_of(cell)] &= static_cast<std::uint8_t>(~(FieldData::bit_of(cell) << 4U));
  }
  for (const Cell cell : grid.flipped) {
    field.tiles[field.tile_of(cell)] |= static_cast<std::uint8_t>(FieldData::bit_of(cell));
  }
}

// The lowest and highest samples under the tile or node of the top level so far that starts at `first`.
std::pair<float, float> range_under(const FieldData& field, Cell first) {
  std::pair range(far_away, -far_away);
  if (first.x + 1 >= field.columns || first.z + 1 >= field.rows) {
    return range;
  }
  if (const FieldData::Level& level = field.levels.back(); !level.nodes.empty()) {
    const auto& node = level.ranges_over(first);
    return {std::ranges::min(node.low), std::ranges::max(node.high)};
  }
  for (std::uint32_t z = first.z; z < std::min(first.z + 3, field.rows); ++z) {
    for (std::uint32_t x = first.x; x < std::min(first.x + 3, field.columns); ++x) {
      range = {std::min(range.first, field.height(x, z)), std::max(range.second, field.height(x, z))};
    }
  }
  return range;
}

void add_level(FieldData& field) {
  const FieldData::Level& below = field.levels.back();
  const auto depth = static_cast<unsigned>(field.levels.size());
  const unsigned bits_x = depth % 2 == 1 ? 2 : 1;
  FieldData::Level level;
  level.child_place = leaf_bit | FieldData::no_tile | below.place;
  level.shift_x = below.shift_x + bits_x;
  level.shift_z = below.shift_z + 3 - bits_x;
  level.origin = FieldData::ref(depth, 0, 0);
  const auto multiples = [](unsigned shift) { return 2 * FieldData::tile_mask >> shift << shift; };
  level.place = FieldData::ref(0, multiples(level.shift_x), multiples(level.shift_z)) & ~leaf_bit;
  level.columns = ((field.columns - 2) >> level.shift_x) + 1;
  level.rows = ((field.rows - 2) >> level.shift_z) + 1;
  level.nodes.resize(std::size_t{level.columns} * level.rows);
  for (unsigned lane = 0; lane < width; ++lane) {
    const Cell child{(lane % (1U << bits_x)) << below.shift_x, (lane >> bits_x) << below.shift_z};
    level.sides[0][lane] = static_cast<float>(child.x);
    level.sides[1][lane] = static_cast<float>(child.x + (1U << below.shift_x));
    level.sides[2][lane] = static_cast<float>(child.z);
    level.sides[3][lane] = static_cast<float>(child.z + (1U << below.shift_z));
    level.steps[lane] = FieldData::ref(depth - 1, child.x, child.z) - level.origin;
    for (std::uint32_t i = 0; i < level.nodes.size(); ++i) {
      const Cell first{((i % level.columns) << level.shift_x) + child.x,
                       ((i / level.columns) << level.shift_z) + child.z};
      std::tie(level.nodes[i].low[lane], level.nodes[i].high[lane]) = range_under(field, first);
    }
  }
  field.levels.push_back(std::move(level));
}

}  // namespace

Result<HeightField> HeightField::make(const HeightGrid& grid) {
  if (Error error = check(grid)) {
    return error;
  }
  auto field = std::make_shared<FieldData>();
  field->kind = Kind::field;
  field->leaf_size = 2;
  field->columns = grid.columns;
  field->rows = grid.rows;
  field->has_holes = !grid.holes.empty();
  store_cells(grid, *field);
  while (field->levels.back().nodes.size() != 1) {
    add_level(*field);
  }
  const auto [low, high] = range_under(*field, {});
  field->set_bounds(
      {{0, low, 0, 0}, {static_cast<float>(grid.columns - 1), high, static_cast<float>(grid.rows - 1), 0}});
  return HeightField(std::move(field));
}

std::uint32_t HeightField::columns() const { return data_->columns; }

std::uint32_t HeightField::rows() const { return data_->rows; }

std::vector<Triangle> HeightField::triangles() const {
  std::vector<Triangle> all;
  for (std::uint32_t z = 0; z + 1 < rows(); ++z) {
    for (std::uint32_t x = 0; x + 1 < columns(); ++x) {
      if (data_->is_there({x, z})) {
        all.push_back(data_->triangle({x, z}, 0));
        all.push_back(data_->triangle({x, z}, 1));
      }
    }
  }
  return all;
}

HeightGrid HeightField::grid() const {
  HeightGrid grid{.columns = columns(), .rows = rows()};
  for (std::uint32_t z = 0; z < rows(); ++z) {
    for (std::uint32_t x = 0; x < columns(); ++x) {
      grid.heights.push_back(data_->height(x, z));
      const bool is_cell = x + 1 < columns() && z + 1 < rows();
      if (is_cell && !data_->is_there({x, z})) {
        grid.holes.push_back({x, z});
      }
      if (is_cell && data_->is_flipped({x, z})) {
        grid.flipped.push_back({x, z});
      }
    }
  }
  return grid;
}

}  // namespace sonde
