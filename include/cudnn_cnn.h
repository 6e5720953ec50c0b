/* cuDNN's convolutions. */
#ifndef CUDNN_CNN_H_
#define CUDNN_CNN_H_

#include "cudnn_ops.h"

#define CUDNN_CNN_MAJOR CUDNN_MAJOR
#define CUDNN_CNN_MINOR CUDNN_MINOR
#define CUDNN_CNN_PATCH CUDNN_PATCHLEVEL

#ifdef __cplusplus
extern "C" {
#endif

typedef struct cudnnConvolutionStruct *cudnnConvolutionDescriptor_t;
typedef struct cudnnFusedOpsConstParamStruct *cudnnFusedOpsConstParamPack_t;
typedef struct cudnnFusedOpsVariantParamStruct *cudnnFusedOpsVariantParamPack_t;
typedef struct cudnnFusedOpsPlanStruct *cudnnFusedOpsPlan_t;

typedef enum {
    CUDNN_FUSED_SCALE_BIAS_ACTIVATION_CONV_BNSTATS,
    CUDNN_FUSED_SCALE_BIAS_ACTIVATION_WGRAD,
    CUDNN_FUSED_BN_FINALIZE_STATISTICS_TRAINING,
    CUDNN_FUSED_BN_FINALIZE_STATISTICS_INFERENCE,
    CUDNN_FUSED_CONV_SCALE_BIAS_ADD_ACTIVATION,
    CUDNN_FUSED_SCALE_BIAS_ADD_ACTIVATION_GEN_BITMASK,
    CUDNN_FUSED_DACTIVATION_FORK_DBATCHNORM,
} cudnnFusedOps_t;

typedef enum {
    CUDNN_PARAM_XDESC,
    CUDNN_PARAM_XDATA_PLACEHOLDER,
    CUDNN_PARAM_BN_MODE,
    CUDNN_PARAM_BN_EQSCALEBIAS_DESC,
    CUDNN_PARAM_BN_EQSCALE_PLACEHOLDER,
    CUDNN_PARAM_BN_EQBIAS_PLACEHOLDER,
    CUDNN_PARAM_ACTIVATION_DESC,
    CUDNN_PARAM_CONV_DESC,
    CUDNN_PARAM_WDESC,
    CUDNN_PARAM_WDATA_PLACEHOLDER,
    CUDNN_PARAM_DWDESC,
    CUDNN_PARAM_DWDATA_PLACEHOLDER,
    CUDNN_PARAM_YDESC,
    CUDNN_PARAM_YDATA_PLACEHOLDER,
    CUDNN_PARAM_DYDESC,
    CUDNN_PARAM_DYDATA_PLACEHOLDER,
    CUDNN_PARAM_YSTATS_DESC,
    CUDNN_PARAM_YSUM_PLACEHOLDER,
    CUDNN_PARAM_YSQSUM_PLACEHOLDER,
    CUDNN_PARAM_BN_SCALEBIAS_MEANVAR_DESC,
    CUDNN_PARAM_BN_SCALE_PLACEHOLDER,
    CUDNN_PARAM_BN_BIAS_PLACEHOLDER,
    CUDNN_PARAM_BN_SAVED_MEAN_PLACEHOLDER,
    CUDNN_PARAM_BN_SAVED_INVSTD_PLACEHOLDER,
    CUDNN_PARAM_BN_RUNNING_MEAN_PLACEHOLDER,
    CUDNN_PARAM_BN_RUNNING_VAR_PLACEHOLDER,
    CUDNN_PARAM_ZDESC,
    CUDNN_PARAM_ZDATA_PLACEHOLDER,
    CUDNN_PARAM_BN_Z_EQSCALEBIAS_DESC,
    CUDNN_PARAM_BN_Z_EQSCALE_PLACEHOLDER,
    CUDNN_PARAM_BN_Z_EQBIAS_PLACEHOLDER,
    CUDNN_PARAM_ACTIVATION_BITMASK_DESC,
    CUDNN_PARAM_ACTIVATION_BITMASK_PLACEHOLDER,
    CUDNN_PARAM_DXDESC,
    CUDNN_PARAM_DXDATA_PLACEHOLDER,
    CUDNN_PARAM_DZDESC,
    CUDNN_PARAM_DZDATA_PLACEHOLDER,
    CUDNN_PARAM_BN_DSCALE_PLACEHOLDER,
    CUDNN_PARAM_BN_DBIAS_PLACEHOLDER,
} cudnnFusedOpsConstParamLabel_t;

typedef enum { CUDNN_PTR_NULL, CUDNN_PTR_ELEM_ALIGNED, CUDNN_PTR_16B_ALIGNED } cudnnFusedOpsPointerPlaceHolder_t;

typedef enum {
    CUDNN_PTR_XDATA = 0,
    CUDNN_PTR_BN_EQSCALE = 1,
    CUDNN_PTR_BN_EQBIAS = 2,
    CUDNN_PTR_WDATA = 3,
    CUDNN_PTR_DWDATA = 4,
    CUDNN_PTR_YDATA = 5,
    CUDNN_PTR_DYDATA = 6,
    CUDNN_PTR_YSUM = 7,
    CUDNN_PTR_YSQSUM = 8,
    CUDNN_PTR_WORKSPACE = 9,
    CUDNN_PTR_BN_SCALE = 10,
    CUDNN_PTR_BN_BIAS = 11,
    CUDNN_PTR_BN_SAVED_MEAN = 12,
    CUDNN_PTR_BN_SAVED_INVSTD = 13,
    CUDNN_PTR_BN_RUNNING_MEAN = 14,
    CUDNN_PTR_BN_RUNNING_VAR = 15,
    CUDNN_PTR_ZDATA = 16,
    CUDNN_PTR_BN_Z_EQSCALE = 17,
    CUDNN_PTR_BN_Z_EQBIAS = 18,
    CUDNN_PTR_ACTIVATION_BITMASK = 19,
    CUDNN_PTR_DXDATA = 20,
    CUDNN_PTR_DZDATA = 21,
    CUDNN_PTR_BN_DSCALE = 22,
    CUDNN_PTR_BN_DBIAS = 23,
    CUDNN_SCALAR_SIZE_T_WORKSPACE_SIZE_IN_BYTES = 100,
    CUDNN_SCALAR_INT64_T_BN_ACCUMULATION_COUNT = 101,
    CUDNN_SCALAR_DOUBLE_BN_EXP_AVG_FACTOR = 102,
    CUDNN_SCALAR_DOUBLE_BN_EPSILON = 103,
} cudnnFusedOpsVariantParamLabel_t;

typedef struct cudnnConvolutionFwdAlgoPerfStruct {
    cudnnConvolutionFwdAlgo_t algo;
    cudnnStatus_t status;
    float time;
    size_t memory;
    cudnnDeterminism_t determinism;
    cudnnMathType_t mathType;
    int reserved[3];
} cudnnConvolutionFwdAlgoPerf_t;

typedef struct cudnnConvolutionBwdDataAlgoPerfStruct {
    cudnnConvolutionBwdDataAlgo_t algo;
    cudnnStatus_t status;
    float time;
    size_t memory;
    cudnnDeterminism_t determinism;
    cudnnMathType_t mathType;
    int reserved[3];
} cudnnConvolutionBwdDataAlgoPerf_t;

typedef struct cudnnConvolutionBwdFilterAlgoPerfStruct {
    cudnnConvolutionBwdFilterAlgo_t algo;
    cudnnStatus_t status;
    float time;
    size_t memory;
    cudnnDeterminism_t determinism;
    cudnnMathType_t mathType;
    int reserved[3];
} cudnnConvolutionBwdFilterAlgoPerf_t;

/* ---- Descriptors ---- */

cudnnStatus_t cudnnCreateConvolutionDescriptor(cudnnConvolutionDescriptor_t *conv_desc);
cudnnStatus_t cudnnDestroyConvolutionDescriptor(cudnnConvolutionDescriptor_t conv_desc);
cudnnStatus_t cudnnSetConvolutionMathType(cudnnConvolutionDescriptor_t conv_desc, cudnnMathType_t math_type);
cudnnStatus_t cudnnGetConvolutionMathType(cudnnConvolutionDescriptor_t conv_desc, cudnnMathType_t *math_type);
cudnnStatus_t cudnnSetConvolutionGroupCount(cudnnConvolutionDescriptor_t conv_desc, int group_count);
cudnnStatus_t cudnnGetConvolutionGroupCount(cudnnConvolutionDescriptor_t conv_desc, int *group_count);
cudnnStatus_t cudnnSetConvolutionReorderType(cudnnConvolutionDescriptor_t conv_desc, cudnnReorderType_t reorder_type);
cudnnStatus_t cudnnGetConvolutionReorderType(cudnnConvolutionDescriptor_t conv_desc, cudnnReorderType_t *reorder_type);
cudnnStatus_t cudnnSetConvolution2dDescriptor(cudnnConvolutionDescriptor_t conv_desc, int pad_h, int pad_w, int u,
                                              int v, int dilation_h, int dilation_w, cudnnConvolutionMode_t mode,
                                              cudnnDataType_t compute_type);
cudnnStatus_t cudnnGetConvolution2dDescriptor(cudnnConvolutionDescriptor_t conv_desc, int *pad_h, int *pad_w, int *u,
                                              int *v, int *dilation_h, int *dilation_w, cudnnConvolutionMode_t *mode,
                                              cudnnDataType_t *compute_type);
cudnnStatus_t cudnnSetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t conv_desc, int array_length, const int *pads,
                                              const int *filter_strides, const int *dilations,
                                              cudnnConvolutionMode_t mode, cudnnDataType_t compute_type);
