#pragma once

// A static Bifold exports nothing, so that each plug-in that links it keeps its own copy.
// <bifold/bifold.h> includes this, so it must stay valid C.
#ifdef BIFOLD_SHARED
#define BIFOLD_API __attribute__((visibility("default")))
#else
#define BIFOLD_API
#endif
