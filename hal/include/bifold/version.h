#ifndef BIFOLD_VERSION_H
#define BIFOLD_VERSION_H

/* For C and C++. The build takes its version from here. */
#define BIFOLD_VERSION_MAJOR 0
#define BIFOLD_VERSION_MINOR 2
#define BIFOLD_VERSION_PATCH 0

/* For comparisons: 1.2.3 is 10203. */
#define BIFOLD_VERSION \
  (BIFOLD_VERSION_MAJOR * 10000 + BIFOLD_VERSION_MINOR * 100 + BIFOLD_VERSION_PATCH)

#endif