cudnnStatus_t cudnnGetConvolutionNdDescriptor(cudnnConvolutionDescriptor_t conv_desc, int array_length_requested,
                                              int *array_length, int *pads, int *strides, int *dilations,
                                              cudnnConvolutionMode_t *mode, cudnnDataType_t *compute_type);
cudnnStatus_t cudnnGetConvolution2dForwardOutputDim(cudnnConvolutionDescriptor_t conv_desc,
                                                    cudnnTensorDescriptor_t input_tensor_desc,
                                                    cudnnFilterDescriptor_t filter_desc, int *n, int *c, int *h,
                                                    int *w);
cudnnStatus_t cudnnGetConvolutionNdForwardOutputDim(cudnnConvolutionDescriptor_t conv_desc,
                                                    cudnnTensorDescriptor_t input_tensor_desc,
                                                    cudnnFilterDescriptor_t filter_desc, int rank,
                                                    int *tensor_output_dims);
cudnnStatus_t cudnnGetFoldedConvBackwardDataDescriptors(
    cudnnHandle_t handle, cudnnFilterDescriptor_t filter_desc, cudnnTensorDescriptor_t diff_desc,
    cudnnConvolutionDescriptor_t conv_desc, cudnnTensorDescriptor_t grad_desc, cudnnTensorFormat_t transform_format,
    cudnnFilterDescriptor_t folded_filter_desc, cudnnTensorDescriptor_t padded_diff_desc,
    cudnnConvolutionDescriptor_t folded_conv_desc, cudnnTensorDescriptor_t folded_grad_desc,
    cudnnTensorTransformDescriptor_t filter_fold_trans_desc, cudnnTensorTransformDescriptor_t diff_pad_trans_desc,
    cudnnTensorTransformDescriptor_t grad_fold_trans_desc, cudnnTensorTransformDescriptor_t grad_unfold_trans_desc);
