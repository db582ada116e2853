#pragma once

// These throw std::system_error if the file cannot be written.

#include <span>
#include <string>
#include <vector>

#include "model.h"

using Frame = std::vector<Particle>;

/// Draws the frames side by side, as a PPM file. It does not depend on the particles' order.
void write_picture(const std::string& path, const Model& model, std::span<const Frame> frames);

/// Writes a row for each particle, with enough digits to give back its bits.
void write_csv(const std::string& path, const Frame& particles);
