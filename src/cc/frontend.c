#include "cc/frontend.h"

bool frontend_preprocess(Job *job, Pass *pass, const char *output) { return clang_preprocess(job, pass, output); }
bool frontend_translate(Job *job, Pass *pass, const char *bitcode) { return clang_translate(job, pass, NULL, bitcode); }
