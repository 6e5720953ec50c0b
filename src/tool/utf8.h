/* Names and sources may hold any bytes, and reports only UTF-8. */
#pragma once

/* Turns each byte that is no part of a well-formed character into a question mark. Returns the text. */
char *utf8_repair(char *text);
