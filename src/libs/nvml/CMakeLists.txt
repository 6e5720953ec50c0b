heddle_library(nvidia-ml 1 answers.c dispatch.c)
heddle_link_own(nvidia-ml cuda)

heddle_program(nvidia-smi bin smi.c)
heddle_link_own(nvidia-smi nvidia-ml)
