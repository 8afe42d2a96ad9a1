// Saved exercises and hand-ins include this header, which is no part of the library.
#pragma once

#include <warpladder/operators.cuh>
