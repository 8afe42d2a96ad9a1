// CUB, and the limit.
#include "families/scan/peers/copy_limit.hpp"
#include "families/scan/peers/cub.hpp"
#include "row_scan/problem.hpp"

namespace ladder {
namespace {

const bool kAdded = add_cub_scans<&scan_rows_with_cub>(kRowScan) && add_copy_limit(kRowScan);

}  // namespace
}  // namespace ladder