cudnnStatus_t cudnnCnnVersionCheck(void);

/* ---- Convolving ---- */

cudnnStatus_t cudnnIm2Col(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc, const void *x,
                          cudnnFilterDescriptor_t w_desc, cudnnConvolutionDescriptor_t conv_desc, void *col_buffer);
cudnnStatus_t cudnnReorderFilterAndBias(cudnnHandle_t handle, cudnnFilterDescriptor_t filter_desc,
                                        cudnnReorderType_t reorder_type, const void *filter_data,
                                        void *reordered_filter_data, int reorder_bias, const void *bias_data,
                                        void *reordered_bias_data);
cudnnStatus_t cudnnConvolutionForward(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                      const void *x, cudnnFilterDescriptor_t w_desc, const void *w,
                                      cudnnConvolutionDescriptor_t conv_desc, cudnnConvolutionFwdAlgo_t algo,
                                      void *workspace, size_t workspace_size, const void *beta,
                                      cudnnTensorDescriptor_t y_desc, void *y);
cudnnStatus_t cudnnConvolutionBiasActivationForward(
    cudnnHandle_t handle, const void *alpha1, cudnnTensorDescriptor_t x_desc, const void *x,
    cudnnFilterDescriptor_t w_desc, const void *w, cudnnConvolutionDescriptor_t conv_desc,
    cudnnConvolutionFwdAlgo_t algo, void *workspace, size_t workspace_size, const void *alpha2,
    cudnnTensorDescriptor_t z_desc, const void *z, cudnnTensorDescriptor_t bias_desc, const void *bias,
    cudnnActivationDescriptor_t activation_desc, cudnnTensorDescriptor_t y_desc, void *y);
