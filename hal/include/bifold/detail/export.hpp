#pragma once

// A static Bifold exports nothing, so that each plug-in that links it keeps its own copy.
#ifdef BIFOLD_SHARED
#define BIFOLD_API __attribute__((visibility("default")))
#else
#define BIFOLD_API
#endif
