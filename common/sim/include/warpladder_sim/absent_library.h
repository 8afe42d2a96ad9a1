// Stands in for the header of any library that the simulator lacks, so that a program which only
// includes it still runs. It declares nothing that can be called.
#pragma once

#include "../cuda_fp16.h"

// Programs count on what Thrust and CUB include.
#include <algorithm>
#include <cfloat>
#include <cstdint>
#include <functional>
#include <iostream>
#include <memory>
#include <string>
#include <vector>

namespace thrust {}
namespace cub {}
namespace nvcuda::wmma {}

// A course's common header often checks every library's status, for the few programs that use one.
enum cublasStatus_t {
  CUBLAS_STATUS_SUCCESS,
  CUBLAS_STATUS_NOT_INITIALIZED,
  CUBLAS_STATUS_ALLOC_FAILED,
  CUBLAS_STATUS_INVALID_VALUE,
  CUBLAS_STATUS_ARCH_MISMATCH,
  CUBLAS_STATUS_MAPPING_ERROR,
  CUBLAS_STATUS_EXECUTION_FAILED,
  CUBLAS_STATUS_INTERNAL_ERROR,
  CUBLAS_STATUS_NOT_SUPPORTED,
  CUBLAS_STATUS_LICENSE_ERROR,
};
enum curandStatus_t { CURAND_STATUS_SUCCESS };
enum cufftResult { CUFFT_SUCCESS };
enum cusparseStatus_t { CUSPARSE_STATUS_SUCCESS };
enum cudnnStatus_t { CUDNN_STATUS_SUCCESS };
using cublasHandle_t = struct cublasContext*;
using cublasLtHandle_t = struct cublasLtContext*;
