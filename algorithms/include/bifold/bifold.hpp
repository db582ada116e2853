#pragma once

// The whole library, except the opt-in headers under <bifold/interop/>.
#include <bifold/buffer.hpp>
#include <bifold/device.hpp>
#include <bifold/error.hpp>
#include <bifold/host.hpp>
#include <bifold/kernel.hpp>
#include <bifold/mapping.hpp>
#include <bifold/mirrored_algorithms.hpp>
#include <bifold/mirrored_vector.hpp>
#include <bifold/number.hpp>
#include <bifold/pinned_buffer.hpp>
#include <bifold/program.hpp>
#include <bifold/program_family.hpp>
#include <bifold/queue.hpp>
#include <bifold/range.hpp>
#include <bifold/reduce.hpp>
#include <bifold/scan.hpp>
#include <bifold/sort.hpp>
#include <bifold/source.hpp>
#include <bifold/span.hpp>
#include <bifold/transfer.hpp>
#include <bifold/vector_types.hpp>
#include <bifold/warm_up.hpp>
