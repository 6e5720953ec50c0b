/* Linking: first relocatable device code, then everything for the host. In both, `inputs` are binaries and flags. */
#pragma once
#include "cc/job.h"

typedef ARRAY(Input) InputList;

/* Links the relocatable device code in the inputs and in the job's libraries, and appends a PTX text for each
 * architecture that needs its own. Images among the inputs are linked too. */
bool link_device_code(Job *job, const InputList *inputs, Args *texts);

/* The same, but makes an object that registers the result. With `if_needed`, `*made` is false and nothing is written
 * when no such code is left to link. */
bool link_device_object(Job *job, const InputList *inputs, const char *output, bool if_needed, bool *made);

/* Makes a program, a shared library or a relocatable object. */
bool link_host(Job *job, const InputList *inputs, const char *output);

bool link_archive(Job *job, const InputList *inputs, const char *output);

/* The archive that -lNAME may stand for; NULL for a shared library, or for one of the system's. */
const char *link_find_archive(Job *job, const char *name);

/* The flag that names the toolkit's libraries. CMake looks for it in the link command. */
const char *link_folder_flag(Job *job);