cudnnStatus_t cudnnConvolutionBackwardData(cudnnHandle_t handle, const void *alpha, cudnnFilterDescriptor_t w_desc,
                                           const void *w, cudnnTensorDescriptor_t dy_desc, const void *dy,
                                           cudnnConvolutionDescriptor_t conv_desc, cudnnConvolutionBwdDataAlgo_t algo,
                                           void *workspace, size_t workspace_size, const void *beta,
                                           cudnnTensorDescriptor_t dx_desc, void *dx);
cudnnStatus_t cudnnConvolutionBackwardFilter(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t x_desc,
                                             const void *x, cudnnTensorDescriptor_t dy_desc, const void *dy,
                                             cudnnConvolutionDescriptor_t conv_desc,
                                             cudnnConvolutionBwdFilterAlgo_t algo, void *workspace,
                                             size_t workspace_size, const void *beta, cudnnFilterDescriptor_t dw_desc,
                                             void *dw);
cudnnStatus_t cudnnConvolutionBackwardBias(cudnnHandle_t handle, const void *alpha, cudnnTensorDescriptor_t dy_desc,
                                           const void *dy, const void *beta, cudnnTensorDescriptor_t db_desc, void *db);

/* ---- Algorithms and their workspace ---- */

cudnnStatus_t cudnnGetConvolutionForwardAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnGetConvolutionForwardAlgorithm_v7(cudnnHandle_t handle, cudnnTensorDescriptor_t src_desc,
                                                     cudnnFilterDescriptor_t filter_desc,
                                                     cudnnConvolutionDescriptor_t conv_desc,
                                                     cudnnTensorDescriptor_t dest_desc, int requested_algo_count,
                                                     int *returned_algo_count,
                                                     cudnnConvolutionFwdAlgoPerf_t *perf_results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc,
                                                   cudnnFilterDescriptor_t w_desc,
                                                   cudnnConvolutionDescriptor_t conv_desc,
                                                   cudnnTensorDescriptor_t y_desc, int requested_algo_count,
                                                   int *returned_algo_count,
                                                   cudnnConvolutionFwdAlgoPerf_t *perf_results);
cudnnStatus_t cudnnFindConvolutionForwardAlgorithmEx(
    cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc, const void *x, cudnnFilterDescriptor_t w_desc, const void *w,
    cudnnConvolutionDescriptor_t conv_desc, cudnnTensorDescriptor_t y_desc, void *y, int requested_algo_count,
    int *returned_algo_count, cudnnConvolutionFwdAlgoPerf_t *perf_results, void *workspace, size_t workspace_size);
cudnnStatus_t cudnnGetConvolutionForwardWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc,
                                                      cudnnFilterDescriptor_t w_desc,
                                                      cudnnConvolutionDescriptor_t conv_desc,
                                                      cudnnTensorDescriptor_t y_desc, cudnnConvolutionFwdAlgo_t algo,
                                                      size_t *size);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithm(cudnnHandle_t handle, cudnnFilterDescriptor_t w_desc,
                                                        cudnnTensorDescriptor_t dy_desc,
                                                        cudnnConvolutionDescriptor_t conv_desc,
                                                        cudnnTensorDescriptor_t dx_desc, int requested_algo_count,
                                                        int *returned_algo_count,
                                                        cudnnConvolutionBwdDataAlgoPerf_t *perf_results);
cudnnStatus_t cudnnFindConvolutionBackwardDataAlgorithmEx(cudnnHandle_t handle, cudnnFilterDescriptor_t w_desc,
                                                          const void *w, cudnnTensorDescriptor_t dy_desc,
                                                          const void *dy, cudnnConvolutionDescriptor_t conv_desc,
                                                          cudnnTensorDescriptor_t dx_desc, void *dx,
                                                          int requested_algo_count, int *returned_algo_count,
                                                          cudnnConvolutionBwdDataAlgoPerf_t *perf_results,
                                                          void *workspace, size_t workspace_size);
cudnnStatus_t cudnnGetConvolutionBackwardDataAlgorithm_v7(cudnnHandle_t handle, cudnnFilterDescriptor_t filter_desc,
                                                          cudnnTensorDescriptor_t diff_desc,
                                                          cudnnConvolutionDescriptor_t conv_desc,
                                                          cudnnTensorDescriptor_t grad_desc, int requested_algo_count,
                                                          int *returned_algo_count,
                                                          cudnnConvolutionBwdDataAlgoPerf_t *perf_results);
