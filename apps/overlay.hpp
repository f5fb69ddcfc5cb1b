// Queries and their hits, drawn over a picture of the scene.
#pragma once

#include "canvas.hpp"
#include "input.hpp"

namespace sonde::app {

/// The places where a query starts and hits, which a picture of it should include.
std::vector<Vec3> landmarks(const AnsweredQuery& item);

/// Draws the queries, each with the number of its line, and a key to the colours.
void draw_queries(Canvas& canvas, const Queries& scene, std::span<const AnsweredQuery> queries);

}  // namespace sonde::app
