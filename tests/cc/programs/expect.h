// A program that uses this returns `failures` from main.
#pragma once
#include <stdio.h>

static int failures;
#define EXPECT(...) (failures += !(__VA_ARGS__) && printf("%s:%d: %s\n", __FILE__, __LINE__, #__VA_ARGS__))