cudnnStatus_t cudnnGetConvolutionBackwardDataWorkspaceSize(cudnnHandle_t handle, cudnnFilterDescriptor_t w_desc,
                                                           cudnnTensorDescriptor_t dy_desc,
                                                           cudnnConvolutionDescriptor_t conv_desc,
                                                           cudnnTensorDescriptor_t dx_desc,
                                                           cudnnConvolutionBwdDataAlgo_t algo, size_t *size);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithmMaxCount(cudnnHandle_t handle, int *count);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithm(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc,
                                                          cudnnTensorDescriptor_t dy_desc,
                                                          cudnnConvolutionDescriptor_t conv_desc,
                                                          cudnnFilterDescriptor_t dw_desc, int requested_algo_count,
                                                          int *returned_algo_count,
                                                          cudnnConvolutionBwdFilterAlgoPerf_t *perf_results);
cudnnStatus_t cudnnFindConvolutionBackwardFilterAlgorithmEx(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc,
                                                            const void *x, cudnnTensorDescriptor_t dy_desc,
                                                            const void *y, cudnnConvolutionDescriptor_t conv_desc,
                                                            cudnnFilterDescriptor_t dw_desc, void *dw,
                                                            int requested_algo_count, int *returned_algo_count,
                                                            cudnnConvolutionBwdFilterAlgoPerf_t *perf_results,
                                                            void *workspace, size_t workspace_size);
cudnnStatus_t cudnnGetConvolutionBackwardFilterAlgorithm_v7(cudnnHandle_t handle, cudnnTensorDescriptor_t src_desc,
                                                            cudnnTensorDescriptor_t diff_desc,
                                                            cudnnConvolutionDescriptor_t conv_desc,
                                                            cudnnFilterDescriptor_t grad_desc, int requested_algo_count,
                                                            int *returned_algo_count,
                                                            cudnnConvolutionBwdFilterAlgoPerf_t *perf_results);
cudnnStatus_t cudnnGetConvolutionBackwardFilterWorkspaceSize(cudnnHandle_t handle, cudnnTensorDescriptor_t x_desc,
                                                             cudnnTensorDescriptor_t dy_desc,
                                                             cudnnConvolutionDescriptor_t conv_desc,
                                                             cudnnFilterDescriptor_t grad_desc,
                                                             cudnnConvolutionBwdFilterAlgo_t algo, size_t *size);

/* ---- Fused operations ---- */

cudnnStatus_t cudnnCreateFusedOpsConstParamPack(cudnnFusedOpsConstParamPack_t *const_pack, cudnnFusedOps_t ops);
cudnnStatus_t cudnnDestroyFusedOpsConstParamPack(cudnnFusedOpsConstParamPack_t const_pack);
cudnnStatus_t cudnnSetFusedOpsConstParamPackAttribute(cudnnFusedOpsConstParamPack_t const_pack,
                                                      cudnnFusedOpsConstParamLabel_t param_label, const void *param);
cudnnStatus_t cudnnGetFusedOpsConstParamPackAttribute(cudnnFusedOpsConstParamPack_t const_pack,
                                                      cudnnFusedOpsConstParamLabel_t param_label, void *param,
                                                      int *is_null);
cudnnStatus_t cudnnCreateFusedOpsVariantParamPack(cudnnFusedOpsVariantParamPack_t *var_pack, cudnnFusedOps_t ops);
cudnnStatus_t cudnnDestroyFusedOpsVariantParamPack(cudnnFusedOpsVariantParamPack_t var_pack);
cudnnStatus_t cudnnSetFusedOpsVariantParamPackAttribute(cudnnFusedOpsVariantParamPack_t var_pack,
                                                        cudnnFusedOpsVariantParamLabel_t param_label, void *ptr);
cudnnStatus_t cudnnGetFusedOpsVariantParamPackAttribute(cudnnFusedOpsVariantParamPack_t var_pack,
                                                        cudnnFusedOpsVariantParamLabel_t param_label, void *ptr);
cudnnStatus_t cudnnCreateFusedOpsPlan(cudnnFusedOpsPlan_t *plan, cudnnFusedOps_t ops);
cudnnStatus_t cudnnDestroyFusedOpsPlan(cudnnFusedOpsPlan_t plan);
cudnnStatus_t cudnnMakeFusedOpsPlan(cudnnHandle_t handle, cudnnFusedOpsPlan_t plan,
                                    cudnnFusedOpsConstParamPack_t const_pack, size_t *workspace_size);
cudnnStatus_t cudnnFusedOpsExecute(cudnnHandle_t handle, cudnnFusedOpsPlan_t plan,
                                   cudnnFusedOpsVariantParamPack_t var_pack);

#ifdef __cplusplus
}
#endif
#endif
