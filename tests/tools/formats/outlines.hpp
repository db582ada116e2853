#pragma once

#include <array>
#include <random>
#include <vector>

/// A polygon that turns left, and never crosses itself.
using Outline = std::vector<std::array<double, 2>>;

/// Random squares of a grid, `side` each way, as one face. Squares may meet at a corner alone.
/// Bridges lead to the holes and the islands, and may bend. Some corners are repeated or straight.
Outline bridged_squares(std::mt19937& engine, int side);

/// Corners at equal angles and random distances around the origin.
Outline star(std::mt19937& engine, int corners);

/// Thin, slanting teeth of random lengths.
Outline comb(std::mt19937& engine, int corners);

/// A band that winds inwards, with more turns the more corners it has.
Outline spiral(std::mt19937& engine, int corners);

/// A plate with rows of square holes. A bridge leads to each from the one before.
Outline perforated_plate(std::mt19937& engine, int corners);

/// The same with an island in each hole. All bridges bend, some have a straight corner on one side
/// only, and some islands touch their hole's edge.
Outline plate_with_islands(std::mt19937& engine, int corners);
