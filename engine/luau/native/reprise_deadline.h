// The limit on time, for loops within Luau's built-ins.
#pragma once

#include <stddef.h>

// Unwinds, past any pcall, if the time is up.
extern "C" void reprise_check_deadline();

// The same, before a step that may read that many bytes. A short one cannot add up to much between two of Luau's checks.
inline void reprise_before_scanning(size_t bytes)
{
    if (bytes > 32)
        reprise_check_deadline();
}
