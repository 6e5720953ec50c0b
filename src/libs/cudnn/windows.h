/* What the descriptors of pooling and convolution share: a window that slides along each axis of space. */
#pragma once
#include "libs/cudnn/request.h"

enum { MAX_SLIDES = MAX_RANK - AXIS_SPACE };

/* Checks the arrays, and if the request is still good, fills in `slides`. */
bool slides_set(Request *r, Slide *slides, int rank, const int *sizes, const int *paddings, const int *strides,
                const int *dilations);

/* An array of ones for slides_set. */
extern const int slide_ones[MAX_SLIDES];

/* Any of the arrays may be NULL. */
void slides_get(const Slide *slides, int count, int *sizes, int *paddings, int *strides, int *dilations);

/* x's shape, with the number of the window's places along each axis of space. */
Tensor slides_apply(Request *r, const Slide *slides, int rank, Tensor x);

/* These answer a query for the shape of a result. */
cudnnStatus_t answer_sizes(Request *r, Tensor result, int rank, int *sizes);
cudnnStatus_t answer_four_sizes(Request *r, Tensor result, int *n, int *c, int *h, int *w);
