/* clang's front end, made to take what nvcc takes.
 *
 * Nearly every source compiles as it stands, and so that is tried first. Only if it fails is the source preprocessed,
 * rewritten (dialect.h) and tried again. */
#pragma once
#include "cc/clang.h"

bool frontend_preprocess(Job *job, Pass *pass, const char *output);
bool frontend_translate(Job *job, Pass *pass, const char *bitcode);
