/* ptxas: checks PTX, and wraps it in the container that stands for a cubin here. */
#pragma once

/* The arguments do not begin with the program's name. */
int ptxas_main(int argc, char **argv);
